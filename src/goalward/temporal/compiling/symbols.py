"""Which predicates and functions a temporal problem reads and changes."""

from collections.abc import Iterable, Iterator

from goalward.frontend.model import Atom, Condition, DurativeAction, Effect, Expression, Problem
from goalward.frontend.walking import compared_terms, function_terms, leaves
from goalward.temporal.compiling.rewriting import all_of, conjuncts


def end_effects(action: DurativeAction) -> tuple[Effect, ...]:
    return (*action.end.effects, *(spanning.effect for spanning in action.spanning))


def written_by(effects: Iterable[Effect]) -> set[str]:
    names: set[str] = set()
    for effect in effects:
        names.update(atom.predicate for atom in effect.adds + effect.deletes)
        names.update(update.target.name for update in effect.updates)
    return names


class Symbols:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        domain = problem.domain
        self.effects = [timed.effect for timed in problem.timed]
        self.conditions = [problem.goal, *(axiom.condition for axiom in domain.axioms)]
        for instant in domain.actions:
            self.effects += instant.effects
            self.conditions.append(instant.precondition)
        for action in domain.durative_actions:
            self.effects += (*action.start.effects, *end_effects(action))
            self.conditions += (action.start.condition, action.invariant, action.end.condition)
            self.conditions += (*action.start.duration, *action.end.duration)
        # These decide whether an effect fires, so they may be false too.
        self._triggers = [effect.condition for effect in self.effects]
        self._triggers += (
            p for a in domain.durative_actions for each in a.spanning for p in each[:2]
        )
        self._requirements = list(self.conditions)
        self.conditions += self._triggers
        self.changing = written_by(self.effects)

    def read_by(self, *conditions: Condition) -> set[str]:
        """Also what their derived predicates depend on."""
        names: set[str] = set()
        pending = list(conditions)
        for condition in pending:
            new = set(_names_in(condition)) - names
            names |= new
            pending += (a.condition for a in self.problem.domain.axioms if a.predicate in new)
        return names

    def only_required(self) -> set[str]:
        """The predicates that no action changes, and that conditions only ever require outright."""
        domain = self.problem.domain
        parts = [
            p
            for p in conjuncts(all_of(*self._requirements))
            if not isinstance(p, Atom) or p.predicate in domain.strata
        ]
        by_actions = written_by(self.effects[len(self.problem.timed) :])
        return domain.predicates.keys() - self.read_by(*parts, *self._triggers) - by_actions

    def is_static(self, expression: Expression) -> bool:
        return not any(term.name in self.changing for term in function_terms(expression))


def _names_in(condition: Condition) -> Iterator[str]:
    yield from (leaf.predicate for leaf, _ in leaves(condition) if isinstance(leaf, Atom))
    yield from (term.name for term in compared_terms(condition))
