"""Small temporal tasks whose best schedule is plain to see."""

import csv
from fractions import Fraction

import pytest
from command_support import DOMAINS, plan, plan_json, write_task
from val_support import ask_val

import goalward
from goalward.temporal.redispatch import Redispatch


def durative(name, duration, condition="", effect="", parameters=""):
    bounds = duration if "?duration" in str(duration) else f"(= ?duration {duration})"
    return f"""(:durative-action {name} :parameters ({parameters}) :duration {bounds}
      :condition (and {condition}) :effect (and {effect}))"""


def task(actions, init, goal, objects="", metric="(:metric minimize (total-time))"):
    types = "(:types robot chore)" if " - " in objects else ""
    domain = f"""(define (domain d) (:requirements :adl :durative-actions :fluents)
      {types} (:predicates (p) (q) (r) (done ?x) (free ?x) (job ?x) (lit ?x))
      (:functions (level) (spent) (size ?x)) {" ".join(actions)})"""
    problem = f"""(define (problem p) (:domain d) (:objects {objects}) (:init {init})
      (:goal (and {goal})) {metric})"""
    return domain, problem


def solve(*parts, **options):
    return goalward.solve(*task(*parts), time_limit=30, **options)


def starts(result):
    return {step.action: step.start for step in result.schedule}


WORK = durative(
    "work",
    "(size ?j)",
    "(at start (free ?m)) (at start (job ?j))",
    "(at start (not (free ?m))) (at end (free ?m)) (at end (done ?j))",
    "?m ?j",
)


def shop(sizes, machines):
    jobs, machines = [f"j{n}" for n in range(len(sizes))], [f"m{n}" for n in range(machines)]
    init = [f"(job {job}) (= (size {job}) {size})" for job, size in zip(jobs, sizes, strict=True)]
    init += [f"(free {machine})" for machine in machines]
    return [WORK], " ".join(init), " ".join(f"(done {j})" for j in jobs), " ".join(jobs + machines)


def test_work_is_spread_over_machines_that_the_ground_task_does_not_tell_apart():
    assert solve(*shop([5] * 12, 4)).makespan == Fraction("15.002")


def test_anytime_finds_the_even_split_and_reports_each_gain():
    seen = []
    result = solve(*shop([3, 3, 2, 2, 2], 2), anytime=True, on_plan=seen.append)
    assert result.makespan == Fraction("6.002") and not result.optimal
    makespans = [each.makespan for each in seen]
    assert makespans == sorted(makespans, reverse=True) and makespans[-1] == result.makespan


def test_a_metric_that_is_not_time_chooses_the_slow_cheap_way():
    ways = [
        durative(name, duration, "", f"(at end (p)) (at end (increase (spent) {price}))")
        for name, duration, price in [("fast", 1, 10), ("slow", 5, 1)]
    ]
    for expression, way in [("(spent)", "slow"), ("(+ (spent) (* 3 (total-time)))", "fast")]:
        result = solve(ways, "(= (spent) 0)", "(p)", "", f"(:metric minimize {expression})")
        assert [step.name for step in result.steps] == [way]


BORROW = "(at start (increase (level) 1)) (at end (decrease (level) 1)) (at end (done ?x))"


@pytest.mark.parametrize(
    ("condition", "effect", "level", "at_once"),
    [
        ("(at start (< (level) 4))", BORROW, 0, 4),
        ("(over all (<= (level) 3))", BORROW, 0, 3),
        ("(at start (<= (+ (level) 1) 4))", BORROW, 2, 2),
        ("(at start (>= (level) 2))", "(at end (decrease (level) 2)) (at end (done ?x))", 24, 12),
    ],
)
def test_as_many_steps_run_at_once_as_a_shared_number_allows(condition, effect, level, at_once):
    jobs = [f"j{n}" for n in range(12)]
    goal = " ".join(f"(done {job})" for job in jobs)
    action = durative("bake", 10, condition, effect, "?x")
    result = solve([action], f"(= (level) {level})", goal, " ".join(jobs))
    assert round(result.makespan) == 10 * 12 // at_once


def test_a_quantifier_orders_only_the_steps_that_it_is_about():
    after_jobs = "(at start (forall (?y) (imply (and (job ?y) (lit ?x)) (done ?y))))"
    action = durative("do", 10, after_jobs, "(at end (done ?x))", "?x")
    result = solve([action], "(job a) (lit d)", "(done a) (done b) (done c) (done d)", "a b c d")
    assert round(result.makespan) == 20 and round(starts(result)["(do d)"]) == 10


def test_anytime_takes_up_work_that_only_the_metric_asks_for():
    earn = "(at start (not (job ?x))) (at end (increase (level) (size ?x)))"
    action = durative("work", 4, "(at start (job ?x)) (at end (p))", earn, "?x")
    init = "(p) (at 9 (not (p))) (= (level) 0) (job a) (job b) (= (size a) 5) (= (size b) 7)"
    result = solve([action], init, "", "a b", "(:metric maximize (level))", anytime=True)
    assert result.metric == 12 and not result.diagnostics


def test_robots_that_must_recharge_share_the_work():
    """The dispatcher is left out: it does not count fuel, and handing over must do without it."""
    actions = [
        durative(
            "charge", 2, "(at start (free ?r))", "(at end (assign (size ?r) 2))", "?r - robot"
        ),
        durative(
            "work",
            5,
            "(at start (free ?r)) (at start (>= (size ?r) 1))",
            "(at start (not (free ?r))) (at end (free ?r))"
            "(at start (decrease (size ?r) 1)) (at end (done ?j))",
            "?r - robot ?j - chore",
        ),
    ]
    robots, jobs = ["r0", "r1", "r2"], [f"j{n}" for n in range(12)]
    init = " ".join(f"(free {robot}) (= (size {robot}) 0)" for robot in robots)
    objects = f"{' '.join(robots)} - robot {' '.join(jobs)} - chore"
    parts = actions, init, " ".join(f"(done {job})" for job in jobs), objects
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Redispatch, "attempt", lambda *_: None)
        assert solve(*parts).makespan < 35  # one robot alone needs 60, and three 22


def test_a_condition_waits_an_instant_for_its_supporter_and_an_invariant_does_not():
    actions = [
        durative("first", 2, "", "(at end (p))"),
        durative("needs", 1, "(at start (p))", "(at end (q))"),
        durative("holds", 1, "(over all (p))", "(at end (r))"),
    ]
    expected = {"(first)": 0, "(needs)": Fraction("2.001"), "(holds)": 2}
    assert starts(solve(actions, "", "(q) (r)")) == expected


BURN = durative("burn", 5, "", "(at start (p)) (at end (not (p)))")
MEND = durative(
    "mend",
    2,
    "(at start (q)) (over all (p))",
    "(at start (not (q))) (at end (q)) (at end (done ?x))",
    "?x",
)


def test_a_full_envelope_is_ended_and_started_again():
    fuses = [f"f{n}" for n in range(30)]
    result = solve([BURN, MEND], "(q)", " ".join(f"(done {f})" for f in fuses), " ".join(fuses))
    assert [step.name for step in result.steps].count("burn") == 15


def test_an_end_may_need_what_its_own_start_made_possible():
    actions = [
        durative("ask", 10, "(at end (q))", "(at start (p)) (at end (r))"),
        durative("answer", 3, "(at start (p))", "(at end (q))"),
    ]
    assert solve(actions, "", "(r)").makespan == 10


def test_a_value_under_an_invariant_may_change_while_it_holds():
    run = durative(
        "run",
        10,
        "(at start (not (r))) (over all (> (level) 0))",
        "(at start (p)) (at end (not (p))) (at end (r))",
    )
    use = durative(
        "use", 1, "(over all (p))", "(at end (decrease (level) 2)) (at end (done ?x))", "?x"
    )
    fill = durative("fill", 1, "(at start (<= (level) 1))", "(at end (increase (level) 2))")
    result = solve([run, use, fill], "(= (level) 3)", "(done a) (done b) (done c)", "a b c")
    assert result.solved and [step.name for step in result.steps].count("run") == 1


def test_the_first_window_that_is_long_enough_is_used():
    windows = "(at 1 (p)) (at 3 (not (p))) (at 10 (p)) (at 20 (not (p))) (at 30 (p))"
    assert starts(solve([durative("go", 5, "(over all (p))", "(at end (q))")], windows, "(q)")) == {
        "(go)": 10
    }


def test_each_pass_of_a_recurring_window_is_used_to_the_full():
    lock = "(at start (not (q))) (at end (q))"
    take = durative("take", 1, "(at start (q)) (over all (p))", f"{lock} (at end (job ?x))", "?x")
    needs = "(at start (q)) (at start (job ?x)) (over all (r))"
    send = durative("send", 2, needs, f"{lock} (at end (done ?x))", "?x")
    passes = " ".join(
        f"(at {t + 1} (p)) (at {t + 5} (not (p))) (at {t + 10} (r)) (at {t + 17} (not (r)))"
        for t in range(0, 100, 20)
    )
    items = [f"i{n}" for n in range(15)]
    goal = " ".join(f"(done {item})" for item in items)
    assert round(solve([take, send], f"(q) {passes}", goal, " ".join(items)).makespan) == 96


def test_a_deadline_decides_the_order():
    work = WORK.replace("(at start (job ?j))", "(at end (job ?j))")
    _, init, goal, objects = shop([4] * 5, 1)
    deadlines = " ".join(f"(at {21 - 4 * n} (not (job j{n})))" for n in range(5))
    result = solve([work], f"{init} {deadlines}", goal, objects)
    assert [step.arguments[1] for step in result.steps] == ["j4", "j3", "j2", "j1", "j0"]


def test_a_timed_literal_that_changes_nothing_is_no_obstacle():
    actions = [
        durative("first", 3, "", "(at end (q))"),
        durative("second", 1, "(at start (q)) (over all (p))", "(at end (r))"),
    ]
    assert solve(actions, "(p) (at 1 (p))", "(r)").makespan == Fraction("4.001")


def test_a_goal_that_a_late_literal_undoes_is_reached_after_it():
    result = solve([durative("go", 1, "", "(at end (p))")], "(at 50 (not (p)))", "(p)")
    assert result.makespan == Fraction("50.001")


@pytest.mark.parametrize(
    ("bounds", "rate", "goal", "duration"),
    [
        ("(<= ?duration 100)", 2, "(= (level) 15)", Fraction("7.5")),
        ("(>= ?duration 1)", 3, "(= (level) 100)", Fraction("33.333334")),
        ("(and (>= ?duration 4) (<= ?duration 9))", 1, "(>= (level) 1)", 4),
    ],
)
def test_a_duration_that_an_effect_reads_is_chosen_to_fit(bounds, rate, goal, duration):
    effect = f"(at start (not (p))) (at end (increase (level) (* ?duration {rate})))"
    result = solve([durative("fill", bounds, "(at start (p))", effect)], "(p) (= (level) 0)", goal)
    assert [step.duration for step in result.schedule] == [duration]


def test_an_envelope_with_a_range_lasts_as_long_as_it_must():
    burn = BURN.replace("(= ?duration 5)", "(and (>= ?duration 1) (<= ?duration 60))")
    result = solve([burn, MEND], "(q)", "(done a) (done b)", "a b")
    assert [s.duration for s in result.schedule if s.name == "burn"] == [Fraction("4.001")]


@pytest.mark.parametrize(("size", "written"), [(0, "0.0005"), ("0.0002", "0.001"), (1, "0.333")])
def test_durations_too_fine_to_write_are_rounded_within_the_tolerance(size, written, tmp_path):
    _, init, goal, objects = shop([size] * 2, 1)
    texts = task([WORK.replace("(size ?j)", "(/ (size ?j) 3)")], init, goal, objects)
    result = goalward.solve(*texts)
    assert {step.duration for step in result.schedule} == {Fraction(written)}
    assert ask_val(tmp_path, *texts, result.schedule).valid


def test_a_quantified_invariant_sees_what_its_own_start_did():
    alone = "(over all (forall (?y) (or (= ?y ?x) (not (lit ?y))))) (over all (lit ?x))"
    effect = "(at start (lit ?x)) (at end (not (lit ?x))) (at end (done ?x))"
    result = solve([durative("shine", 2, alone, effect, "?x")], "", "(done a) (done b)", "a b")
    assert sorted(starts(result).values()) == [0, 2]


def test_a_missed_deadline_is_never_called_unsolvable():
    result = solve(
        [durative("go", 5, "(at end (p))", "(at end (q))")], "(p) (at 3 (not (p)))", "(q)"
    )
    assert result.status == "incomplete"


def test_a_goal_that_nothing_gives_is_unsolvable_with_its_cause():
    result = solve([durative("go", 5, "(over all (p))", "(at end (q))")], "", "(q)")
    assert result.status == "unsolvable" and "(p)" in result.diagnostics[-1].message


def test_a_duration_past_the_limit_is_refused_at_its_action():
    with pytest.raises(goalward.UnsupportedError, match="past the limit"):
        solve([durative("go", 10**12, "", "(at end (q))")], "", "(q)")


def test_restrictions_hold():
    parts = shop([3, 3, 2, 2, 2], 2)
    assert solve(*parts, forbid=["(work m1 *)"]).makespan == Fraction("12.004")
    assert solve(*parts, max_cost=7).cost <= 7
    assert solve(*parts, max_cost=5).status == "incomplete"


def test_the_command_prints_a_schedule_that_validates(tmp_path):
    files = write_task(tmp_path, *task([BURN, MEND], "(q)", "(done a)", "a"))
    code, report = plan_json(*files, tmp_path / "found.plan")
    assert code == 0 and report["makespan"] == report["metric"] == report["cost"] == 5
    assert report["plan"] == ["0.000: (burn) [5.000]", "0.000: (mend a) [2.000]"]
    assert report["schedule"][1] == {"start": 0, "action": "(mend a)", "duration": 2}
    assert plan("validate", *files, tmp_path / "found.plan").exit_code == 0
    assert plan(*files, tmp_path / "found.plan").exit_code == 0  # it may be written over


@pytest.mark.parametrize(
    ("option", "words"), [("--optimal", "cannot be proved optimal"), ("--trace", "textbook")]
)
def test_what_needs_a_task_without_time_says_so(option, words):
    ran = plan(DOMAINS / "lighthouse" / "last-ferry.pddl", option)
    assert ran.exit_code == 2 and words in " ".join(ran.stderr.split())


def test_the_same_input_gives_the_same_schedule():
    loaded = goalward.load(DOMAINS / "moon-garden" / "dusk.pddl")
    assert loaded.solve().plan == loaded.solve().plan


def test_val_accepts_a_plan_for_the_first_task_of_each_competition_domain(shared, tmp_path):
    with open(shared / "suites" / "temporal.tsv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[::4]
    found = []
    for row in rows:
        texts = [(shared / "tasks" / row[key]).read_text("utf-8") for key in ("domain", "problem")]
        found.append((texts, goalward.solve(*texts)))
    assert all(result.solved for _, result in found)
    for texts, result in found:
        verdict = ask_val(tmp_path, *texts, result.schedule)
        assert verdict.valid and verdict.value == pytest.approx(float(result.metric), rel=1e-5)
