import math
import pickle
from fractions import Fraction

import pytest
from command_support import DOMAINS, LAMPS, SUSSMAN, lamps_problem
from hypothesis import assume, given, strategies
from oracle import Oracle
from random_tasks import any_text, numeric_text, parse, seeds, strips_text
from small_oracles import half_as_many, small_oracle

import goalward
from goalward.heuristics.catalogue import HEURISTICS

WAREHOUSE = DOMAINS / "warehouse" / "two-trips.pddl"


def numeric_space(seed):
    task = goalward.load(*numeric_text(seed))
    try:
        return task, task.state_space(max_states=300)
    except (goalward.OptionError, goalward.TooManyStatesError):
        assume(False)


@given(seeds)
def test_the_state_space_is_the_oracles(seed):
    task, oracle = goalward.load(*any_text(seed)), small_oracle(seed)
    space = task.state_space()
    facts = [state.facts for state in space.states]
    assert facts[0] == oracle.initial and sorted(map(sorted, facts)) == sorted(
        map(sorted, oracle.arcs)
    )
    assert list(space.h_star) == [float(oracle.distance[each]) for each in facts]
    assert list(space.is_goal) == [each in oracle.goals for each in facts]
    assert memoryview(space.states).tolist() == [[f in each for f in task.facts] for each in facts]
    arcs = zip(space.sources, space.actions, space.targets, space.costs, strict=True)
    ours = {(facts[s], task.actions[a], facts[t], cost) for s, a, t, cost in arcs}
    theirs = {(s, a, t, float(c)) for s in facts for a, (c, t) in oracle.arcs[s].items()}
    assert ours <= theirs and all(source == target for source, _, target, _ in theirs - ours)


@half_as_many
@given(seeds)
def test_numeric_states_as_rows_and_in_a_batched_search(seed):
    task, space = numeric_space(seed)
    rows = space.states.array("float64").tolist()
    stepped = {0: task.initial_state}
    for source, action, target in zip(space.sources, space.actions, space.targets, strict=True):
        if target not in stepped:
            stepped[target] = stepped[source].apply(task.actions[action])
    again = task.batch(stepped.values())
    assert again._packed == space.states._packed
    for row, state in zip(rows, space.states, strict=True):
        values = [state.values.get(term, math.nan) for term in task.variables]
        expected = [*(fact in state for fact in task.facts), *values]
        assert row == pytest.approx(list(map(float, expected)), nan_ok=True)
    cost = Oracle(parse(*numeric_text(seed))).cost
    hmax = goalward.batched(task.heuristic("hmax"), size=3)
    result = task.solve(heuristic=hmax, admissible=True, optimal=True)
    assert (result.cost if result.optimal else math.inf) == cost
    assert result.status in ("solved", "unsolvable")
    assert space.h_star[0] == float(task.audit("blind").initial_h_star)


def test_states_are_a_sequence_and_an_array():
    numpy = pytest.importorskip("numpy")
    task = goalward.load(WAREHOUSE)
    states = task.state_space().states
    whole = numpy.asarray(states)
    assert (whole.dtype, whole.shape) == ("float32", (len(states), len(states.columns)))
    for part in (slice(3, 9), slice(None, None, -4), slice(5, 2), numpy.array([7, 0, -1])):
        assert numpy.array_equal(numpy.asarray(states[part]), whole[part])
    assert states[-1] == list(states)[-1] and states.task is task
    assert (
        numpy.asarray(states.array("uint8", task.facts)).sum() == whole[:, : len(task.facts)].sum()
    )
    assert memoryview(task.batch([])).shape == (0, len(states.columns))
    with pytest.raises(ValueError, match="uint8"):
        states.array("uint8")
    with pytest.raises(IndexError):
        states[len(states)]
    with pytest.raises(ValueError, match="another task"):
        task.batch([goalward.load(SUSSMAN).initial_state])


def test_named_columns_mean_the_same_in_a_changed_task():
    task = goalward.load(WAREHOUSE)
    smaller = task.replace(objects=task.objects.keys() - {"bolts"}, goal="(and)")
    state, columns = smaller.initial_state, [*task.facts, *task.variables, "(Capacity r1)"]
    static = min(state.facts - {*smaller.facts} - {f for f in state.facts if "=" in f})
    [row] = smaller.batch([state]).array(columns=[*columns, static]).tolist()
    assert row[: len(task.facts)] == [fact in state.facts for fact in task.facts]
    assert row[-2:] == [20, 1]
    for wrong in (["(no such)"], ["(battery)"], [static, static]):
        with pytest.raises(ValueError):
            smaller.batch([state]).array(columns=wrong)


@given(seeds, strategies.sampled_from([1, 2, 5, 256]))
def test_batched_a_star_is_optimal_with_an_inconsistent_heuristic(seed, size):
    oracle = small_oracle(seed)

    @goalward.batched(size=size)
    def patchy(states):
        assert 0 < len(states) <= size
        return [oracle.distance[s.facts] if len(s.facts) % 2 else 0 for s in states]

    result = goalward.solve(*any_text(seed), heuristic=patchy, admissible=True, optimal=True)
    if oracle.cost == math.inf:
        assert result.status == "unsolvable"
    else:
        assert result.optimal and oracle.replay(result.plan) == result.cost == oracle.cost


@pytest.mark.parametrize("search", ["greedy", "wastar", "idastar", "lazy", "ehc", "width", "bfs"])
def test_every_engine_takes_a_batched_heuristic(search):
    task = goalward.load(SUSSMAN)
    result = task.solve(search=search, heuristic=goalward.batched(task.heuristic("hadd"), size=4))
    assert task.validate(result.plan).valid and result.initial_h == 5


def test_batches_are_full_though_each_expansion_yields_few_states():
    sizes = []

    @goalward.batched(size=100)
    def nothing(states):
        sizes.append(len(states))
        return [0] * len(states)

    result = goalward.solve(LAMPS, lamps_problem(14), heuristic=nothing, admissible=True)
    assert result.status == "unsolvable" and result.evaluated == sum(sizes) == 2**13
    assert max(sizes) <= 100 and sum(sizes) / len(sizes) > 75


def test_a_lower_bound_counts_the_arcs_that_are_held_back():
    """The free steps lead far, and the dear one reaches a higher layer while they wait."""
    domain = """(define (domain d) (:predicates (at ?x) (road ?x ?y))
      (:functions (toll ?x ?y) (total-cost))
      (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
        :effect (and (not (at ?x)) (at ?y) (increase (total-cost) (toll ?x ?y)))))"""
    roads = [("s", "a", 1), ("a", "b", 1), ("b", "c", 1), ("c", "g", 1), ("s", "x", 50)]
    roads += [("x", "y", 1), ("s", "g", 60)]
    init = " ".join(f"(road {a} {b}) (= (toll {a} {b}) {toll})" for a, b, toll in roads)
    problem = f"""(define (problem p) (:domain d) (:objects s a b c g x y) (:init (at s) {init})
      (:goal (at g)) (:metric minimize (total-cost)))"""

    @goalward.batched
    def gives_up(states):
        if any("(at c)" in state for state in states):
            raise MemoryError
        return [0] * len(states)

    options = {"admissible": True, "optimal": True}
    assert 0 < goalward.solve(domain, problem, heuristic=gives_up, **options).lower_bound <= 4
    zero = goalward.batched(lambda states: [0] * len(states))
    assert goalward.solve(domain, problem, heuristic=zero, **options).cost == 4


def test_a_trace_of_a_batched_heuristic_is_the_textbooks():
    task = goalward.load(SUSSMAN)
    hadd = task.heuristic("hadd")
    traces = [task.solve(heuristic=h, trace=True).trace for h in (hadd, goalward.batched(hadd))]
    assert traces[0] == traces[1]


def test_what_a_batched_heuristic_may_give():
    numpy = pytest.importorskip("numpy")
    task = goalward.load(SUSSMAN)
    for make in (
        lambda n: numpy.full(n, 0.25, "float32"),
        lambda n: numpy.full((n, 1), 0.25),
        lambda n: (Fraction(1, 4) for _ in range(n)),
        lambda n: [numpy.float16(0.25)] * n,
    ):
        heuristic = goalward.batched(lambda states, make=make: make(len(states)))
        assert task.solve(heuristic=heuristic).initial_h == Fraction(1, 4)
        assert task.audit(heuristic).initial_h == Fraction(1, 4)
    for wrong in (
        [-0.5],
        [math.nan],
        [None],
        ["1"],
        [[1, 2]],
        [1, 2],
        [],
        -numpy.ones(1),
        numpy.ones(2),
    ):
        with pytest.raises(ValueError, match=r"expected 0 or more|for a batch of 1 state"):
            task.solve(heuristic=goalward.batched(lambda states, wrong=wrong: wrong))
    dead = goalward.batched(lambda states: numpy.full(len(states), math.inf))
    assert task.solve(heuristic=dead).initial_h == math.inf
    huge = goalward.batched(lambda states: [1e300] * len(states))
    assert task.solve(heuristic=huge).solved
    with pytest.raises(ValueError, match="above 0"):
        goalward.batched(len, size=0)


@goalward.batched(size=7)
def decorated(states):
    return [0] * len(states)


def test_a_batched_heuristic_can_be_pickled():
    assert pickle.loads(pickle.dumps(decorated)) is decorated
    assert pickle.loads(pickle.dumps(goalward.batched(len, size=3))).size == 3


@half_as_many
@given(seeds, strategies.sampled_from(list(HEURISTICS)))
def test_a_built_in_heuristic_gives_a_state_what_an_audit_does(seed, name):
    task = goalward.load(*strips_text(seed))
    heuristic, space = task.heuristic(name), task.state_space()
    values = heuristic(space.states)
    assert heuristic(task.initial_state) == task.audit(name).initial_h
    assert not heuristic.admissible or all(map(lambda h, best: h <= best, values, space.h_star))
    if name in ("hmax", "hadd", "hplus"):  # the others depend on ties, or on what grounding keeps
        state = space.states[-1]
        assert heuristic(state) == values[-1] == task.replace(init=state).relax().values[name]


def test_a_built_in_heuristic_takes_states_that_its_task_cannot_reach():
    task = goalward.load(SUSSMAN)
    two_hands = task.replace(init=["(holding a)", "(holding b)", "(clear b)", "(clear c)"])
    assert task.heuristic("hadd")([two_hands.initial_state, task.initial_state]) == [2, 5]
    assert task.heuristic("hmax")(task.replace(init=[]).initial_state) == math.inf
    with pytest.raises(goalward.OptionError, match="hff"):
        task.heuristic("ff")
    with pytest.raises(TypeError, match="State"):
        task.heuristic("hff")(["(clear a)"])


def test_a_built_in_heuristic_follows_a_numeric_plan():
    task = goalward.load(WAREHOUSE)
    result, lmcut, state = task.solve(optimal=True), task.heuristic("lmcut"), task.initial_state
    assert 0 < lmcut(state) <= result.cost
    for step in result.plan:
        assert lmcut(state) > 0
        state = state.apply(step)
    assert lmcut(state) == 0


def test_a_function_can_reach_its_task():
    task, seen = goalward.load(SUSSMAN), set()
    task.solve(heuristic=lambda state: seen.add(id(state.task)) or 0)
    assert seen == {id(task)}


def test_the_state_space_obeys_limits():
    task = goalward.load(LAMPS, lamps_problem())
    with pytest.raises(goalward.TooManyStatesError):
        task.state_space(max_states=100)
    with pytest.raises(TimeoutError):
        task.state_space(max_states=10**9, time_limit=0.02)


@pytest.mark.parametrize(
    ("problem", "restriction"),
    [
        (SUSSMAN, {"forbid": "(stack b a)"}),
        (SUSSMAN, {"max_cost": 6}),
        (WAREHOUSE, {"forbid": "(drop r1 bolts shelf)", "max_cost": 100}),
    ],
)
def test_under_a_restriction_a_function_still_gets_the_states_of_its_task(problem, restriction):
    task = goalward.load(problem)
    space = task.state_space()
    true_cost = dict(zip(space.states, space.h_star, strict=True))
    perfect = goalward.batched(lambda states: [true_cost[state] for state in states])
    for heuristic in (perfect, true_cost.__getitem__):
        assert task.solve(heuristic=heuristic, **restriction).cost == space.h_star[0]
