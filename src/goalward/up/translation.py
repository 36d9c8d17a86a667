"""A problem as PDDL text of about its own size, and the way back for plans."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from unified_planning.model import DurativeAction
from unified_planning.plans import ActionInstance, SequentialPlan, TimeTriggeredPlan

from goalward import Result
from goalward.frontend.model import Arguments, Problem
from goalward.frontend.reader import read_task
from goalward.frontend.schedule import TimedStep
from goalward.frontend.source import Source
from goalward.up import bounds
from goalward.up.arithmetic import Arithmetic
from goalward.up.definedness import Definedness
from goalward.up.effects import write_effects
from goalward.up.formulas import Formulas
from goalward.up.initial_state import InitialState
from goalward.up.names import PddlNames
from goalward.up.schemas import Schema, Snap, effects_of, schemas
from goalward.up.support import refusal
from goalward.up.text import form
from goalward.up.timing import SEPARATION, Timing, at, with_exact_durations
from goalward.up.updates import UpdateWriter, updates_by_fluent


class Unschedulable(Exception):
    """A plan for the text is none for the problem, whose time is exact."""


class Translation:
    """The problem is of a supported kind. Raises UnsupportedError for what a kind does not show.

    `tick` is called all along, and may raise.
    """

    def __init__(self, problem: Any, tick: Callable[[], None]) -> None:
        if len(problem.quality_metrics) > 1:
            raise refusal("more than one quality metric is not supported")
        self._problem, self._tick = problem, tick
        self._metric: Any = next(iter(problem.quality_metrics), None)
        names = self.names = PddlNames(problem)
        initial = InitialState(problem, names, tick)
        self._tables = {f: initial.table(f) for f in problem.fluents if f.type.is_bool_type()}
        # PDDL lists what is true, so a fluent that is true by default is written as its complement.
        complements = {f: names.invent(f"not {f.name}") for f, t in self._tables.items() if t.rest}
        self._predicates = {f: complements.get(f) or names.fluent(f) for f in self._tables}
        effects = [*map(effects_of, problem.actions), *problem.timed_effects.values()]
        changing = {effect.fluent.fluent() for some in effects for effect in some}
        self._arithmetic = Arithmetic(problem, changing, names, initial, tick)
        self._formulas = Formulas(names, complements, self._arithmetic, tick)
        self._updates = UpdateWriter(problem, changing, self._formulas, tick)
        self._definedness = Definedness(self._arithmetic.incomplete, initial, tick)
        is_durative = any(isinstance(action, DurativeAction) for action in problem.actions)
        is_temporal = is_durative or problem.timed_effects or problem.timed_goals
        self.timing = Timing(problem, names, self._formulas, tick) if is_temporal else None
        self._locks: list[str] = []  # the declarations of predicates that say what is running
        # Not `total-cost`, which may not fall. With time, (total-time) does not count the steps.
        has_costs = self._metric and (
            self._metric.is_minimize_action_costs()
            or (is_temporal and self._metric.is_minimize_sequential_plan_length())
        )
        self._counter = form(names.invent("the plan's cost")) if has_costs else None
        self._watched: dict[Any, str] = {}  # for some fluents, an atom that says "out of bounds"
        self._schemas: dict[str, Schema] = {}
        self._objects = {name: item for item, name in names.objects.items()}
        self.texts = self._write()

    @property
    def is_exact(self) -> bool:
        """Whether a plan that is best for the text is best for the problem."""
        return self._arithmetic.is_exact

    @property
    def can_be_optimal(self) -> bool:
        """For the library, a plan can be optimal only by a metric that the problem states."""
        return bool(self._metric) and not self._metric.is_minimize_makespan()

    def plan(self, result: Result) -> Any:
        """Raises Unschedulable."""
        assert result.steps is not None
        environment = self._problem.environment
        if not self.timing:
            return SequentialPlan([self._instance(*step) for step in result.steps], environment)
        # The text has no time if the problem's durative actions have no instances.
        steps = result.schedule or [
            TimedStep(n * SEPARATION, *step, 0) for n, step in enumerate(result.steps)
        ]
        exact = with_exact_durations(self._model, steps) if self.timing.is_rounded else steps
        if exact is None:
            raise Unschedulable(
                "a plan was found, but it fails with durations that are not rounded"
            )
        unit, timed = self.timing.unit, []
        for start, name, objects, length in exact:
            if schema := self._schemas.get(name):  # the others watch timed goals
                duration = Fraction((length or 0) * unit) if schema.end else None
                timed.append((Fraction(start * unit), self._instance(name, objects), duration))
        plan, epsilon = TimeTriggeredPlan(timed, environment), self._problem.epsilon
        if epsilon and (plan.extract_epsilon(self._problem) or epsilon) < epsilon:
            raise Unschedulable("a plan was found, but two of its events are closer than epsilon")
        return plan

    @cached_property
    def _model(self) -> Problem:
        domain, problem = (Source("", text) for text in self.texts)
        return read_task(domain, problem)[0]

    def _instance(self, name: str, objects: Arguments) -> Any:
        schema = self._schemas[name]
        given = zip(schema.parameters, map(self._objects.get, objects), strict=True)
        values = schema.values | dict(given)
        return ActionInstance(schema.action, [values[each] for each in schema.action.parameters])

    def _write(self) -> tuple[str, str]:
        """Declarations are written last, once it is known what the rest mentions."""
        names, formulas, arithmetic = self.names, self._formulas, self._arithmetic
        goal, metric = self._conditions(self._problem.goals), self._metric_text()
        formulas.mentioned.clear()  # only what the domain mentions need be a constant
        watchers, flags = [], []
        if timing := self.timing:
            for interval, goals in self._problem.timed_goals.items():
                watchers.append(timing.watcher(interval, self._conditions(goals)) or "")
            goal, flags = goal + timing.goals, timing.flags
        bodies = [
            (schema, [self._snap(snap) for snap in (schema.start, schema.end) if snap])
            for action in self._problem.actions
            for schema in schemas(action, self._cost(action), self._tick)
        ]
        # No step and no goal can follow a step that leaves the bounds.
        in_bounds = [form("not", atom) for atom in self._watched.values()]
        actions = [
            text for schema, snaps in bodies for text in self._actions(schema, snaps, in_bounds)
        ]
        derived = dict(formulas.definitions())
        derived |= {atom: arithmetic.violation(f) for f, atom in self._watched.items()}
        facts = "\n".join(self._facts())
        own = [(predicate, fluent) for fluent, predicate in self._predicates.items()]
        predicates = [*self._declarations(own + arithmetic.predicates()), *derived]
        predicates += self._locks + flags
        functions = [*self._declarations(arithmetic.functions()), self._counter or ""]
        constants: list[str] = []
        objects: list[str] = []
        for name, type in self._typed_objects():
            (constants if name in formulas.mentioned else objects).append(f"{name} - {type}")
        types = [
            f"{name} - {names.types.get(t.father, 'object')}" for t, name in names.types.items()
        ]
        domain = [
            "(domain translated)",
            form(":types", *types),
            form(":constants", *constants),
            form(":predicates", *predicates),
            form(":functions", *functions),
            *(form(":derived", head, body) for head, body in derived.items()),
            *actions,
            *watchers,
        ]
        problem = [
            "(problem translated) (:domain translated)",
            form(":objects", *objects),
            form(":init", facts),
            form(":goal", form("and", *goal, *in_bounds)),
            form(":metric minimize", metric),
        ]
        return form("define", "\n".join(domain)), form("define", "\n".join(problem))

    def _metric_text(self) -> str:
        """What to minimise."""
        if self._counter:
            return self._counter
        if (
            not self._metric
            or self._metric.is_minimize_makespan()
            or self._metric.is_minimize_sequential_plan_length()
        ):
            return "(total-time)"
        ((_, (text,)),) = self._arithmetic.cases([self._metric.expression], self._formulas.term)
        return form("-", text) if self._metric.is_maximize_expression_on_final_state() else text

    def _cost(self, action: Any) -> Any:
        if not self._counter:
            return None
        if self._metric.is_minimize_sequential_plan_length():
            return action.environment.expression_manager.Int(1)
        if (cost := self._metric.get_action_cost(action)) is None:
            raise refusal(f"action '{action.name}' has no cost, and the metric has no default")
        return cost

    def _conditions(self, conditions: Sequence[Any], more: Sequence[Any] = ()) -> list[str]:
        nodes = [*conditions, *self._definedness.of_conditions(conditions), *more]
        return list(map(self._formulas.condition, dict.fromkeys(nodes)))

    def _snap(self, snap: Snap) -> Snap:
        """The same, as text."""
        self._tick()
        guards = self._definedness.of_effects(snap.effects)
        by_fluent = updates_by_fluent(snap.effects)
        for fluent, updates in by_fluent.items():
            if (limits := bounds.preconditions(fluent, updates, self._tick)) is not None:
                guards += limits
            elif fluent not in self._watched:
                self._watched[fluent] = form(self.names.invent(f"{fluent.name} is out of bounds"))
        conditions = self._conditions(snap.conditions, guards)
        if self.timing:
            conditions += self.timing.writes(snap.effects) + self.timing.until_the_end
        logical = [each for each in snap.effects if each.fluent.type.is_bool_type()]
        effects = list(write_effects(logical, self._formulas, self._tick))
        for updates in by_fluent.values():
            effects += self._updates.write(updates)
        return Snap(conditions, effects)

    def _actions(self, schema: Schema, snaps: list[Snap], in_bounds: list[str]) -> Iterator[str]:
        """One copy of the action for each case of its duration and its cost."""
        formulas, costs = self._formulas, [] if schema.cost is None else [schema.cost]
        if schema.end and not self._problem.self_overlapping:
            snaps = self._one_at_a_time(schema, *snaps)
        start, *ends = (Snap(conditions + in_bounds, effects) for conditions, effects in snaps)
        invariants, n_bounds = self._conditions(schema.invariants), len(schema.duration)
        for more, amounts in self._arithmetic.cases([*schema.duration, *costs], formulas.term):
            payments = [f"(increase {self._counter} {amount})" for amount in amounts[n_bounds:]]
            conditions, effects = [*start.conditions, *more], start.effects + payments
            name = self.names.new(schema.action.name)
            self._schemas[name] = schema
            head = name, ":parameters", form(*formulas.typed(schema.parameters))
            if not ends:
                body = ":precondition", form("and", *conditions), ":effect", form("and", *effects)
                yield form(":action", *head, *body)
                continue
            assert self.timing
            yield form(
                *(":durative-action", *head),
                *(":duration", self.timing.duration(schema.action.duration, *amounts[:n_bounds])),
                *(":condition", self.timing.conditions(conditions, invariants, ends[0].conditions)),
                *(":effect", form("and", at("at start", effects), at("at end", ends[0].effects))),
            )

    def _one_at_a_time(self, schema: Schema, start: Snap, end: Snap) -> list[Snap]:
        """PDDL lets an action overlap itself with the same arguments."""
        name = self.names.invent(f"{schema.action.name} is running")
        self._locks.append(form(name, *self._formulas.typed(schema.parameters)))
        running = form(name, *map(self.names.variable, schema.parameters))
        idle = form("not", running)
        return [
            Snap([*start.conditions, idle], [*start.effects, running]),
            Snap(end.conditions, [*end.effects, idle]),
        ]

    def _declarations(self, symbols: list[tuple[str, Any]]) -> list[str]:
        return [form(name, *self.names.signature(fluent).values()) for name, fluent in symbols]

    def _typed_objects(self) -> Iterator[tuple[str, str]]:
        for item, name in self.names.objects.items():
            yield name, self.names.type(item.type)
        for name in self.names.values.values():
            yield name, "object"

    def _facts(self) -> Iterator[str]:
        for fluent, predicate in self._predicates.items():
            for arguments in self._tables[fluent].rows:
                self._tick()
                yield form(predicate, *arguments)
        yield from self._arithmetic.facts()
        if self.timing:
            yield from self.timing.facts
        if self._counter:
            yield form("=", self._counter, "0")
