import pickle
import random
from itertools import combinations, product

import pytest
from hypothesis import given
from random_tasks import any_problem, applied, numeric_problem, parse, seeds

from goalward.grounding.datalog import fixpoint
from goalward.grounding.grounder import census_of, ground, program_of
from goalward.grounding.limits import UNLIMITED, TooLargeError, bound_from_types
from goalward.support.budget import Budget, WorkLimitError

ARITIES = {"u": 1, "v": 1, "p": 2, "q": 2, "r": 3}


def wide_schemas(seed):
    """Schemas as (variables, conditions, inequalities, adds), the objects, and the first atoms."""
    rng = random.Random(seed)
    objects = [f"o{n}" for n in range(rng.randint(3, 4))]

    def atoms(terms, count):
        names = rng.choices(list(ARITIES), k=count)
        return [(name, tuple(rng.choices(terms, k=ARITIES[name]))) for name in names]

    schemas = []
    for _ in range(rng.randint(1, 3)):
        variables = [f"?x{n}" for n in range(rng.randint(3, 5))]
        terms = 4 * variables + objects[:1]
        unequal = rng.sample(list(combinations(variables, 2)), rng.randint(0, len(variables)))
        schemas.append((variables, atoms(terms, rng.randint(1, 4)), unequal, atoms(terms, 2)))
    return schemas, objects, set(atoms(objects, rng.randint(5, 25)))


def as_problem(schemas, objects, init):
    def text(atoms):
        return " ".join(applied(*atom) for atom in atoms)

    declared = [(name, [f"?a{n}" for n in range(arity)]) for name, arity in ARITIES.items()]
    actions = [
        f"""(:action a{n} :parameters ({" ".join(variables)}) :effect (and {text(adds)})
        :precondition (and {text(needs)} {" ".join(f"(not (= {x} {y}))" for x, y in unequal)}))"""
        for n, (variables, needs, unequal, adds) in enumerate(schemas)
    ]
    return parse(
        f"""(define (domain d) (:constants {" ".join(objects)}) (:predicates {text(declared)})
        {" ".join(actions)})""",
        f"(define (problem p) (:domain d) (:init {text(sorted(init))}) (:goal (u o0)))",
    )


def count_by_brute_force(schemas, objects, init):
    reached, n_before = set(init), -1
    while len(reached) > n_before:
        n_before, counts = len(reached), {f"a{n}": 0 for n in range(len(schemas))}
        for name, (variables, needs, unequal, adds) in zip(counts, schemas, strict=True):
            for values in product(objects, repeat=len(variables)):
                value = dict(zip(objects + variables, (*objects, *values), strict=True)).get
                if all(value(x) != value(y) for x, y in unequal) and all(
                    (p, tuple(map(value, terms))) in reached for p, terms in needs
                ):
                    counts[name] += 1
                    reached.update((p, tuple(map(value, terms))) for p, terms in adds)
    return counts


def listed(problem):
    program = program_of(problem, Budget())
    relations = fixpoint.least_model(program, Budget(), UNLIMITED)
    return program, {rule: len(relations[rule.instances.number]) for rule in program.rules}


@given(seeds)
def test_wide_schemas_are_counted_and_listed_as_by_brute_force(seed):
    for part in range(3):
        task = wide_schemas(3 * seed + part)
        census = census_of(as_problem(*task), Budget())
        assert census.is_exact
        assert census.actions == count_by_brute_force(*task)
        program, counts = listed(as_problem(*task))
        assert census.actions == {rule.action.name: counts[rule] for rule in program.actions}


@pytest.mark.parametrize("make", [any_problem, numeric_problem])
@given(seeds)
def test_the_count_is_of_what_grounding_lists(make, seed):
    problem = make(seed)
    program, counts = listed(problem)
    census = census_of(problem, Budget())
    assert census.instances == sum(counts.values()) <= bound_from_types(program)
    assert census.actions == {rule.action.name: counts[rule] for rule in program.actions}


def ground_with_early_count(problem, most, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fixpoint, "TRIED_BEFORE_COUNTING", 1 + seed % 7)
        return ground(problem, Budget(), most)


@given(seeds)
def test_only_a_task_past_the_limit_is_refused(seed):
    problem = as_problem(*wide_schemas(seed)) if seed % 2 else any_problem(seed)
    exact = census_of(problem, Budget())
    whole = ground(problem, Budget())
    task = ground_with_early_count(problem, exact.instances, seed)
    assert list(map(task.action, range(task.n_actions))) == list(
        map(whole.action, range(whole.n_actions))
    )
    most = random.Random(seed).randrange(exact.instances)
    with pytest.raises(TooLargeError) as refusal:
        ground_with_early_count(problem, most, seed)
    census = refusal.value.census
    assert most < census.instances <= exact.instances
    assert all(count <= exact.actions[name] for name, count in census.actions.items())


def blocks_with_moves(size):
    blocks = [f"b{n}" for n in range(size)]
    return parse(
        """(define (domain d) (:predicates (on ?x ?y) (clear ?x))
        (:action rest :parameters (?x) :effect (clear ?x))
        (:action move :parameters (?x ?from ?to)
          :precondition (and (on ?x ?from) (clear ?x) (clear ?to)
                             (not (= ?x ?to)) (not (= ?from ?to)))
          :effect (and (on ?x ?to) (clear ?from) (not (on ?x ?from)) (not (clear ?to)))))""",
        f"""(define (problem p) (:domain d) (:objects {" ".join(blocks)})
        (:init {" ".join(f"(on b{n} b{(n + 1) % size})" for n in range(size))})
        (:goal (on b0 b2)))""",
    )


def test_counting_takes_less_work_than_there_are_instances():
    budget = Budget()
    census = census_of(blocks_with_moves(400), budget)
    assert census.actions == {"rest": 400, "move": 400 * 399 * 398}
    assert budget.work < census.instances / 4


def test_a_refusal_takes_less_work_than_the_limit_has_instances():
    budget = Budget()
    with pytest.raises(TooLargeError, match=r"domain:3:\d+: action move has at least 3\d,\d{3},"):
        ground(blocks_with_moves(400), budget, 31_000_000)
    assert budget.work < 2 * 31_000_000  # listing one instance takes 30


def test_a_dead_end_is_not_retried_for_choices_that_do_not_bear_on_it():
    leaves = [f"?y{n}" for n in range(8)]
    distinct = " ".join(f"(not (= {a} {b}))" for a, b in combinations(leaves, 2))
    problem = parse(
        f"""(define (domain d) (:predicates (leaf ?x ?y) (edge ?x ?y) (done))
        (:action a :parameters (?x {" ".join(leaves)} ?z) :effect (done)
          :precondition (and {" ".join(f"(leaf ?x {y})" for y in leaves)} (edge ?x ?z)
            (not (leaf ?z ?x)) {distinct})))""",
        f"""(define (problem p) (:domain d) (:objects {" ".join(f"o{n}" for n in range(30))})
        (:init {" ".join(f"(leaf o0 o{n})" for n in range(1, 11))} (leaf o0 o0)
          {" ".join(f"(edge o0 o{n}) (leaf o{n} o0)" for n in range(1, 30))}) (:goal (done)))""",
    )
    counting, listing = Budget(), Budget()
    assert census_of(problem, counting).actions == {"a": 0}
    assert ground(problem, listing).n_actions == 0
    assert (
        max(counting.work, listing.work) < 200_000
    )  # the leaves alone combine in millions of ways


def test_a_count_that_is_cut_short_is_a_lower_bound():
    budget = Budget()
    census = census_of(blocks_with_moves(400), budget, work=1_000_000)
    assert not census.is_exact
    assert 0 < census.actions["move"] < 400 * 399 * 398
    assert 1_000_000 < budget.work < 1_100_000


def test_the_limit_on_a_callers_work_still_strikes():
    with pytest.raises(WorkLimitError):
        census_of(blocks_with_moves(400), Budget().branch(100_000), work=10**9)


def test_a_refusal_can_be_sent_to_another_process():
    with pytest.raises(TooLargeError) as refusal:
        ground(blocks_with_moves(10), Budget(), 100)
    assert pickle.loads(pickle.dumps(refusal.value)).diagnostics == refusal.value.diagnostics
