"""The compilations, the timeline and each search, against the oracle."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_tasks import parse
from random_temporal import FEATURES, temporal_case
from temporal_oracle import TemporalOracle

from goalward.api.runs.routes import solve
from goalward.api.runs.run import Run
from goalward.frontend.model import And
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.states.stepper import Stepper
from goalward.support.budget import Budget, WorkLimitError
from goalward.temporal import best
from goalward.temporal.compiling.compilation import Compilation, Overlap
from goalward.temporal.planner import FIRST_PLAN, IMPROVEMENT, TemporalPlanner
from goalward.temporal.scheduling.sequences import scheduled
from goalward.temporal.stage import Workshop, staged

SEEDS = st.integers(0, 2**32)
FEWER = settings(max_examples=settings().max_examples // 2)
# Whether a spanning effect fires is left to the validator.
EXACT = tuple(name for name in FEATURES if name != "spanning")
WORK = 20_000_000


def planner_for(task, found, without=()):
    options = SearchOptions(without=frozenset(without))
    return TemporalPlanner(task, options, Budget(), Counts(), found.append)


def goal_paths(stage, rng):
    """Plans of the compiled task, by random walks."""
    stepper = Stepper(stage.transitions)
    for _ in range(30):
        state, path = stepper.initial(), []
        while len(path) < 12 and (successors := stepper.successors(state)):
            action, state = rng.choice(successors)
            path.append(action)
            if not set(stage.invariants) <= set(stepper.facts(state)):
                break
            if stepper.is_goal(state):
                yield list(path)
                break


@pytest.mark.parametrize("overlap", Overlap)
@given(seed=SEEDS)
def test_any_plan_of_a_compilation_that_gets_times_is_a_temporal_plan(overlap, seed):
    task = temporal_case(seed, EXACT).task
    task = task._replace(goal=And(task.goal.parts[-1:]))  # so that walks reach it
    stage = staged(Compilation(task, overlap, lambda: None), Budget())
    if stage.is_hopeless:
        return
    timeline = Workshop(stage, Budget(), Counts()).timeline
    for path in goal_paths(stage, random.Random(seed)):
        if sequence := scheduled(timeline, path):
            TemporalOracle(task).check(stage.steps_of(sequence))


def sharing_task(rng):
    """Jobs that borrow from one number and use up another, each with its own kind of check."""
    checks = [
        "(at start (>= (free) {take}))",
        "(at start (> (free) {other}))",
        "(over all (>= (* 2 (free)) {other}))",
        "(at start (<= {take} (free))) (over all (> (free) 0))",
    ]
    actions = []
    for n in range(6):
        take, price = rng.choice([0.5, 1, 2]), rng.randint(1, 3)
        when = rng.choice(["start", "end"])
        check = rng.choice(checks).format(take=take, other=rng.randint(0, 2))
        actions.append(f"""(:durative-action a{n} :duration (= ?duration {rng.randint(1, 4)})
          :condition (and {check} (at start (>= (money) {price})))
          :effect (and (at start (decrease (free) {take})) (at end (increase (free) {take}))
                       (at {when} (decrease (money) {price})) (at end (p{n}))))""")
    goal = " ".join(f"(p{n})" for n in range(6))
    return parse(
        f"(define (domain d) (:predicates {goal}) (:functions (free) (money)) {' '.join(actions)})",
        f"""(define (problem p) (:domain d)
          (:init (= (free) {rng.randint(3, 6)}) (= (money) 20)) (:goal (and {goal})))""",
    )


@given(seed=SEEDS)
def test_sharing_a_number_breaks_no_condition(seed):
    task = sharing_task(random.Random(seed))
    stage = staged(Compilation(task, Overlap.NONE, lambda: None), Budget())
    assert stage.compilation.pools == {"free", "money"}
    timeline = Workshop(stage, Budget(), Counts()).timeline
    steps = random.Random(seed).sample(range(6), 6)
    TemporalOracle(task).check(stage.steps_of(scheduled(timeline, steps)))


@pytest.mark.parametrize("member", [row.name for row in FIRST_PLAN])
@FEWER
@given(seed=SEEDS)
def test_each_search_alone_offers_only_valid_schedules(member, seed):
    """Without the validator, which would hide their faults."""
    case = temporal_case(seed, EXACT)
    verdicts, found = [], []
    validate = best.validate_schedule
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            best, "validate_schedule", lambda *a: verdicts.append(validate(*a)) or verdicts[-1]
        )
        others = {row.name for row in FIRST_PLAN} - {member}
        ending = planner_for(case.task, found, others).first_plan().run(1_000_000)
    assert all(verdict.valid for verdict in verdicts)
    assert not (ending and ending.exhaustive)
    for schedule in found:
        TemporalOracle(case.task).check(schedule.steps)


@FEWER
@given(seed=SEEDS)
def test_each_new_schedule_is_valid_and_better(seed):
    case, found = temporal_case(seed), []
    planner = planner_for(case.task, found, {row.name for row in IMPROVEMENT} - {"less-work"})
    planner.first_plan().run(WORK)
    if not found:
        return
    planner.polish()
    planner.improvement().run(1)
    oracle, metric = TemporalOracle(case.task), case.task.metric
    values = [oracle.check(schedule.steps) for schedule in found]
    if metric is None:
        values = [schedule.verdict.makespan for schedule in found]
    assert values == sorted(values, reverse=not (metric and metric.maximises))


def test_nearly_all_planted_tasks_are_solved_and_none_is_called_unsolvable():
    """The rest need events that interfere only in ways that the timeline does not tell apart."""
    statuses = []
    for case in map(temporal_case, range(60)):
        run = Run()
        run.budget = run.budget.branch(400_000_000)
        with suppress(WorkLimitError):
            solve(run, case.task, SearchOptions())
        result = run.result()
        if result.solved:
            TemporalOracle(case.task).check(result.schedule)
        if case.is_planted:
            statuses.append(result.status)
    assert "unsolvable" not in statuses
    assert statuses.count("solved") >= len(statuses) - 1 > 30
