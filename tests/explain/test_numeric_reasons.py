"""Reasons for no plan, and the warnings of `plan check`, on tasks with numbers."""

from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import Oracle
from random_tasks import numeric_problem, numeric_text

import goalward
from goalward.api.questions.checking import deeper_warnings
from goalward.examples.domains import DOMAINS
from goalward.frontend.source import Source

DOMAIN = (DOMAINS / "warehouse" / "domain.pddl").read_text(encoding="utf-8")
PROBLEM = (DOMAINS / "warehouse" / "two-trips.pddl").read_text(encoding="utf-8")
FITS = "(<= (+ (load ?robot) (weight ?crate)) (capacity ?robot))"
LIFTS = DOMAIN.replace(FITS, "(<= (weight ?crate) (capacity ?robot))")


def warnings(domain, problem):
    task = goalward.load(domain, problem)
    found = [*task.warnings, *deeper_warnings(task._problem, Source("p", problem))]
    return "\n".join(each.message for each in found)


@pytest.mark.parametrize(
    ("domain", "old", "new", "reason"),
    [
        (DOMAIN, "(= (weight paint) 9)", "", "needs (weight paint), which has no value in :init"),
        (DOMAIN, "(= (capacity r1) 20)", "", "reads (capacity r1), which has no value in :init"),
        (LIFTS, "12.5", "21", "is false, as (weight bolts) = 21 and (capacity r1) = 20"),
        (
            LIFTS,
            "(= (load r1) 0)",
            "",
            "its effect (decrease (load r1) (weight bolts)) needs (load r1), which has no value",
        ),
        (DOMAIN, "(at bolts dock)", "(> (weight bolts) 50)", "is false, as (weight bolts) = 12.5"),
        (DOMAIN, "(at bolts dock)", "(not (> (weight bolts) 5))", "as (weight bolts) = 12.5"),
    ],
    ids=range(6),
)
def test_the_reason_names_the_numbers(domain, old, new, reason):
    result = goalward.solve(domain, PROBLEM.replace(old, new))
    assert result.status == "unsolvable"
    assert reason in result.diagnostics[-1].message
    assert result.diagnostics[-1].line


def test_a_value_that_an_action_assigns_is_not_missing():
    problem = PROBLEM.replace("(= (battery r1) 10)", "")
    assert warnings(DOMAIN, problem) == ""
    assert goalward.solve(DOMAIN, problem).plan[0] == "(charge r1 dock)"


def test_check_says_which_numbers_stop_an_action():
    found = warnings(DOMAIN, PROBLEM.replace("(= (full-charge r1) 10)", ""))
    assert ":init gives 'full-charge' no value" in found
    assert "'charge' can never apply: its effect (assign (battery ?robot) (full-charge" in found
    found = warnings(LIFTS, PROBLEM.replace("(capacity r1) 20", "(capacity r1) 2"))
    assert "it needs (<= (weight ?crate) (capacity ?robot)), which holds for no objects" in found


def test_a_search_that_is_cut_short_names_the_numeric_goals_that_it_lacked():
    stop = Event()
    problem = PROBLEM.replace("(at bolts dock)", "(>= (minutes) 100000000)")
    result = goalward.solve(
        DOMAIN,
        problem,
        heuristic=lambda state: ("(> (minutes) 30)" in state and stop.set()) or 0,
        stop=stop,
    )
    assert result.status == "incomplete"
    assert "(>= (minutes) 100000000)" in result.diagnostics[-1].message


@given(st.integers(0, 10**6))
def test_what_check_says_is_true(seed):
    problem = numeric_problem(seed)
    oracle = Oracle(problem)
    found = deeper_warnings(problem, Source("p", numeric_text(seed)[1]))
    taken = {step[1:-1].split()[0] for arcs in oracle.arcs.values() for step in arcs}
    for each in found:
        if "can never apply:" in each.message:
            assert each.message.split("'")[1] not in taken
        assert not (each.message.startswith("no plan exists") and oracle.goals)
