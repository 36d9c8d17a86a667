"""States that Python code can read and step through."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import chain
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from goalward.api.inputs import with_goal
from goalward.api.states.atoms import COMPARISON, check_atom, initial_atoms, read_call
from goalward.api.states.values import Value, Values, initial_values, not_kept
from goalward.explain.wording import atom_of
from goalward.frontend.diagnostics import InputError
from goalward.frontend.model import Arguments, Condition, Number, Problem, exact
from goalward.frontend.printing import show_call
from goalward.frontend.walking import compared_terms, updates_of
from goalward.plans.plan import Plan
from goalward.states.stepper import Stepper
from goalward.states.successors import Transitions
from goalward.support.budget import Budget
from goalward.task.names import Call
from goalward.task.task import Task

if TYPE_CHECKING:
    from goalward.api.planning import Task as LoadedTask
    from goalward.api.states.packer import Packer

MOST_COMPARISONS_KEPT = 10_000  # in the form that was read from their text


class StepError(ValueError):
    """The action cannot be taken in this state. The message says why."""


class Step(NamedTuple):
    action: str
    cost: Value
    state: "State"


class Space:
    """What the states of one ground task share. Threads take turns at the stepper."""

    def __init__(self, problem: Problem, task: Task) -> None:
        self.problem, self.task = problem, task
        self.transitions = Transitions(task, Budget())
        self.stepper = Stepper(self.transitions)
        self.state_bytes = len(self.stepper.initial())
        self.first_facts = frozenset(task.init)
        self.columns: dict[tuple[str, ...] | None, Any] = {}  # of arrays, by their names
        self.lock = Lock()
        self.action_name = cache(task.action_name)
        self.cost = cache(lambda action: exact(task.cost_of([action])))
        # Grounding adds facts for negations, and leaves out atoms that never change.
        fluents = {fact: atom for fact in range(task.n_basic) if (atom := atom_of(task, fact))}
        self.fluents = {fact: str(atom) for fact, atom in fluents.items()}
        # Every atom that can hold, by the text that a State shows for it.
        self.atoms = {str(atom): atom for atom in chain(initial_atoms(problem), fluents.values())}
        self.constant = frozenset(self.atoms).difference(self.fluents.values())
        self.updated = {update.target.name for update in updates_of(problem.domain.actions)}
        self.comparison = lru_cache(MOST_COMPARISONS_KEPT)(self._read_comparison)
        self._vars = {
            (action.name, len(action.parameters), action.n_vars)
            for action in problem.domain.actions
            if action.n_vars
        }

    def initial(self) -> "State":
        return State(self, self.stepper.initial())

    def state(self, words: bytes, is_exact: bool) -> "State":
        """One that a search has reached."""
        return State(self, words)

    def unpickled(self, true_fluents: Iterable[str]) -> "State":
        return State(
            self, self.packer.pack(self.first_fluents.symmetric_difference(true_fluents), ())
        )

    @cached_property
    def owner(self) -> "LoadedTask":
        """The Task that makes a space sets this. A command has made none."""
        from goalward.api.planning import Task as LoadedTask

        return LoadedTask._around(self)

    @cached_property
    def first_fluents(self) -> frozenset[str]:
        return frozenset(filter(None, map(self.fluents.get, self.first_facts)))

    @cached_property
    def packer(self) -> "Packer":
        from goalward.api.states.packer import Packer

        return Packer(self.transitions.fork(Budget()))

    def is_dropped(self, term: str) -> bool:
        """Whether a search changes it without keeping its value, as it does the cost so far."""
        return read_call(term).name in self.updated

    @cached_property
    def first_values(self) -> dict[str, Number]:
        return initial_values(self.problem)

    def successors(self, words: bytes) -> list[tuple[int, bytes]]:
        with self.lock:
            return self.stepper.successors(words)

    def follow(self, plan: Plan) -> Iterator[Step]:
        """The plan's steps from s0. Its labels say which action is meant where a name is shared."""
        words, label_of = self.stepper.initial(), self.task.action_label
        for label in plan.labels:
            action, words = next(arc for arc in self.successors(words) if label_of[arc[0]] == label)
            yield Step(self.action_name(action), self.cost(action), State(self, words))

    def means(self, written: Call, action: Call) -> bool:
        """Whether a step as written names the ground action, with or without its :vars."""
        size, n_given = len(action.arguments), len(written.arguments)
        if written != (action.name, action.arguments[:n_given]):
            return False
        return n_given == size or (action.name, size, size - n_given) in self._vars

    def _read_comparison(self, text: str) -> Condition:
        try:
            return with_goal(self.problem, text).goal
        except InputError as error:
            raise ValueError(error.diagnostics[0].message) from None


class State:
    """An immutable, hashable state. Facts and actions are PDDL strings, as "(on a b)"."""

    __slots__ = ("_changing", "_derived", "_space", "_values", "_words")

    def __init__(self, space: Space, words: bytes) -> None:
        self._space, self._words = space, words
        self._changing: frozenset[str] | None = None
        self._derived: frozenset[str] | None = None
        self._values: Values | None = None

    @property
    def task(self) -> "LoadedTask":
        return self._space.owner

    @property
    def facts(self) -> frozenset[str]:
        """All that an :init for this state would list, static facts included."""
        return self._space.constant | self._true_fluents()

    @property
    def values(self) -> Mapping[str, Value]:
        """The values of functions, by terms such as "(fuel t1)". Only a float is not exact."""
        if self._values is None:
            space = self._space
            changed = self._changed_values()
            self._values = Values(space.problem, space.first_values, changed, self._lacks)
        return self._values

    @property
    def derived(self) -> frozenset[str]:
        """The true facts of derived predicates."""
        if self._derived is None:
            # From the lifted model, since grounding keeps only those that some condition reads.
            names = self._space.problem.domain.strata
            self._derived = _derive(self._problem()) if names else frozenset()
        return self._derived

    @property
    def is_goal(self) -> bool:
        with self._space.lock:
            return self._space.stepper.is_goal(self._words)

    def successors(self) -> list[Step]:
        """By the action's name. An action that can never change anything may be left out."""
        space = self._space
        # A disjunctive precondition makes several ground actions of one name and outcome.
        cheapest: dict[tuple[str, bytes], Number] = {}
        for action, words in space.successors(self._words):
            key, cost = (space.action_name(action), words), space.cost(action)
            cheapest[key] = min(cost, cheapest.get(key, cost))
        return [
            Step(name, cheapest[name, words], State(space, words))
            for name, words in sorted(cheapest)
        ]

    def apply(self, action: str | Call) -> "State":
        """The state after the action. Raises StepError if there is none, or more than one."""
        wanted = action if isinstance(action, Call) else read_call(action)
        states = self._outcomes(wanted)
        if len(states) > 1:
            raise StepError(
                f"{wanted} can lead to {len(states)} states, since actions share the name "
                "or :vars are left out; choose among successors()"
            )
        if states:
            return states.pop()
        from goalward.validation.validator import obstacle_to

        if obstacle := obstacle_to(self._problem(), *wanted):
            raise StepError(f"{wanted}: {obstacle}")
        return self  # it changes nothing, so grounding left it out

    def __contains__(self, fact: str) -> bool:
        """A fact or a comparison. Anything else raises ValueError, so a typo is not just false."""
        space = self._space
        if fact not in space.atoms:
            if COMPARISON.match(fact.lstrip()):
                comparison = space.comparison(fact)
                for term in compared_terms(comparison):
                    if self._lacks(text := show_call(term.name, term.args)):
                        raise ValueError(not_kept(text))
                return self._satisfies(comparison)
            atom = read_call(fact)
            check_atom(space.problem, atom)
            fact = str(atom)
            if atom.name in space.problem.domain.strata:
                return fact in self.derived
        return fact in space.constant or fact in self._true_fluents()

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.facts))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, State)
            and self._identity() == other._identity()
            and (self._space.problem is other._space.problem or self.task == other.task)
        )

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        """By names, which mean the same to any version."""
        return unpickled_state, (self.task, tuple(sorted(self._true_fluents())))

    def __copy__(self) -> "State":
        return self

    def __deepcopy__(self, memo: object) -> "State":
        return self

    def __repr__(self) -> str:
        return f"<State {' '.join(sorted(self._true_fluents()))}>"

    def _identity(self) -> object:
        return self._words

    @property
    def _is_exact(self) -> bool:
        return True

    def _packed_for(self, space: Space) -> bytes:
        """The space's problem must have the same initial state, and reach this one."""
        if space.task is self._space.task:
            return self._words
        return space.packer.pack(self._space.first_fluents ^ self._true_fluents(), ())

    def _outcomes(self, wanted: Call) -> set["State"]:
        space = self._space
        return {
            State(space, words)
            for candidate, words in space.successors(self._words)
            if space.means(wanted, space.task.action(candidate))
        }

    def _satisfies(self, comparison: Condition) -> bool:
        from goalward.validation.simulation import Simulation

        return Simulation(self._problem()).holds(comparison, {})

    def _changed_values(self) -> Mapping[str, Value]:
        return {}

    def _lacks(self, term: str) -> bool:
        """Whether it does not know the term's value."""
        return self._space.is_dropped(term)

    def _true_fluents(self) -> frozenset[str]:
        if self._changing is None:
            space = self._space
            with space.lock:
                facts = space.stepper.facts(self._words)
            self._changing = frozenset(filter(None, map(space.fluents.get, facts)))
        return self._changing

    def _problem(self) -> Problem:
        """The problem that starts here."""
        init: dict[str, list[Arguments]] = {}
        for fact in sorted(self._space.constant | self._true_fluents()):
            name, args = self._space.atoms[fact]
            init.setdefault(name, []).append(args)
        return self._space.problem._replace(init=init)

    def _exact_problem(self) -> Problem:
        """The same, for a task that proves things about it."""
        return self._problem()


def starting_in(problem: Problem, state: State) -> Problem | None:
    """None for a state of an unrelated task, whose facts have to be checked like any others."""
    own = state._space.problem
    if (own.objects, own.domain) != (problem.objects, problem.domain):
        return None
    start = state._exact_problem()
    # Plain action costs belong to the task, and any other values to the state.
    values = problem.values if type(state) is State else start.values
    return problem._replace(init=start.init, values=values)


def unpickled_state(task: "LoadedTask", *parts: Any) -> State:
    return task._space.unpickled(*parts)


def _derive(problem: Problem) -> frozenset[str]:
    from goalward.validation.simulation import Simulation

    simulation = Simulation(problem)
    simulation.derive(problem.domain.strata)
    relations = simulation.database.relations
    return frozenset(
        show_call(name, row) for name in problem.domain.strata for row in relations[name].rows
    )
