"""A temporal problem relaxed to one without time. What cannot happen there can never happen.

A durative action becomes a start, a test of its invariant and an end, which may follow each other
at any time and as often as they like. Timed effects are actions too. Numbers that change are
forgotten: a comparison of them may be true or false, whichever suits.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from goalward.frontend.model import (
    DURATION,
    Action,
    Atom,
    Comparison,
    Condition,
    Domain,
    DurativeAction,
    Effect,
    Expression,
    FunctionTerm,
    Not,
    Operation,
    Or,
    Problem,
)
from goalward.frontend.printing import show_condition, show_number
from goalward.frontend.walking import merged
from goalward.temporal.compiling.rewriting import (
    FALSE,
    TRUE,
    Leaf,
    all_of,
    conjuncts,
    is_plain,
    plain_effect,
    with_leaves,
)
from goalward.temporal.compiling.symbols import Symbols

STAGE_OF = " of "  # in the names of new predicates. No name in a file has a space


def relaxed(problem: Problem) -> Problem:
    """The stages of an action keep its name and position, and come in order."""
    return _Relaxation(problem).problem


def unstaged(actions: tuple[Action, ...]) -> Iterable[Action]:
    """For messages: in place of an atom that says a stage was reached, that stage's condition."""
    needs = {
        atom.predicate: action.precondition
        for action in actions
        for effect in action.effects[:1]
        for atom in effect.adds
        if STAGE_OF in atom.predicate
    }

    def spelt_out(leaf: Leaf, positive: bool) -> Condition:
        if isinstance(leaf, Atom) and leaf.predicate in needs:
            return with_leaves(needs[leaf.predicate], spelt_out)
        return leaf

    if not needs:
        return actions
    return [
        each._replace(precondition=with_leaves(each.precondition, spelt_out)) for each in actions
    ]


def timed_actions(problem: Problem) -> Iterator[Action]:
    for time, effect, position in problem.timed:
        yield Action(f"at {show_number(time)}", (), TRUE, (effect,), position)


def self_defeating(domain: Domain) -> Iterator[tuple[DurativeAction, str]]:
    """The actions that break their own invariant, each with a clause that says so."""
    for action in domain.durative_actions:
        if literal := _undone_invariant(action):
            needed = show_condition(literal, {})
            yield action, f"needs {needed} over all, but its own start makes that false"


def _undone_invariant(action: DurativeAction) -> Condition | None:
    """A literal of the invariant that the start makes false. No other event may then touch it."""
    effects = action.start.effects
    added = {atom.predicate for effect in effects for atom in effect.adds}
    for part in conjuncts(action.invariant):
        atom = part.part if isinstance(part, Not) else part
        if isinstance(atom, Atom) and (atom is not part or atom.predicate not in added):
            for effect in filter(is_plain, effects):
                changed = effect.deletes if atom is part else effect.adds
                if any(
                    (each.predicate, each.args) == (atom.predicate, atom.args) for each in changed
                ):
                    return part
    return None


class _Relaxation:
    def __init__(self, temporal: Problem) -> None:
        domain = temporal.domain
        self._symbols = Symbols(temporal)
        self._forgotten = (self._symbols.changing & domain.functions.keys()) | {DURATION}
        self._positive = {
            name
            for name, values in temporal.values.items()
            if name not in self._forgotten and all(value > 0 for value in values.values())
        }
        self._predicates = dict(domain.predicates)
        self._uses: Counter[str] = Counter()
        self._actions: list[Action] = []
        for instant in domain.actions:
            self._add_stage(instant, "use")
        for action in domain.durative_actions:
            self._add_durative(action)
        self._actions += (each for each in timed_actions(temporal) if not each.effects[0].updates)
        axioms = (rule._replace(condition=self._weakened(rule.condition)) for rule in domain.axioms)
        domain = domain._replace(
            predicates=self._predicates,
            actions=tuple(self._actions),
            axioms=tuple(axioms),
            durative_actions=(),
        )
        goal = self._weakened(temporal.goal)
        self.problem = temporal._replace(domain=domain, goal=goal, metric=None, timed=())

    def _add_durative(self, action: DurativeAction) -> None:
        whole, start, end = merged(action), action.start, action.end
        bounds = (*start.duration, *end.duration)
        invariant = action.invariant
        if undone := _undone_invariant(action):
            invariant = all_of(invariant, Not(undone))
        lower = [bound for bound in bounds if bound.operator != "<="]
        if not any(self._is_positive(bound.right) for bound in lower):
            # A step that takes no time need not keep its invariant.
            is_instant = [Comparison("<=", each.right, 0, each.position) for each in lower]
            invariant = Or((invariant, all_of(*is_instant)))
        has_duration = [
            Comparison(">=", bound.right, 0, bound.position)
            for bound in bounds
            if bound.operator != ">=" and isinstance(bound.right, FunctionTerm | Operation)
        ]
        # Each stage has all that is static, which keeps it small and shows the real obstacle first.
        parts = conjuncts(all_of(start.condition, invariant, end.condition, *has_duration))
        static = [
            part for part in parts if not self._symbols.changing & self._symbols.read_by(part)
        ]

        def stage(name: str, effects: Iterable[Effect], *conditions: Condition) -> Atom:
            condition = all_of(*static, *conditions)
            return self._add_stage(
                whole._replace(precondition=condition, effects=tuple(effects)), name
            )

        reached = stage("start", start.effects, start.condition)
        if any(part not in static for part in conjuncts(invariant)):
            reached = stage("middle", (), reached, invariant)
        reached = stage("end", end.effects, reached, end.condition)
        for spanning in action.spanning:
            self._add_choices(whole, reached, spanning.effect)

    def _add_stage(self, action: Action, stage: str) -> Atom:
        """Gives the new atom that says that it has been applied."""
        name = stage + STAGE_OF + action.name
        self._uses[name] += 1
        name += "'" * (self._uses[name] - 1)  # for actions that share a name
        self._predicates[name] = action.parameters
        reached = Atom(name, tuple(each.name for each in action.parameters), action.position)
        certain = [plain_effect(adds=(reached,))]
        for effect in action.effects:
            if self._is_known(effect.condition):
                certain.append(effect._replace(updates=()))
            else:
                self._add_choices(action, reached, effect)
        condition = self._weakened(action.precondition)
        self._actions.append(action._replace(precondition=condition, effects=tuple(certain)))
        return reached

    def _add_choices(self, action: Action, reached: Atom, effect: Effect) -> None:
        """An effect that may or may not fire: each of its changes is an action, to follow it."""
        parameters = (*action.parameters, *effect.parameters)
        for atom in effect.adds + effect.deletes:
            is_add = atom in effect.adds
            change = plain_effect(adds=(atom,)) if is_add else plain_effect(deletes=(atom,))
            self._actions.append(Action(action.name, parameters, reached, (change,), atom.position))

    def _is_known(self, condition: Condition) -> bool:
        return self._forgotten.isdisjoint(self._symbols.read_by(condition))

    def _weakened(self, condition: Condition) -> Condition:
        def replace(leaf: Leaf, positive: bool) -> Condition:
            return leaf if self._is_known(leaf) else TRUE if positive else FALSE

        return with_leaves(condition, replace)

    def _is_positive(self, expression: Expression) -> bool:
        """Surely, if it has a value."""
        if isinstance(expression, FunctionTerm):
            return expression.name in self._positive
        if isinstance(expression, Operation):
            return expression.operator != "-" and all(map(self._is_positive, expression.operands))
        return expression > 0
