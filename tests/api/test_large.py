"""What the default does with a task that is large, or too large to ground."""

import math
import subprocess
import sys
from fractions import Fraction

import pytest
from command_support import SUSSMAN, plan, write_task
from hypothesis import given, reject
from oracle import Oracle, TooManyStates
from random_tasks import any_text, parse, seeds

import goalward
from goalward.api.runs import by_size, large, run
from goalward.examples.blocks import BlocksTask
from goalward.grounding import grounder
from goalward.validation.validator import validate_steps


def small_oracle(problem):
    """The example is passed over if the problem has many states."""
    try:
        return Oracle(problem, max_states=100)
    except TooManyStates:
        reject()


def blocks(*args):
    return tuple(BlocksTask(*args).files().values())


def endless(count):
    """Ever more states, and no plan, as no two things are held at once. `count`³ actions."""
    things = [f"t{n}" for n in range(count)]
    return (
        """(define (domain d) (:predicates (held ?t) (marked ?t) (after ?a ?b))
        (:action swap :parameters (?a ?b ?c) :precondition (held ?a)
          :effect (and (not (held ?a)) (held ?b) (marked ?c))))""",
        f"""(define (problem p) (:domain d) (:objects {" ".join(things)})
        (:init (held t0) {" ".join(f"(after t{n} t{n + 1})" for n in range(count - 1))})
        (:goal (and (held t1) (held t2))))""",
    )


def call_all_large(patch, groundable=True):
    patch.setattr(by_size, "LARGE", -1)
    patch.setattr(run, "ground", ground_up_to(math.inf if groundable else -1))
    if not groundable:
        patch.setattr(large, "MOST_INSTANCES", -1)


def ground_up_to(limit):
    def ground(problem, budget, most_instances, _):
        if min(limit, most_instances) < 0:
            raise by_size.TooLargeError(grounder.census_of(problem, budget), 0)
        return grounder.ground(problem, budget, most_instances)

    return ground


@given(seeds)
def test_without_grounding_there_are_valid_plans_and_never_a_verdict(seed):
    texts = any_text(seed)
    oracle = small_oracle(parse(*texts))
    for anytime in False, True:
        with pytest.MonkeyPatch.context() as patch:
            call_all_large(patch, groundable=False)
            try:
                result = goalward.solve(*texts, anytime=anytime)
            except goalward.UnsupportedError:
                assert oracle.cost == math.inf or ":derived" in texts[0]
                continue
        assert oracle.replay(result.plan) == result.cost
        assert (result.optimal, result.lower_bound) == (False, None)
        assert (result.facts, result.actions) == (None, None)
        assert not [d for d in result.diagnostics if "validat" in d.message]


@given(seeds)
def test_verdicts_come_from_the_ground_task_and_anytime_plans_only_get_cheaper(seed):
    texts = any_text(seed)
    oracle, costs = small_oracle(parse(*texts)), []
    with pytest.MonkeyPatch.context() as patch:
        call_all_large(patch)
        result = goalward.solve(*texts, anytime=True, on_plan=lambda r: costs.append(r.cost))
    assert result.actions is not None
    if oracle.cost == math.inf:
        assert result.status == "unsolvable"
    else:
        assert result.optimal
        assert oracle.replay(result.plan) == result.cost == oracle.cost
        assert costs == sorted(set(costs), reverse=True)


@pytest.mark.parametrize(("encoding", "steps_a_block"), [("arm", 4), ("move", 2)])
@pytest.mark.parametrize("goal", ["random", "reverse"])
def test_a_thousand_blocks(encoding, steps_a_block, goal):
    texts = blocks(1000, encoding, goal, 3)
    result = goalward.solve(*texts)
    assert validate_steps(parse(*texts), result.steps).valid
    assert result.cost == len(result.plan) <= 1000 * steps_a_block
    assert result.actions is None


def test_the_command_prints_such_a_plan_as_any_other(tmp_path):
    done = plan(*write_task(tmp_path, *blocks(200, "move", "reverse")))
    assert done.exit_code == 0
    assert "; cost = 200 (unit cost)" in done.stdout
    assert "None" not in done.stdout


def test_costs_are_those_of_the_metric():
    things = " ".join(f"t{n}" for n in range(100))
    result = goalward.solve(
        """(define (domain d) (:predicates (mixed ?a ?b ?c)) (:functions (total-cost) (price ?t))
        (:action mix :parameters (?a ?b ?c)
          :effect (and (mixed ?a ?b ?c) (increase (total-cost) (price ?a)))))""",
        f"""(define (problem p) (:domain d) (:objects {things})
        (:init (= (total-cost) 10) {" ".join(f"(= (price t{n}) {n}.5)" for n in range(100))})
        (:goal (mixed t2 t3 t4)) (:metric minimize (total-cost)))""",
    )
    assert (result.cost, result.metric, result.actions) == (Fraction(5, 2), Fraction(25, 2), None)


def test_a_large_task_with_numbers_is_ground(monkeypatch):
    call_all_large(monkeypatch)
    result = goalward.solve(
        """(define (domain d) (:functions (level))
        (:action pour :precondition (< (level) 9) :effect (increase (level) 1)))""",
        "(define (problem p) (:domain d) (:init (= (level) 0)) (:goal (>= (level) 2)))",
    )
    assert (result.plan, result.actions) == (["(pour)", "(pour)"], 1)


def test_a_search_that_leads_nowhere_gives_way_to_grounding(monkeypatch):
    monkeypatch.setattr(by_size, "LARGE", 1000)
    monkeypatch.setattr(by_size, "FIRST_TRY", 1_000_000)
    result = goalward.solve(*endless(30))
    assert result.status == "unsolvable"
    assert result.expanded > 0


def test_a_count_that_takes_long_is_cut_short_and_taken_up_again(monkeypatch):
    allowed = []

    def census_of(problem, budget, most_instances, work):
        allowed.append(work)
        census = grounder.census_of(problem, budget)
        return census._replace(is_exact=len(allowed) == 3)

    monkeypatch.setattr(large, "census_of", census_of)
    monkeypatch.setattr(by_size, "LARGE", 1000)
    monkeypatch.setattr(by_size, "FIRST_TRY", 1_000_000)
    assert goalward.solve(*endless(30)).status == "unsolvable"
    assert allowed == [allowed[0], 4 * allowed[0], 16 * allowed[0]]


def test_if_the_ground_task_does_not_fit_in_memory_the_lifted_search_goes_on(monkeypatch):
    def ground(problem, budget, most_instances, _):
        if most_instances > by_size.LARGE:
            raise MemoryError
        return grounder.ground(problem, budget, most_instances)

    monkeypatch.setattr(run, "ground", ground)
    monkeypatch.setattr(by_size, "FIRST_TRY", 1)
    monkeypatch.setattr(large, "WORK_PER_INSTANCE", 0)
    monkeypatch.setattr(large, "WORK_PER_GOAL", 0)
    result = goalward.solve(*blocks(100, "move", "reverse"))
    assert (result.status, result.actions) == ("solved", None)


@pytest.mark.parametrize(
    ("limit", "status"), [({"time_limit": 0.3}, "timeout"), ({"memory_limit": 30}, "out_of_memory")]
)
def test_limits_end_a_search_that_has_no_end(limit, status):
    result = goalward.solve(*endless(400), **limit)
    assert (result.status, result.lower_bound, result.actions) == (status, None, None)


def test_a_plan_that_the_validator_rejects_is_not_shown(monkeypatch):
    call_all_large(monkeypatch)
    monkeypatch.setattr(large, "lifted_plans", lambda *_: iter([[]]))
    result = goalward.solve(*blocks(4, "move", "reverse"))
    assert result.cost == 4
    assert "the validator rejects" in result.diagnostics[0].message


def test_a_small_task_imports_nothing_lifted():
    code = (
        "import goalward, sys; assert goalward.solve(*sys.argv[1:]).solved; "
        "assert 'goalward.lifted' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, str(SUSSMAN)], check=True)
