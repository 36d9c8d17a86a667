"""Temporal plans: each rule by example, then the oracle and VAL on random schedules."""

import json
import random
from collections import Counter
from fractions import Fraction

import pytest
from command_support import plan, write_task
from random_tasks import parse
from random_temporal import FEATURES, corrupted, temporal_case
from temporal_oracle import Invalid, TemporalOracle
from val_support import ask_val

import goalward
from goalward.frontend.diagnostics import InputError, UnsupportedError
from goalward.frontend.schedule import TimedStep
from goalward.frontend.source import Source
from goalward.validation.schedules import validate_schedule
from goalward.validation.validator import interpret, validate_plan

SEEDS = range(60)
MAKESPAN = "(:metric minimize (total-time))"


def lasting(name, condition="", effect="", duration="(= ?duration 1)"):
    return (
        f"(:durative-action {name} :parameters () :duration {duration} "
        f":condition (and {condition}) :effect (and {effect}))"
    )


def instant(name, condition="", effect=""):
    return f"(:action {name} :parameters () :precondition (and {condition}) :effect (and {effect}))"


GIVE = lasting("give", effect="(at end (p))")
TAKE = lasting("take", effect="(at end (not (p)))")
USE = lasting("use", "(at start (p))")
HOLD = lasting("hold", "(over all (p))")


def texts(*actions, init="", goal="", metric=MAKESPAN):
    return (
        "(define (domain d) (:types thing) (:constants a b - thing) (:functions (x) (y) (none))\n"
        "(:predicates (p) (q) (r) (ready) (s ?v - thing) (u ?v - thing))\n"
        f"{GIVE} {TAKE} {USE} {HOLD} {' '.join(actions)})",
        f"(define (problem p) (:domain d) (:init (= (x) 0) (= (y) 0)\n{init})\n"
        f"(:goal (and {goal})) {metric})",
    )


def judge(steps, *actions, **problem):
    return validate_plan(parse(*texts(*actions, **problem)), Source("plan", steps))


@pytest.mark.parametrize(
    "text",
    [
        "0.000: (give)  [1.000]\n1.001: (use)  [1.000]\n",  # POPF, OPTIC
        "; cost = 2.001\n; makespan = 2.001\n0.000: (give) [1.000]\n1.001: (use) [1.000]",  # Kairos
        "0.00000000: (give) [1.00000000]\n1.00100000: (use) [1.00000000]",  # TFD
        "0.0000:   (GIVE) [1.0000]\n1.0010:   (USE) [1.0000]",  # LPG
        " 0.0000: (GIVE) [D:1.0000; C:0.1000]\n 1.0010: (USE) [D:1.0000; C:0.1000]",
        "1001e-3: (use) [1e0]\n0: (give) [ 1 ]",
    ],
)
def test_the_forms_of_a_temporal_plan(text):
    verdict = judge(text)
    assert (verdict.message, verdict.makespan) == (
        "2 steps, makespan 2.001, cost 2.001",
        Fraction("2.001"),
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [("0: (give) [1]\n(use) [1]", "needs a start time"), ("\n0: (give) [soon]", "duration")],
)
def test_a_step_without_its_times_is_bad_input(text, words):
    with pytest.raises(InputError, match=f"plan:2:.*{words}"):
        judge(text)


@pytest.mark.parametrize(
    ("steps", "init", "message"),
    [
        ("0: (give) [1] 1.00011: (use) [1]", "", None),
        (
            "0: (give) [1] 1.0001: (use) [1]",
            "",
            "at 1.000, step 2, (use): the 'at start' condition fails: (p) is false; the end of "
            "step 1, (give), adds (p) only at this same instant, but must do so 0.001 before",
        ),
        (
            "0: (give) [1] 1: (use) [1]",
            "(p)",
            "at 1.000, step 2, (use): its start depends on (p), which the end of step 1, (give), "
            "adds at the same instant; keep them 0.001 apart",
        ),
        ("0: (give) [1] 1: (hold) [1] 1: (take) [1]", "", None),
        (
            "0: (take) [1] 0.001: (hold) [1]",
            "(p)",
            "at 1.000, step 2, (hold): the 'over all' condition fails: (p) is false; the end of "
            "step 1, (take), deleted (p) at 1.000",
        ),
        (
            "2: (hold) [1]",
            "",
            "at 2.000, step 1, (hold): the 'over all' condition fails: (p) is false",
        ),
        ("0: (give) [1] 0: (give) [1] 0.5: (give) [1]", "", None),
        ("5: (hold) [1]", "(at 5 (p)) (at 6 (not (p)))", None),
        (
            "6: (use) [1]",
            "(p) (at 6.00005 (not (p)))",
            "at 6.000, step 1, (use): its start depends on (p), which the timed literal on line 2 "
            "of the problem deletes at the same instant; keep them 0.001 apart",
        ),
        ("0: (give) [1.0009]", "", None),
        ("0: (give) [1.001]", "", "at 0.000, step 1, (give): its duration is 1.001, but must be 1"),
        ("3: (give) [-1]", "", "at 3.000, step 1, (give): its duration is negative"),
        ("-3: (give) [1]", "", "at -3.000, step 1, (give): its start is negative"),
        (
            "0: (give)",
            "",
            "at 0.000, step 1, (give): 'give' is a durative action: give its duration, as in [1.5]",
        ),
        ("0: (fly) [1]", "", "at 0.000, step 1, (fly): there is no action 'fly'"),
    ],
)
def test_conditions_and_times(steps, init, message):
    verdict = judge(steps, init=init)
    assert (None if verdict.valid else verdict.message) == message


@pytest.mark.parametrize(
    ("one", "other", "interfere"),
    [
        (("", "(p)"), ("", "(p)"), False),
        (("", "(not (p))"), ("", "(not (p))"), False),
        (("", "(p)"), ("", "(not (p))"), True),
        (("", "(p) (not (p))"), ("", "(p)"), True),
        (("(p)", ""), ("(p)", ""), False),
        (("(not (q))", ""), ("", "(not (q))"), True),
        (("(or (p) (q))", ""), ("", "(q)"), True),
        (("(ready)", ""), ("", "(q)"), True),
        (("(forall (?v - thing) (imply (s ?v) (u ?v)))", ""), ("", "(u b)"), True),
        (("", "(when (p) (r))"), ("", "(p)"), True),
        (("", "(when (q) (r))"), ("", "(q)"), True),
        (("", "(when (and (q) (r)) (p))"), ("", "(q)"), False),
        (("", "(when (q) (not (p)))"), ("(p)", ""), False),
        (("", "(increase (x) 1)"), ("", "(decrease (x) 3)"), False),
        (("(>= (x) 0)", "(increase (x) 1)"), ("", "(increase (x) 1)"), True),
        (("", "(increase (x) 1)"), ("", "(increase (y) (x))"), True),
        (("", "(increase (x) 1)"), ("", "(scale-up (x) 2)"), True),
        (("", "(assign (x) 1)"), ("", "(assign (x) 1)"), True),
    ],
)
def test_interference_does_not_depend_on_the_order_of_the_lines(one, other, interfere):
    rules = "(:derived (ready) (or (p) (q)))", instant("one", *one), instant("other", *other)
    for steps in "0: (one) 0: (other)", "0: (other) 0: (one)":
        verdict = judge(steps, *rules, init="(p)")
        assert verdict.valid != interfere
        assert ("at the same instant" in verdict.message) == interfere


def test_simultaneous_increases_add_up_with_the_written_durations():
    fill = lasting("fill", "", "(at end (increase (x) ?duration))", "(<= ?duration 5)")
    steps = "0: (fill) [3] 1: (fill) [2] 2.5: (fill) [0.5]"
    verdict = judge(steps, fill, metric="(:metric maximize (+ 1 (- (x) (total-time))))")
    assert (verdict.metric, verdict.cost) == (Fraction(7, 2), Fraction(-5, 2))


@pytest.mark.parametrize(
    ("duration", "reason"),
    [
        ("(>= ?duration (+ (x) 3))", "at least (+ (x) 3), which is 3, as (x) = 0"),
        ("(at end (<= ?duration (y)))", "at most (y), which is 1.5"),
        ("(= ?duration (none))", "(none), which is undefined, as (none) has no value"),
    ],
)
def test_a_wrong_duration_is_shown_with_its_values(duration, reason):
    verdict = judge("0: (go) [2]", lasting("go", duration=duration), init="(at 1 (= (y) 1.5))")
    assert verdict.message.endswith(f"its duration is 2.000, but must be {reason}")


def test_the_ends_of_a_step_without_length_interfere():
    lock = lasting("lock", "", "(at start (not (p))) (at end (p))", "(= ?duration 0)")
    assert not judge("0: (lock) [0]", lock).valid
    assert judge("0: (lock) [0.0005]", lock).valid


def test_only_values_that_come_from_durations_have_slack():
    def verdict(amount, goal, invariant=""):
        effect = f"(at start (increase (x) {amount}))"
        fill = lasting("fill", invariant, effect, "(<= ?duration 50)")
        return judge("0: (fill) [33.333334]", fill, goal=goal).valid

    assert verdict("(* 3 ?duration)", "(= (x) 100)")
    assert not verdict("(* 3 ?duration)", "(= (x) 100.001)")
    assert not verdict("(* 3 ?duration)", "(< (x) 100.000002)")
    assert not verdict("(* 3 ?duration)", "", "(over all (<= (x) 100))")
    assert not verdict("100.000002", "(= (x) 100)")


def test_the_goal_must_outlast_the_timed_effects_but_the_metric_ends_with_the_plan():
    verdict = judge("0: (give) [1]", init="(at 5 (not (p)))", goal="(p)")
    assert verdict.message == (
        "the goal is not met after 1 step: (p) is false; the timed literal on line 2 of the "
        "problem deleted (p) at 5.000"
    )
    metric = "(:metric minimize (+ (x) (total-time)))"
    verdict = judge("0: (give) [1]", init="(at 5 (q)) (at 6 (= (x) 7))", goal="(q)", metric=metric)
    assert (verdict.valid, verdict.metric, verdict.makespan) == (True, 1, 1)


@pytest.mark.parametrize(
    ("init", "fires"),
    [
        ("(s a) (q) (r) (at 0.5 (not (s a)))", True),
        ("(s a) (q) (at 0.5 (r)) (at 1 (not (q)))", True),
        ("(s b) (q) (r) (at 0.5 (s a))", False),
        ("(s a) (q) (r) (at 0.5 (not (q))) (at 0.7 (q))", False),
        ("(s a) (q)", False),
    ],
)
def test_a_spanning_effect_needs_each_condition_at_its_time(init, fires):
    condition = "(and (at start (s ?v)) (over all (q)) (at end (r)))"
    go = lasting("go", effect=f"(forall (?v - thing) (when {condition} (at end (u ?v))))")
    assert judge("0: (go) [1]", go, init=init, goal="(u a)").valid == fires


def test_an_instant_step_takes_no_time_whatever_is_written():
    verdict = judge("2: (now) [0.001]", instant("now"), metric="")
    assert verdict.message == "1 step, makespan 2, cost 1"


def test_a_step_means_any_action_of_its_name():
    twins = lasting("go", effect="(at end (q))"), lasting("go", effect="(at end (r))")
    task = parse(*texts(*twins, goal="(r) (not (q))"))
    verdict, readings, _ = interpret(task, Source("plan", "0: (go) [1] 2: (go) [1]"))
    assert verdict.valid
    assert [action for action, _ in readings] == [task.domain.durative_actions[-1]] * 2
    assert not judge("0: (go) [1]", *twins, goal="(q) (r)").valid
    with pytest.raises(UnsupportedError, match="its own name"):
        judge("0: (go) [1]" * 10, *twins, goal="(p)")


def test_what_the_poll_raises_stops_the_work():
    def poll():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        validate_schedule(parse(*texts()), [TimedStep(0, "give", (), 1)], poll)


def test_the_command_and_the_api(tmp_path):
    files = write_task(tmp_path, *texts(goal="(p)"))
    (tmp_path / "plan").write_text("; by time\n4: (use) [1]\n0: (take) [1]\n")
    outcome = plan("validate", *files, tmp_path / "plan", "--json")
    answer = json.loads(outcome.stdout)
    assert (outcome.exit_code, answer["failed_step"], answer["failed_time"]) == (1, 2, 4)
    assert (answer["unsatisfied"], answer["diagnostics"][-1]["line"]) == (["(p)"], 2)
    task = goalward.load(*files)
    for step in TimedStep(Fraction(1, 2), "give", (), 1), "0.5: (give) [1]":
        assert task.validate([step]).makespan == Fraction(3, 2)


def schedules(case, seed):
    """The walk, and ever more corrupted copies."""
    rng = random.Random(seed)
    yield case.walk
    for changes in 1, 1, 1, 2, 3:
        steps = case.walk
        for _ in range(changes):
            steps = corrupted(steps, rng)
        yield steps


def test_the_oracle_accepts_the_same_schedules_with_the_same_metric():
    seen = Counter()
    for seed in SEEDS:
        case = temporal_case(seed)
        for steps in schedules(case, seed):
            verdict = validate_schedule(case.task, steps)
            try:
                value = TemporalOracle(case.task).check(steps)
            except Invalid as reason:
                seen[str(reason)] += 1
                assert not verdict.valid, (seed, steps)
            else:
                seen["valid"] += 1
                assert verdict.valid, (seed, steps)
                assert value == (verdict.metric if case.task.metric else verdict.cost), seed
    assert set(seen) == {"valid", "condition", "duration", "invariant", "interference", "goal"}


def test_the_grid_search_finds_plans_and_knows_when_there_is_none():
    match = lasting(
        "burn", "(at start (r))", "(at start (not (r))) (at start (q)) (at end (not (q)))"
    )
    for length, is_solvable in (1, True), (2, False):
        mend = lasting("mend", "(over all (q))", "(at end (u a))", f"(= ?duration {length})")
        task = parse(*texts(match, mend, init="(r)", goal="(u a)"))
        steps = TemporalOracle(task).search()
        assert (steps is not None) == is_solvable
        assert steps is None or validate_schedule(task, steps).valid


def test_val_accepts_the_same_schedules_with_the_same_metric(tmp_path):
    """VAL is wrong about spanning effects, and lets an idle conditional effect be disturbed."""
    among = tuple(each for each in FEATURES if each != "spanning")
    for seed in SEEDS[:30]:
        case = temporal_case(seed, among)
        for steps in filter(None, schedules(case, seed)):
            verdict = validate_schedule(case.task, steps)
            val = ask_val(tmp_path, case.domain, case.problem, steps)
            assert verdict.valid == val.valid, (seed, steps)
            if verdict.metric is not None:  # VAL dates a happening by its first event
                assert val.value == pytest.approx(float(verdict.metric), abs=2e-3), (seed, steps)
