"""The warnings and hints of `plan check` for temporal tasks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from laundry import DOMAIN, PROBLEM, read
from random_temporal import temporal_case

import goalward
from goalward.api.questions.checking import deeper_warnings
from goalward.frontend.source import Source

CARRY = """(:durative-action carry :parameters (?l - load ?a ?b - place) :duration (= ?duration 1)
  :condition (and (at start (at ?l ?a)) (at start (free)) (over all (path ?a ?b)))
  :effect (and (at start (not (free))) (at start (not (at ?l ?a)))
               (at end (free)) (at end (at ?l ?b))))
"""
SLOW = DOMAIN[: DOMAIN.index("(:action")] + CARRY + DOMAIN[DOMAIN.index("(:durative-action") :]


def warnings(*changes, domain=DOMAIN):
    problem = PROBLEM
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in domain + problem
        domain, problem = domain.replace(old, new, 1), problem.replace(old, new, 1)
    task, _ = read(domain, problem)
    return [each.message for each in deeper_warnings(task, Source("problem", problem))]


@pytest.mark.parametrize("domain", [DOMAIN, SLOW])
def test_a_sound_task_gets_none(domain):
    assert warnings(domain=domain) == []


@pytest.mark.parametrize(
    "changes",
    [
        ("(at end (open))", "(at end (not (free)))"),  # as its own start has brought about
        ("(at start (free))", "(at start (not (open)))"),  # as time brings about
    ],
)
def test_conditions_at_different_times_may_disagree(changes):
    assert warnings(*changes) == []


def test_two_actions_may_give_each_other_their_invariants():
    action = """(:durative-action hold-{0} :duration (= ?duration 1) :condition (over all ({1}))
        :effect (and (at start ({0})) (at end (not ({0})))))"""
    pair = action.format("left", "right") + action.format("right", "left")
    assert (
        warnings("(:predicates", "(:predicates (left) (right)", "(:action", pair + "(:action") == []
    )


def test_an_end_that_never_comes():
    found = warnings("(at 2.5 (open))", "")
    assert "the predicate 'open' is never true: it is not in :init, and no action adds it" in found
    assert [each for each in found if "action '" in each] == [
        "the action 'wash' can never apply: it needs (open), which never holds",
        "the action 'spin' can never apply: it needs (clean ?l), which never holds",
    ]


def test_a_goal_out_of_reach_is_followed_to_its_cause():
    *_, goal = warnings("(path hall cellar)", "(path cellar hall)", domain=SLOW)
    assert "the goal (at towels cellar) can never hold" in goal
    assert ":init has no fact of the form (path ?a cellar)" in goal


@pytest.mark.parametrize(
    ("needed", "change"), [("(free)", "(not (free))"), ("(not (dry ?l))", "(dry ?l)")]
)
def test_a_start_that_breaks_its_own_invariant(needed, change):
    found = warnings("(over all (at ?l ?p))", f"(over all {needed})", "(not (free))", change)
    cause = f"it needs {needed} over all, but its own start makes that false"
    assert f"the action 'wash' can never apply: {cause}" in found
    domain = DOMAIN.replace("(over all (at ?l ?p))", f"(over all {needed})")
    result = goalward.solve(domain.replace("(not (free))", change), PROBLEM)
    assert not result.solved
    assert cause.replace("it", "the action 'wash'", 1) == result.diagnostics[0].message


def test_a_start_may_put_back_what_it_deletes():
    assert warnings("(not (free))", "(and (not (at ?l ?p)) (at ?l ?p))") == []


def test_the_way_to_a_cause_has_only_the_users_own_atoms():
    *_, goal = warnings("(at 2.5 (open))", "")
    assert goal.split("\n  ")[1:] == [
        "(spin towels) would add (dry towels), but lacks (clean towels)",
        "(wash towels cellar) would add (clean towels), but lacks (open)",
        "(open) is not in :init, and no action adds it",
    ]


def test_a_duration_without_a_value():
    found = warnings("(= (weight towels) 3)", "")
    assert any("'wash' can never apply" in each and "(weight ?l)" in each for each in found)


def test_a_forgotten_delete():
    (found,) = warnings("(at start (not (at ?l ?a)))", "", domain=SLOW)
    assert "'carry' may have forgotten (not (at ?l ?a))" in found


def test_a_start_in_two_places():
    (found,) = warnings("(:init", "(:init (at towels cellar)", domain=SLOW)
    assert "'towels' seems to start in two places" in found


def test_no_hint_where_time_moves_things_too():
    assert (
        warnings("(:init", "(:init (at towels cellar) (at 1 (at towels hall))", domain=SLOW) == []
    )


@given(st.integers(0, 10**6))
def test_nothing_that_a_plan_does_is_called_impossible(seed):
    case = temporal_case(seed)
    found = " ".join(each.message for each in deeper_warnings(case.task, Source("", case.problem)))
    assert "not checked" not in found
    if case.is_planted:
        assert "no plan exists" not in found
        assert not any(f"'{step.name}' can never apply" in found for step in case.walk)
