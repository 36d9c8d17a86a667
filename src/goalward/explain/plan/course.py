"""Takes a valid plan's events in turn, and notes what each changes and what it relies on."""

from collections.abc import Sequence
from typing import NamedTuple

from goalward.explain.plan.conditions import TRUE, basic
from goalward.explain.plan.explanation import ValueChange
from goalward.explain.plan.history import Fact, Reason, Spell, exactly
from goalward.explain.plan.schemas import GroundEffect, GroundUpdate, Instance, Schema
from goalward.explain.plan.world import World
from goalward.frontend.model import (
    ADDITIVE,
    DURATION,
    TOTAL_TIME,
    Action,
    Arguments,
    Number,
    Position,
    Problem,
    exact,
)
from goalward.frontend.walking import function_terms, functions_read
from goalward.validation.formulas import Frame
from goalward.validation.simulation import GroundAtom
from goalward.validation.updates import CHANGES
from goalward.validation.verdict import Poll

NOWHERE = Position("", 0, 0)
MOST_REMEMBERED = 1000  # instances. A long plan repeats a few steps, or none


class Event(NamedTuple):
    action: Action
    args: Arguments
    duration: Number | None = None


def goal_event(problem: Problem) -> Event:
    return Event(Action("", (), problem.goal, (), NOWHERE), ())


class Record(NamedTuple):
    """Of one event."""

    adds: list[str]
    deletes: list[str]
    values: list[ValueChange]
    reasons: list[Reason]
    # For a conditional effect that fired: the spells that it began, and the reasons why it fired.
    optional: list[tuple[list[Spell], list[Reason]]]


class Course:
    """`events` are all that will be taken, but that one without effects may come again."""

    def __init__(self, problem: Problem, events: Sequence[Event], poll: Poll) -> None:
        self._problem, self._poll = problem, poll
        self._goal = goal_event(problem)
        actions = {id(event.action): event.action for event in (*events, self._goal)}
        self.world = World(problem, actions.values())
        self.records: list[Record] = []
        self._schemas = {key: Schema(self.world, action) for key, action in actions.items()}
        self._instances: dict[tuple[int, Arguments], Instance] = {}
        self._tables = self.world.database.tables
        self._read = functions_read(problem.domain, problem.goal)
        rated = function_terms(problem.metric.expression) if problem.metric else ()
        self._rated = {term.name for term in rated}
        if self.world.looks_ahead:
            self._foresee(events)

    def take(self, event: Event) -> Record:
        self._poll()
        facts, rest, effects = self._instance(event)
        record = Record([], [], [], [fact.spells[-1] for fact in facts], [])
        if rest is not TRUE:
            record.reasons.extend(basic(rest.reasons() or []))
        fired: list[tuple[GroundEffect, list[Reason]]] = []
        for effect in effects:
            if effect.fires is TRUE:
                fired.append((effect, []))
            elif (reasons := effect.fires.reasons()) is not None:
                fired.append((effect, basic(reasons)))
            else:
                record.reasons.extend(basic(effect.stays_idle.reasons() or []))
        if fired:
            self._update([update for effect, _ in fired for update in effect.updates], record)
            self._write(fired, record)
        self.records.append(record)
        self.world.clock.now += 1
        return record

    def finish(self, total_time: Number) -> None:
        """The goal is the last event. It also relies on whatever improved the metric."""
        record = self.take(self._goal)
        if metric := self._problem.metric:
            self._tables[TOTAL_TIME][()] = total_time
            frame = Frame()
            quantity = self.world.quantity(frame.expression(metric.expression, {}), frame)
            record.reasons.extend(quantity.at_least(1 if metric.maximises else -1, 0))

    def _foresee(self, events: Sequence[Event]) -> None:
        """A step that comes again can do nothing new, unless more has become possible."""
        seen_with: dict[tuple[int, Arguments], int] = {}
        for action, args, _ in events:
            self._poll()
            if seen_with.get((id(action), args)) != len(self.world.changing):
                seen_with[id(action), args] = len(self.world.changing)
                self._schemas[id(action)].foresee(args)

    def _instance(self, event: Event) -> Instance:
        action, args, duration = event
        if duration is not None:
            self._tables[DURATION][()] = duration
        key = id(action), args  # a step with a duration has its number among them
        instance = self._instances.get(key)
        if instance is None:
            if len(self._instances) == MOST_REMEMBERED:
                self._instances.clear()
            instance = self._instances[key] = self._schemas[id(action)].instance(args)
        return instance

    def _write(self, fired: list[tuple[GroundEffect, list[Reason]]], record: Record) -> None:
        now = self.world.clock.now
        deleted = {fact: False for effect, _ in fired for fact in effect.deletes}
        written = deleted | {fact: True for effect, _ in fired for fact in effect.adds}
        for fact, holds in written.items():
            if fact.write(now, holds):
                (record.adds if holds else record.deletes).append(fact.text)
        for effect, reasons in fired:
            if not reasons:
                continue
            if effect.has_numbers or any(fact in deleted for fact in effect.adds):
                record.reasons.extend(reasons)
            else:
                record.optional.append((_begun(effect.adds + effect.deletes, now), reasons))

    def _update(self, updates: list[GroundUpdate], record: Record) -> None:
        new: dict[GroundAtom, tuple[Number, bool]] = {}
        for kind, target, amount in updates:
            variable, value = self.world.variable(*target), amount.evaluate()
            is_needed = target[0] in self._read
            matters = is_needed or target[0] in self._rated  # or else any value will do
            if matters or kind == "scale-down" or not amount.is_linear:
                record.reasons.extend(amount.exactly(is_needed or kind == "scale-down"))
            else:
                record.reasons.extend(amount.defined())
            if kind != "assign":
                is_exact = matters and kind not in ADDITIVE
                record.reasons.extend(
                    exactly(variable, is_needed) if is_exact else variable.first_assignment()
                )
            if kind != "assign":
                before = new[target][0] if target in new else self._tables[target[0]][target[1]]
                value = CHANGES[kind](before, value)
            new[target] = exact(value), kind not in ADDITIVE
        for (name, row), (value, is_assignment) in new.items():
            variable = self.world.variable(name, row)
            if is_assignment or value != variable.value:
                record.values.append(ValueChange(variable.text, variable.value, value))
            variable.write(self.world.clock.now, value, is_assignment)
            self._tables[name][row] = value


def _begun(facts: list[Fact], event: int) -> list[Spell]:
    return [fact.spells[-1] for fact in facts if fact.spells[-1].maker == event]
