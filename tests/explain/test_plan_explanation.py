import random
from fractions import Fraction
from itertools import pairwise
from unittest.mock import patch

import pytest
from click import unstyle
from hypothesis import given
from oracle import Oracle
from random_tasks import any_problem, numeric_problem, parse, seeds

from goalward.api.questions.explaining import explain_plan
from goalward.explain.plan.order import Precedences
from goalward.frontend.source import Source
from goalward.report.plan_explanation import explanation_lines


def explained(problem, steps):
    found = explain_plan(problem, Source("plan", "\n".join(steps)), lambda: None)
    assert found.status == "ok", found.verdict
    return found


def of(actions, init, goal, steps, declarations="", metric=""):
    """`actions` are (name, precondition, effect). Facts are letters, and (x) and (y) numbers."""
    rules = "".join(
        f"(:action {name} :parameters () :precondition (and {pre}) :effect (and {effect}))"
        for name, pre, effect in actions
    )
    problem = parse(
        "(define (domain d) (:predicates (p) (q) (r) (s) (t) (d) (e))"
        f"(:functions (x) (y) (total-cost)) {declarations} {rules})",
        f"(define (problem p) (:domain d) (:init {init}) (:goal (and {goal})) {metric})",
    )
    return explained(problem, [f"({step})" for step in steps.split()])


def meandering_plan(oracle, rng):
    """Some random steps that do not lose the goal, and then the shortest way there."""
    distance, state, steps = oracle.distances(lambda cost: 1), oracle.initial, []
    detour = rng.randint(0, 6)
    while len(steps) < detour or distance[state]:
        most = float("inf") if len(steps) < detour else distance[state]
        options = [step for step, (_, to) in oracle.arcs[state].items() if distance[to] < most]
        if not options:
            break
        steps.append(rng.choice(sorted(options)))
        state = oracle.arcs[state][steps[-1]][1]
    return steps if state in oracle.goals else None


def costs_of_all_orders(oracle, steps, order):
    """None stands for an order that is no plan."""
    before = [{i - 1 for i, j in order if j == n + 1} for n in range(len(steps))]
    reached, costs = {(frozenset(), oracle.initial, oracle.base_cost)}, set()
    for _ in steps:
        ready = [
            (done | {n}, oracle.arcs[state].get(steps[n]), cost)
            for done, state, cost in reached
            for n in range(len(steps))
            if n not in done and before[n] <= done
        ]
        costs |= {None for _, arc, _ in ready if arc is None}
        reached = {(done, arc[1], cost + arc[0]) for done, arc, cost in ready if arc}
    return costs | {cost if state in oracle.goals else None for _, state, cost in reached}


def closure(order):
    pairs = set(order)
    while more := {(i, k) for i, j in pairs for same, k in pairs if j == same} - pairs:
        pairs |= more
    return pairs


def check_order(oracle, steps, found):
    """Every order is a plan of the same cost, and would not be without any one pair."""
    cost, follows = {oracle.replay(steps)}, closure(found.order)
    assert costs_of_all_orders(oracle, steps, found.order) == cost
    assert found.minimal or len(steps) > 7
    for pair in found.order if found.minimal else ():
        assert costs_of_all_orders(oracle, steps, follows - {pair}) != cost
    with patch("goalward.explain.plan.steps.MOST_STEPS", 0):  # as for a long plan
        untried = explained(oracle.problem, steps)
    assert costs_of_all_orders(oracle, steps, untried.order) == cost
    assert follows <= closure(untried.order) and not untried.minimal


def check_against_the_oracle(problem, seed):
    oracle, rng = Oracle(problem), random.Random(seed)
    for steps in filter(None, (meandering_plan(oracle, rng) for _ in range(4))):
        found = explained(problem, steps)
        check_order(oracle, steps, found)
        oracle.replay([step.action for step in found.steps if step.needed])
        follows = closure(found.order)
        assert not any(pair in closure(set(found.order) - {pair}) for pair in found.order)
        level = {step: n for n, layer in enumerate(found.layers) for step in layer}
        assert sorted(level) == list(range(1, len(steps) + 1))
        assert all(level[i] < level[j] for i, j in found.order)
        state = oracle.initial
        for number, step in enumerate(found.steps, start=1):
            state, before = oracle.arcs[state][step.action][1], state
            assert set(step.adds) == {each for each in state - before if isinstance(each, str)}
            assert set(step.deletes) == {each for each in before - state if isinstance(each, str)}
            made = [*step.adds, *(f"(not {fact})" for fact in step.deletes)]
            links = step.supports + step.helps
            for fact, reader in links:
                assert fact in made + [value.term for value in step.values]
                is_kept = reader is None or (number, reader) in follows
                assert is_kept == ((fact, reader) in step.supports)
            readers = [reader and found.steps[reader - 1] for _, reader in links]
            assert step.needed == any(each is None or each.needed for each in readers)


@given(seeds)
def test_every_order_is_a_plan_with_conditional_effects_and_axioms(seed):
    check_against_the_oracle(any_problem(seed), seed)


@given(seeds)
def test_every_order_is_a_plan_with_numbers(seed):
    check_against_the_oracle(numeric_problem(seed), seed)


def resource_problem(rng):
    """Steps that draw on, fill, reset and test two shared numbers, and the plan of one each."""
    values, actions = {"x": rng.randint(0, 6), "y": rng.randint(0, 6)}, []
    init = " ".join(f"(= ({name}) {value})" for name, value in values.items())

    def true_comparison():
        a, b = rng.choice([(1, 0), (1, 0), (0, 1), (1, -1), (2, 0.5), (-1, 0)])
        operator, spare = rng.choice(
            [(">=", 0), (">=", 2), (">=", 5), (">", 1), (">", 3), ("=", 0)]
        )
        bound = a * values["x"] + b * values["y"] - spare
        return f"({operator} (+ (* {a} (x)) (* {b} (y))) {bound})"

    for n in range(7):
        pre = true_comparison() if rng.random() < 0.6 else ""
        name, amount = rng.choice("xxy"), rng.randint(1, 3)
        kind = rng.choice(["increase", "increase", "decrease", "decrease", "assign"])
        values[name] = {"increase": values[name] + amount, "decrease": values[name] - amount}.get(
            kind, amount
        )
        actions.append(
            f"(:action a{n} :precondition (and (not (did{n})) {pre})"
            f" :effect (and (did{n}) ({kind} ({name}) {amount})))"
        )
    goal = [true_comparison(), *(f"(did{n})" for n in range(7) if rng.random() < 0.4)]
    return parse(
        f"(define (domain d) (:predicates {' '.join(f'(did{n})' for n in range(7))})"
        f"(:functions (x) (y)) {' '.join(actions)})",
        f"(define (problem p) (:domain d) (:init {init}) (:goal (and {' '.join(goal)})))",
    )


@given(seeds)
def test_every_order_is_a_plan_with_shared_resources(seed):
    problem = resource_problem(random.Random(seed))
    oracle, steps = Oracle(problem), [f"(a{n})" for n in range(7)]
    found = explained(problem, steps)
    check_order(oracle, steps, found)
    oracle.replay([step.action for step in found.steps if step.needed])


@given(seeds)
def test_bulk_constraints_are_reduced_as_their_pairs_would_be(seed):
    rng, order, pairs = random.Random(seed), Precedences(12), set()
    for _ in range(rng.randint(1, 4)):
        events = sorted(rng.sample(range(12), rng.randint(2, 8)))
        cut = rng.randrange(1, len(events))
        earlier, later = events[: cut + rng.randint(0, 1)], events[cut:]
        order.require(earlier, later)
        pairs |= {(i, j) for i in earlier for j in later if i != j}
    events = sorted(rng.sample(range(3, 9), 4))
    waiting = [(rng.randint(1, 4), event) for event in rng.sample(range(9, 12), 2)]
    leading = [(rng.randrange(4), event) for event in rng.sample(range(3), 2)]
    order.after_prefixes(events, waiting)
    order.before_suffixes(events, leading)
    pairs |= {(i, j) for count, j in waiting for i in events[:count]}
    pairs |= {(i, j) for index, i in leading for j in events[index:]}
    direct = {(i, j) for j, before in enumerate(order.reduced(12, lambda: None)) for i in before}
    assert direct == {pair for pair in pairs if pair not in closure(pairs - {pair})}


def test_a_step_that_only_an_unneeded_step_needs_is_unneeded():
    found = of([("a", "", "(p)"), ("b", "(p)", "(q)"), ("c", "", "(r)")], "", "(r)", "a b c c")
    assert [step.supports for step in found.steps] == [[("(p)", 2)], [], [("(r)", None)], []]
    assert found.unneeded == [1, 2, 4]
    assert (found.order, found.layers) == ([(1, 2)], [[1, 3, 4], [2]])


def test_a_delete_waits_for_the_readers_and_supports_a_negative_condition():
    actions = [("use", "(p)", "(q)"), ("drop", "", "(not (p))"), ("rest", "(not (p))", "(r)")]
    found = of(actions, "(p)", "(q) (r)", "use drop rest")
    assert found.order == [(1, 2), (2, 3)]
    assert (found.steps[0].given, found.steps[1].supports) == (["(p)"], [("(not (p))", 3)])


def test_steps_that_work_either_way_round_are_not_ordered_and_one_only_helps_the_other():
    toggle = "(when (p) (not (p))) (when (not (p)) (p))"
    found = of(
        [("a", "", f"(q) {toggle}"), ("b", "", f"(r) {toggle}")], "", "(q) (r) (not (p))", "a b"
    )
    assert (found.order, found.layers, found.minimal) == ([], [[1, 2]], True)
    assert (found.steps[0].supports, found.steps[0].helps) == ([("(q)", None)], [("(p)", 2)])
    assert "+ (p)  helps 2" in unstyle("\n".join(explanation_lines(found, 80)))


def test_a_pair_stays_if_there_are_too_many_orders_to_try():
    actions = [("a", "", "(p)"), ("b", "", "(p) (q)"), ("c", "(p) (q)", "(r)"), ("idle", "", "(s)")]
    few, many = (of(actions, "", "(r)", "a b c" + " idle" * count) for count in (2, 30))
    assert (few.order, few.minimal) == ([(2, 3)], True)
    assert (many.order, many.minimal) == ([(1, 3), (2, 3)], False)


def test_a_total_that_nothing_reads_orders_no_steps_of_a_long_plan():
    actions = [("up", "", "(increase (x) 1)"), ("log", "", "(increase (y) (x))")]
    assert of(actions, "(= (x) 0) (= (y) 0)", "(>= (x) 60)", "up log " * 60).order == []


def test_a_disjunction_rests_on_what_has_held_for_longest():
    actions = [("a", "", "(p)"), ("b", "", "(q)"), ("c", "(or (q) (p))", "(r)")]
    assert of(actions, "", "(r)", "a b c").order == [(1, 3)]


def test_a_derived_fact_is_traced_to_a_proof_that_is_no_circle():
    axioms = "(:derived (d) (or (e) (p))) (:derived (e) (or (d) (q)))"
    actions = [
        ("a", "", "(p)"),
        ("b", "(e)", "(r)"),
        ("c", "", "(not (p))"),
        ("f", "(not (d))", "(s)"),
    ]
    found = of(actions, "", "(r) (s)", "a b c f", axioms)
    assert found.order == [(1, 2), (2, 3), (3, 4)]
    assert found.steps[0].supports == [("(p)", 2)]


@pytest.mark.parametrize(("goal", "order"), [("(r) (q)", [(1, 2)]), ("(r)", [])])
def test_a_conditional_effect_orders_steps_only_if_something_needs_it(goal, order):
    assert of([("a", "", "(p)"), ("b", "", "(r) (when (p) (q))")], "", goal, "a b").order == order


@pytest.mark.parametrize(("goal", "order"), [("(p) (q) (r)", [(1, 2)]), ("(p) (r)", [])])
def test_an_idle_conditional_effect_stays_idle_if_it_could_do_harm(goal, order):
    actions = [("b", "", "(r) (when (p) (not (q)))"), ("a", "", "(p)")]
    assert of(actions, "(q)", goal, "b a").order == order


DRAW = [(name, "(>= (x) 2)", f"({name}) (decrease (x) 2)") for name in "pqr"]


@pytest.mark.parametrize(
    ("stock", "steps", "order", "unneeded"),
    [
        (6, "p q r", [], []),
        (6, "fill p q r", [], [1]),
        (0, "fill p q r", [(1, 2), (1, 3), (1, 4)], []),
        (4, "p q fill r", [(1, 4), (2, 4), (3, 4)], []),
        (6, "p reset q r", [(1, 2), (2, 3), (2, 4)], [2]),
        (2, "p reset q r", [(1, 2), (2, 3), (2, 4)], []),
    ],
)
@patch("goalward.explain.plan.steps.MOST_STEPS", 0)  # as for a long plan
def test_a_resource_orders_steps_only_as_far_as_it_is_scarce(stock, steps, order, unneeded):
    actions = [*DRAW, ("fill", "", "(increase (x) 6)"), ("reset", "", "(assign (x) 6)")]
    found = of(actions, f"(= (x) {stock})", "(p) (q) (r)", steps)
    assert (found.order, found.unneeded) == (order, unneeded)


def test_increases_commute_and_each_supports_the_goal_that_counts_on_it():
    found = of([("up", "", "(increase (x) 0.5)")], "(= (x) 0)", "(> (x) 1)", "up up up up")
    assert found.layers == [[1, 2, 3, 4]]
    assert [step.supports for step in found.steps] == [[("(x)", None)]] * 3 + [[]]
    assert found.steps[1].values == [("(x)", Fraction(1, 2), 1)]


def test_a_step_that_improves_the_metric_is_needed_and_one_that_costs_is_not():
    actions = [("earn", "", "(increase (x) 2)"), ("pay", "", "(increase (total-cost) (x))")]
    metric = "(:metric maximize (- (x) (total-cost)))"
    found = of(actions, "(= (x) 0) (= (total-cost) 0)", "", "earn pay earn", metric=metric)
    assert (found.unneeded, found.order) == ([2], [(1, 2), (2, 3)])


def test_of_actions_with_one_name_it_follows_those_that_reach_the_goal():
    actions = [("go", "", "(p)"), ("go", "", "(q)"), ("end", "(q)", "(r)")]
    assert [step.adds for step in of(actions, "", "(r)", "go end").steps] == [["(q)"], ["(r)"]]


def test_a_task_too_large_to_ground_is_explained():
    objects = [f"o{n}" for n in range(300)]
    problem = parse(
        "(define (domain d) (:predicates (link ?a ?b ?c ?d) (seen ?a)) (:action join :parameters"
        " (?a ?b ?c ?d) :precondition (and (seen ?a) (not (exists (?x ?y ?z) (link ?d ?x ?y ?z))))"
        " :effect (and (link ?a ?b ?c ?d) (seen ?d))))",
        f"(define (problem p) (:domain d) (:objects {' '.join(objects)}) (:init (seen o0))"
        " (:goal (seen o299)))",
    )
    found = explained(problem, [f"(join {a} o1 o2 {b})" for a, b in pairwise(objects)])
    assert found.order == list(pairwise(range(1, 300)))


@pytest.mark.parametrize("stock", [0, 3000])
def test_the_pairs_of_a_long_plan_that_fills_and_then_draws_are_linear_in_number(stock):
    actions = [
        ("fill", "", "(increase (x) 1)"),
        ("draw", "(>= (x) 1)", "(decrease (x) 1) (increase (y) 1)"),
    ]
    found = of(
        actions, f"(= (x) {stock}) (= (y) 0)", "(>= (y) 1000)", "fill " * 1000 + "draw " * 1000
    )
    assert len(found.order) < (1 if stock else 3000)
    assert len(found.unneeded) == (1000 if stock else 0)
    assert sum(len(step.supports) for step in found.steps) <= 2000
