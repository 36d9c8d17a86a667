import math
import re

import pytest
from command_support import ARM, LAMPS, lamps_problem, plan, plan_json, write_task
from hypothesis import given, settings
from oracle import Oracle
from random_tasks import any_problem, seeds, strips_problem

import goalward
from goalward.api.questions.checking import deeper_warnings
from goalward.frontend.source import Source

TICKET = """(define (domain d) (:predicates (ticket) (film) (play) (both) (ghost) (haunted))
  (:action cinema :precondition (ticket) :effect (and (film) (not (ticket))))
  (:action theatre :precondition (ticket) :effect (and (play) (not (ticket))))
  (:action boast :precondition (and (film) (play)) :effect (both))
  (:action haunt :precondition (ghost) :effect (haunted)))"""
EVENING = "(define (problem p) (:domain d) (:init (ticket)) (:goal {}))"


def blocks(goal):
    return f"""(define (problem p) (:domain blocks-arm) (:objects a b c) (:init (arm-empty)
      (on-table a) (on-table b) (on-table c) (clear a) (clear b) (clear c)) (:goal (and {goal})))"""


@pytest.mark.parametrize("how", [{}, {"optimal": True}, {"search": "bfs"}, {"search": "ehc"}])
@pytest.mark.parametrize(
    ("domain", "problem", "reason"),
    [
        (ARM, blocks("(on a b) (on a c) (on b c)"), "exclude each other"),
        (ARM, blocks("(on a b) (on b a) (clear c)"), "(on a b) and (on b a) exclude each other"),
        (
            ARM,
            blocks("(on a b) (on b c) (on c a) (arm-empty)"),
            "all 22 reachable states were exhausted, "
            "and the goals (on a b), (on b c) and (on c a) never held together",
        ),
        (TICKET, EVENING.format("(and (film) (play))"), "(film) and (play) exclude each other"),
        (TICKET, EVENING.format("(both)"), "the goal (both) can never hold\n  (boast)"),
        (LAMPS, lamps_problem(5), "all 16 reachable states"),
    ],
)
def test_every_planner_gives_the_reason(domain, problem, reason, how):
    result = goalward.solve(domain, problem, **how)
    assert result.status == "unsolvable"
    assert reason in result.diagnostics[-1].message


def test_a_named_search_runs_to_its_end_first():
    rivals = blocks("(on a b) (on a c)")
    assert goalward.solve(ARM, rivals, search="bfs").expanded == 22
    assert goalward.solve(ARM, rivals).expanded == 0


@settings(max_examples=4 * settings().max_examples)
@given(seeds)
def test_the_goals_that_are_named_never_hold_together(seed):
    problem = strips_problem(seed)
    oracle, result = Oracle(problem), goalward.Task(problem, ()).solve()
    assert (result.status == "unsolvable") == (oracle.cost == math.inf)
    if not result.solved:
        reason = result.diagnostics[-1].message.splitlines()[0]
        named = set(re.findall(r"\(f\d\)", reason))
        assert named
        assert not any(named <= state for state in oracle.arcs)
        assert all(int(n) == len(oracle.arcs) for n in re.findall(r"all (\d+) ", reason))


@given(seeds)
def test_what_check_calls_idle_is_idle(seed):
    problem = any_problem(seed)
    oracle = Oracle(problem)
    for warning in deeper_warnings(problem, Source("p", EVENING.format("(and)"))):
        if found := re.match(r"the (\w+) '(.*?)'", warning.message):
            kind, name = found.groups()
            for state, arcs in oracle.arcs.items():
                vain = "changes nothing" in warning.message
                moves = [step for step, (_, after) in arcs.items() if after != state or not vain]
                calls = moves if kind == "action" else oracle.with_derived(state)
                assert name not in [call[1:-1].split()[0] for call in calls]
        elif not re.search("may have forgotten|seems to start", warning.message):
            assert oracle.cost == math.inf


def test_check_warns_with_lines(tmp_path):
    files = write_task(tmp_path, TICKET, EVENING.format("(film)"))
    code, report = plan_json("check", *files)
    found = {(each["line"], each["message"]) for each in report["diagnostics"]}
    assert code == 0
    assert found >= {
        (5, "the predicate 'ghost' is never true: it is not in :init, and no action adds it"),
        (5, "the action 'haunt' can never apply: it needs (ghost), which never holds"),
    }
    assert "cinema" not in plan("check", *files).output
