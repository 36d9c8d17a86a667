"""What a run says when a limit or an interruption ends it."""

import json

import pytest
from command_support import LAMPS, SUSSMAN, lamps_problem, plan_json, start, write_task
from hypothesis import given
from oracle import Oracle
from platforms import not_sanitized
from random_tasks import any_problem, seeds
from solving import grounded, search

import goalward
from goalward.planners import polish

WILD = (
    """(define (domain d) (:predicates (p ?x) (q ?x ?y ?z))
    (:action tame :parameters (?x) :effect (p ?x))
    (:action wild :parameters (?a ?b ?c ?d) :precondition (p ?d) :effect (q ?a ?b ?c)))""",
    f"""(define (problem p) (:domain d) (:objects {" ".join(f"o{n}" for n in range(70))})
    (:init) (:goal (q o1 o2 o3)))""",
)


@given(seeds)
def test_an_exhausted_search_has_seen_the_state_with_the_fewest_unmet_goals(seed):
    problem = any_problem(seed)
    oracle, task = Oracle(problem), grounded(problem)
    outcome, counts = search(task, search="bfs")
    unmet = counts.nearest.unmet_goals()
    if outcome.plan:
        assert unmet == []
    elif task.n_facts == task.n_basic and not any(
        task.are_mutex(a, b) for a in task.goal for b in task.goal
    ):
        states = (set(oracle.facts_in(task, state)) for state in oracle.arcs)
        assert len(unmet) == min(len(set(task.goal) - facts) for facts in states)


@pytest.mark.parametrize("how", [{}, {"optimal": True}, {"search": "bfs"}, {"search": "ehc"}])
def test_a_timeout_names_the_goals_that_the_best_state_lacks(how):
    result = goalward.solve(LAMPS, lamps_problem(), time_limit=0.5, **how)
    assert [each.message for each in result.diagnostics] == [
        "out of time while searching",
        "its best state met 59 of 60 goals, and lacked (lit l0)",
    ]


def test_a_limit_in_grounding_names_the_action():
    result = goalward.solve(
        *WILD, search="greedy", memory_limit=30
    )  # the default would not ground it
    (found,) = result.diagnostics
    assert (found.message, found.line) == ("out of memory while grounding action wild", 3)


def test_ctrl_c_while_a_plan_is_polished_keeps_it(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(polish, "Neighbourhood", interrupt)
    code, report = plan_json(SUSSMAN)
    assert (code, report["status"]) == (0, "solved")


@not_sanitized
@pytest.mark.parametrize("limit", [50, 90, 150])
@pytest.mark.parametrize("task", [WILD, (LAMPS, lamps_problem())], ids=["grounding", "search"])
def test_the_memory_limit_is_kept_to_within_a_tenth(tmp_path, task, limit):
    files = write_task(tmp_path, *task)
    process = start(*files, "--search", "bfs", "--memory-limit", limit, "--json")
    report = json.loads(process.communicate()[0])
    assert report["status"] == "out_of_memory"
    assert 0.5 * limit <= report["peak_memory_mb"] <= 1.1 * limit


@not_sanitized
def test_the_memory_limit_holds_while_heuristics_are_built(shared):
    problem = next((shared / "ipc" / "satellite").glob("p33*"))
    process = start(problem, "--optimal", "--memory-limit", 500, "--json")
    report = json.loads(process.communicate()[0])
    assert (report["status"], report["peak_memory_mb"] <= 550) == ("out_of_memory", True)
