"""What a heuristic must know of time, for all actions at once. It may be rough."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

import cython
from cython.cimports.goalward.support.buffers import Ints, Lists, Longs
from cython.cimports.goalward.support.native import LARGEST, i32, i64
from cython.cimports.goalward.task.task import Task
from cython.cimports.goalward.temporal.scheduling.events import Events

from goalward.frontend.model import TOTAL_TIME, Arguments, Problem
from goalward.frontend.walking import function_terms
from goalward.temporal.compiling.compilation import Origin, Role
from goalward.temporal.compiling.rewriting import setting, with_terms
from goalward.temporal.compiling.symbols import written_by
from goalward.temporal.dispatching.windows import time_windows
from goalward.temporal.scheduling.accesses import Mode
from goalward.temporal.scheduling.footprints import Footprint
from goalward.temporal.scheduling.ticks import (
    EPSILON,
    LONGEST,
    TICKS,
    duration_bounds,
    evaluate,
    in_ticks,
)

COST_FIRST = 100  # if the metric ignores time, costs count this many times as much as durations


class Workload:
    def __init__(self, events: Events) -> None:
        self.duration, self.earliest, self.locks = Longs(), Longs(), Lists()
        self.exposure, self.resource = Longs(), Ints()
        self.windows, self.opens, self.closes = Lists(), Longs(), Longs()
        _describe_actions(self, events)
        _describe_facts(self, events)
        self.effort = _efforts(self.duration, events)


@cython.cfunc
def _describe_actions(workload: Workload, events: Events) -> cython.int:
    task: Task = events.transitions.task
    footprints, values = events.footprints, events.values_in(cython.NULL)
    timed = written_by(each.effect for each in events.compilation.temporal.timed)
    name = None
    action: i32
    for action in range(task.n_actions):
        events.transitions.budget.spend(1500)
        call = task.action(action)
        if call.name != name:
            name, origin = call.name, events.compilation.origins[call.name]
            footprint = footprints.lifted[name]
            duration = _estimator(origin, values)
            locks = _locks(origin, footprint, events.compilation.pools)
            earliest: i64 = in_ticks(origin.time, origin.source.position)
            is_exposed = any(a.name in timed for a in (*footprint.held, *footprint.end))
        ticks: i64 = duration(call.arguments)
        workload.duration.push(ticks)
        workload.exposure.push(ticks if is_exposed and origin.role is Role.WHOLE else 0)
        workload.earliest.push(earliest)
        if locks:
            for resource in footprints.ground(locks, call.arguments):
                workload.locks.push(resource)
        workload.locks.end_row()
        if events.loans_by_name.get(name):
            events.timing(action)  # so that its loans are known
    workload.duration.push(0)
    workload.earliest.push(0)
    workload.exposure.push(0)
    return workload.locks.end_row()


@cython.cfunc
def _efforts(durations: Longs, events: Events) -> Longs:
    task: Task = events.transitions.task
    problem = events.compilation.temporal
    total_cost = float(sum(task.cost) * task.cost_unit)
    if events.compilation.problem.metric is None or not total_cost:
        return durations
    weight = max(
        _weight_of_time(problem, events.values_in(cython.NULL)) / TICKS,
        total_cost / sum(durations) / COST_FIRST,
    )
    ticks_per_unit: float = float(task.cost_unit) / weight
    efforts: Longs = Longs(durations)
    for action in range(task.n_actions):
        efforts.data[action] += cython.cast(
            i64, min(task.cost.data[action] * ticks_per_unit, LONGEST * TICKS)
        )
    return efforts


def _weight_of_time(problem: Problem, values: Any) -> float:
    """What a longer makespan costs by the metric, at first."""
    assert problem.metric
    try:
        before, after = [
            evaluate(with_terms(problem.metric.expression, setting(TOTAL_TIME, time)), {}, values)
            for time in (1, 2)
        ]
    except (KeyError, ZeroDivisionError):
        return 0
    return before - after if problem.metric.maximises else after - before


def _estimator(origin: Origin, values: Any) -> Callable[[Arguments], int]:
    """An action that is split takes its time at its end."""
    if origin.role not in (Role.WHOLE, Role.END):
        return lambda arguments: EPSILON
    used = {arg for term in function_terms(*origin.span.least) for arg in term.args}
    places = [place for place, (name, _) in enumerate(origin.source.parameters) if name in used]
    key_of = itemgetter(*places) if places else len
    known: dict[object, int] = {}

    def estimate(arguments: Arguments) -> int:
        key = key_of(arguments)
        if key not in known:
            try:
                known[key] = max(duration_bounds(origin, arguments, values)[0], EPSILON)
            except (KeyError, ZeroDivisionError):  # it has a value only later
                known[key] = EPSILON
        return known[key]

    return estimate


def _locks(origin: Origin, footprint: Footprint, pools: set[str]) -> list[Any]:
    """One step leaves them as they were, so the ground task may not have them at all."""
    if origin.role is not Role.WHOLE:
        return []
    returned = {access[:2] for access in footprint.end if access.mode is not Mode.READ}
    return [
        a
        for a in footprint.start
        if a.mode not in (Mode.READ, Mode.NAMES) and a[:2] in returned and a.name not in pools
    ]


@cython.cfunc
def _describe_facts(workload: Workload, events: Events) -> cython.int:
    task: Task = events.transitions.task
    numbers, windows = events.footprints.numbers, time_windows(events.compilation.temporal)
    workload.resource.resize(task.n_facts, -1)
    fact: i32
    for fact in range(task.n_facts):
        events.transitions.budget.spend(2000)
        if task.is_basic(fact) and (literal := task.literal(fact)):
            workload.resource.data[fact] = numbers.setdefault(literal.atom, len(numbers))
            for opens, closes in windows.get(literal, ()):
                workload.windows.push(workload.opens.size)
                workload.opens.push(opens)
                workload.closes.push(LARGEST if closes is None else closes)
        workload.windows.end_row()
    return 0
