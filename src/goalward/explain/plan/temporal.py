"""Explains a temporal plan through the sequence of its starts, ends and checks of invariants."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from goalward.explain.plan.course import Course, Event, Record
from goalward.explain.plan.dependencies import Dependencies
from goalward.explain.plan.explanation import Change, ExplainedStep, Explanation, Timing
from goalward.explain.plan.history import Spell
from goalward.explain.plan.order import Precedences
from goalward.explain.plan.slack import Wait, slack_and_critical_path
from goalward.explain.plan.snaps import Snaps, is_private, snaps_of
from goalward.explain.plan.steps import WORLD, explained_steps, explanation_of
from goalward.frontend.model import Action, And, Number, Problem, exact
from goalward.frontend.walking import all_actions, timed_effects
from goalward.validation import timeline
from goalward.validation.execution import timed_functions
from goalward.validation.verdict import Interpretation, Poll

# Planners keep dependent events a little apart. A plan's commonest small gap shows how far.
SEPARATION, MOST_SEPARATION = Fraction(1, 1000), Fraction(1, 100)


class _Place(NamedTuple):
    """Where an event stands in the plan."""

    owner: int  # the step whose conditions and effects it has
    moves_with: int  # the step that sets its time
    time: Number


def explain_schedule(problem: Problem, plan: Interpretation, poll: Poll) -> Explanation:
    """For a valid plan of a temporal task."""
    assert plan.schedule is not None
    walk = _Walk(problem, plan, poll)
    for happening in walk.happenings:
        walk.take(happening)
    walk.course.finish(plan.verdict.makespan or 0)
    dependencies = Dependencies(walk.course, poll)
    owners = [*(place.owner for place in walk.places), len(plan.schedule)]
    steps = list(map(_public, explained_steps(plan, walk.course, dependencies, owners)))
    times = [time for step in plan.schedule for time in (step.start, step.duration or 0)]
    ticks = _Ticks([*times, *(timed.time for timed in problem.timed)])
    starts = [ticks.of(step.start) for step in plan.schedule]
    ends = [ticks.of(step.start) + ticks.of(step.duration or 0) for step in plan.schedule]
    waits = _waits(walk.places, dependencies.order.reduced(len(walk.places), poll), ticks)
    order = Precedences(len(steps))
    for first, second, _ in waits:
        if WORLD < first < second:
            order.require([first], [second])
    slack, path = slack_and_critical_path(starts, ends, waits)
    direct = order.reduced(len(steps), poll)
    return explanation_of(steps, direct, plan.verdict)._replace(
        schedule=[
            Timing(step.start, step.action, step.duration, ticks.time(spare))
            for step, spare in zip(plan.schedule, slack, strict=True)
        ],
        events=walk.changes,
        critical_path=[step + 1 for step in path],
    )


class _Walk:
    """An invariant is checked after the start, before the end, and when its reasons change."""

    def __init__(self, problem: Problem, plan: Interpretation, poll: Poll) -> None:
        assert plan.schedule is not None
        self.happenings = timeline.happenings(plan.schedule, problem.timed)
        self.places: list[_Place] = []
        self.changes: list[Change] = []
        self._events: dict[timeline.Event, Event] = {}
        self._checks: dict[int, Event] = {}  # by step
        self._running: set[int] = set()
        self._watchers: defaultdict[str, set[int]] = defaultdict(set)  # by fact or term
        for index, (_, effect, position) in enumerate(problem.timed):
            timed = Action("", (), And(()), (effect,), position)
            self._events[timeline.Event("timed", index)] = Event(timed, ())
        effects = [effect for action in all_actions(problem.domain) for effect in action.effects]
        effects += timed_effects(problem)
        changing = {update.target.name for effect in effects for update in effect.updates}
        snaps = {id(each): snaps_of(each, changing) for each in problem.domain.durative_actions}
        for index, ((action, args), step) in enumerate(
            zip(plan.readings, plan.schedule, strict=True)
        ):
            if isinstance(action, Action):
                self._events[timeline.Event("instant", index)] = Event(action, args)
            else:
                self._add_snaps(index, snaps[id(action)], (*args, str(index)), step.duration)
        events = [self._events[event] for each in self.happenings for event in each.events]
        self.course = Course(problem, [*events, *self._checks.values()], poll)
        tolerance = self.course.world.database.slack
        tolerance.functions = timed_functions(effects)
        tolerance.amount = timeline.SLACK

    def take(self, happening: timeline.Happening) -> None:
        time, events = happening
        for kind, step in events:
            if kind == "end" and step in self._running:
                self._running.remove(step)
                self._check(step, step, time)
        ended = {step for kind, step in events if kind == "end"}
        due: dict[int, int] = {}  # the steps to check, each with the step that calls for it
        for event in events:
            owner = WORLD if event.kind == "timed" else event.source
            adds, deletes, values, *_ = self.course.take(self._events[event])
            self.places.append(_Place(owner, owner, time))
            number = None if owner == WORLD else owner + 1
            self.changes.append(Change(time, event.kind, number, _kept(adds), deletes, values))
            for subject in (*adds, *deletes, *(value.term for value in values)):
                for step in self._running.intersection(self._watchers.pop(subject, ())):
                    due.setdefault(step, owner)
            if event.kind == "start" and owner in self._checks and owner not in ended:
                self._running.add(owner)
                due[owner] = owner
        for step, cause in sorted(due.items()):
            for subject in _subjects(self._check(step, cause, time)):
                self._watchers[subject].add(step)

    def _add_snaps(
        self, index: int, snaps: Snaps, args: tuple[str, ...], duration: Number | None
    ) -> None:
        self._events[timeline.Event("start", index)] = Event(snaps.start, args, duration)
        self._events[timeline.Event("end", index)] = Event(snaps.end, args, duration)
        if snaps.check:
            self._checks[index] = Event(snaps.check, args, duration)

    def _check(self, step: int, moves_with: int, time: Number) -> Record:
        self.places.append(_Place(step, moves_with, time))
        return self.course.take(self._checks[step])


def _subjects(record: Record) -> Iterator[str]:
    for reason in record.reasons:
        if isinstance(reason, Spell):
            yield reason.fact.text
        else:
            yield from (variable.text for variable, _ in reason.terms)


class _Ticks:
    """Times as whole numbers, since fractions are slow."""

    def __init__(self, times: Iterable[Number]) -> None:
        self._scale = lcm(SEPARATION.denominator, *{time.denominator for time in times})

    def of(self, time: Number) -> int:
        return time.numerator * (self._scale // time.denominator)

    def time(self, ticks: int) -> Number:
        return ticks and exact(Fraction(ticks, self._scale))


def _waits(places: list[_Place], direct: list[list[int]], ticks: _Ticks) -> list[Wait]:
    times, most = [ticks.of(place.time) for place in places], ticks.of(MOST_SEPARATION)
    pairs = [
        (places[first].moves_with, place.moves_with, times[second] - times[first])
        for second, place in enumerate(places)
        for first in direct[second]
        if places[first].moves_with != place.moves_with
    ]
    gaps = Counter(gap for _, _, gap in pairs if 0 < gap <= most)
    separation = max(gaps, key=gaps.__getitem__, default=ticks.of(SEPARATION))
    # An invariant needs no gap. Where the plan leaves one there, it is taken to be meant.
    return [Wait(first, second, max(gap - separation, 0)) for first, second, gap in pairs]


def _kept(facts: Iterable[str]) -> list[str]:
    return [fact for fact in facts if not is_private(fact)]


def _public(step: ExplainedStep) -> ExplainedStep:
    return step._replace(
        supports=sorted(step.supports, key=lambda each: (each.step is None, each.step)),
        adds=_kept(step.adds),
        deletes=_kept(step.deletes),
        given=_kept(step.given),
    )
