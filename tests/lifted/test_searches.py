"""The lifted searches, against the validator and the ground search."""

from itertools import islice, pairwise

import pytest
from hypothesis import given
from oracle import Semantics
from random_tasks import any_problem, moving_text, parse, seeds
from solving import grounded, search

from goalward.frontend.model import Not
from goalward.lifted.goal_order import later_goals
from goalward.lifted.matcher import Matcher
from goalward.lifted.planner import lifted_plans
from goalward.lifted.regression import Regression
from goalward.lifted.shortening import without_needless_steps
from goalward.lifted.state import State
from goalward.lifted.task import lifted_task
from goalward.search.engine import Counts
from goalward.search.options import SearchOptions
from goalward.support.budget import Budget
from goalward.validation.validator import validate_steps

AGENDA, WIDTH = "lifted-agenda", "lifted-width"


def lift(problem):
    return lifted_task(problem, lambda: None)


def plans(task, member, work=10**9):
    options = SearchOptions(without=frozenset({AGENDA, WIDTH} - {member}))
    return lifted_plans(task, options, Budget().branch(work), Counts())


def lines(task, steps):
    return [str(task.call(step)) for step in steps]


def task_of(predicates, actions, objects, init, goal):
    return lift(
        parse(
            f"(define (domain d) (:predicates {predicates}) {actions})",
            f"(define (problem p) (:domain d) (:objects {objects}) (:init {init}) (:goal {goal}))",
        )
    )


def names(prefix, count):
    return [f"{prefix}{number}" for number in range(count)]


@pytest.mark.parametrize("member", [AGENDA, WIDTH])
@given(seeds)
def test_plans_are_valid_before_and_after_they_are_shortened(member, seed):
    problem = any_problem(seed)
    if task := lift(problem):
        for steps in islice(plans(task, member), 3):
            shorter = without_needless_steps(task, steps, Budget())
            assert len(shorter) <= len(steps)
            for each in steps, shorter:
                assert validate_steps(problem, [task.call(step) for step in each]).valid


@given(seeds)
def test_skipping_alike_steps_loses_no_plan(seed):
    for problem in any_problem(seed), parse(*moving_text(seed)):
        if task := lift(problem):
            has_plan = next(plans(task, WIDTH), None) is not None
            assert has_plan == (search(grounded(problem), search="bfs")[0].plan is not None)


def relaxed_atoms(problem):
    """The false atoms that the actions, none of them conditional, can make true."""
    semantics = Semantics(problem)
    true, deleted = set(semantics.initial), set()

    def can_hold(literal, binding):
        atom = literal.part if isinstance(literal, Not) else literal
        if atom.predicate == "=":
            return semantics.holds(literal, true, {}, binding)
        text = semantics.atom(atom, binding)
        return text in true if atom is literal else text in deleted or text not in semantics.initial

    size = -1
    while size < (size := len(true) + len(deleted)):
        for action in problem.domain.actions:
            for binding in semantics.bindings(action.parameters, {}):
                if all(can_hold(part, binding) for part in action.precondition.parts):
                    for effect in action.effects:
                        true |= {semantics.atom(atom, binding) for atom in effect.adds}
                        deleted |= {semantics.atom(atom, binding) for atom in effect.deletes}
    return true - semantics.initial


@given(seeds)
def test_regression_reaches_exactly_what_the_relaxation_does(seed):
    domain, text = next(t for n in range(99) if "when" not in (t := moving_text(seed + n))[0])
    problem = parse(domain, text)
    reachable, initial = relaxed_atoms(problem), Semantics(problem).initial
    for goal in {"(at t0 p0)", "(at t1 p2)", "(lit p2)", "(tag t1)", "(flag)"} - initial:
        task = lift(parse(domain, f"{text[: text.index('(:goal')]} (:goal {goal}))"))
        regression = Regression(Matcher(State(task, Budget())))
        regression.start(task.goals)
        assert regression.run(2**62)
        assert (regression.reached == 0) == (goal in reachable)


def test_steps_that_differ_in_interchangeable_objects_count_as_one():
    things = names("t", 30)
    task = task_of(
        "(free ?t) (red ?t) (tied ?a ?b)",
        """(:action tie :parameters (?a ?b ?witness)
             :precondition (and (free ?a) (free ?b) (red ?witness))
             :effect (and (tied ?a ?b) (not (free ?a))))""",
        " ".join(things),
        " ".join([*(f"(free {t})" for t in things), *(f"(red {t})" for t in things[:9])]),
        "(exists (?a) (tied ?a ?a))",
    )
    matcher = Matcher(State(task, Budget()))
    matcher.find_applicable(10**6)
    assert len(matcher.steps) == 6  # red or not for each end, and each colour tied to itself


def test_a_walk_does_not_fill_a_grid_of_many_dimensions():
    axes, points = range(6), names("p", 30)
    at = " ".join(f"?x{axis}" for axis in axes)
    moves = " ".join(
        f"""(:action along{axis} :parameters ({at} ?to)
              :precondition (and (at {at}) (next ?x{axis} ?to))
              :effect (and (not (at {at})) (at {at.replace(f"?x{axis}", "?to")})))"""
        for axis in axes
    )
    links = " ".join(f"(next {a} {b}) (next {b} {a})" for a, b in pairwise(points))
    task = task_of(
        f"(at {at}) (next ?a ?b)",
        moves,
        " ".join(points),
        f"(at p0 p0 p0 p0 p0 p0) {links}",
        "(at p20 p15 p25 p10 p20 p10)",
    )
    assert len(next(plans(task, AGENDA, work=10**8))) == 100


HIRING = """(:action use-any :parameters (?tool ?job)
              :precondition (and (unused ?tool) (fits ?tool ?job))
              :effect (and (done ?job) (not (unused ?tool))))"""


@pytest.mark.parametrize("tools", ["a b", "b a"])
@pytest.mark.parametrize("goal", ["(done easy) (done hard)", "(done hard) (done easy)"])
def test_a_goal_that_was_cut_off_goes_first_in_the_next_attempt(tools, goal):
    fits = " ".join(f"(fits {tool} easy) (unused {tool})" for tool in tools.split())
    task = task_of(
        "(unused ?t) (fits ?t ?j) (done ?j)",
        HIRING,
        "a b easy hard",
        f"{fits} (fits a hard)",
        f"(and {goal})",
    )
    found = lines(task, next(plans(task, AGENDA)))
    assert sorted(found) == ["(use-any a hard)", "(use-any b easy)"]


def test_the_goals_that_are_like_it_go_first_too():
    """One at a time, they would take more attempts than there are."""
    tools, easy, hard = names("t", 100), names("e", 50), names("h", 50)
    init = [f"(unused {tool})" for tool in tools] + [f"(tricky {job})" for job in hard]
    init += [f"(fits {tool} {job})" for tool in tools for job in easy]
    init += [f"(fits {tool} {job})" for tool in tools[:50] for job in hard]
    task = task_of(
        "(unused ?t) (fits ?t ?j) (done ?j) (tricky ?j)",
        HIRING,
        " ".join(tools + easy + hard),
        " ".join(init),
        f"(and {' '.join(f'(done {job})' for job in easy + hard)})",
    )
    found = lines(task, next(plans(task, AGENDA)))
    assert [step.split()[2][0] for step in found] == ["h"] * 50 + ["e"] * 50


def test_a_universal_goal_is_worked_off_one_counterexample_at_a_time():
    lamps = names("l", 300)
    task = task_of(
        "(lit ?l) (broken ?l) (plugged ?l)",
        """(:action plug :parameters (?l) :effect (plugged ?l))
           (:action light :parameters (?l) :precondition (plugged ?l) :effect (lit ?l))""",
        " ".join(lamps),
        "(broken l7)",
        "(forall (?l) (or (broken ?l) (lit ?l)))",
    )
    assert len(next(plans(task, AGENDA))) == 2 * 299


def test_a_goal_waits_for_one_whose_needs_it_would_use_up():
    task = task_of(
        "(open ?box) (sealed ?box) (full ?box)",
        """(:action fill :parameters (?box) :precondition (open ?box) :effect (full ?box))
           (:action seal :parameters (?box) :effect (and (sealed ?box) (not (open ?box))))""",
        "a b",
        "(open a) (open b)",
        "(and (sealed a) (sealed b) (full b))",
    )
    assert later_goals(task, lambda: None) == [set(), set(), {1}]


def test_a_goal_waits_for_one_on_whose_way_it_is_undone():
    task = task_of(
        "(tidy ?room) (primed ?room) (painted ?room)",
        """(:action prime :parameters (?r) :effect (and (primed ?r) (not (tidy ?r))))
           (:action paint :parameters (?r) :precondition (primed ?r) :effect (painted ?r))
           (:action sweep :parameters (?r) :effect (tidy ?r))""",
        "a b",
        "",
        "(and (tidy a) (tidy b) (painted b))",
    )
    assert later_goals(task, lambda: None) == [set(), set(), {1}]


def test_a_detour_is_cut_from_a_plan():
    task = task_of(
        "(at ?p)",
        """(:action go :parameters (?a ?b) :precondition (at ?a)
             :effect (and (at ?b) (not (at ?a))))""",
        "a b c",
        "(at a)",
        "(at c)",
    )
    there_and_back = [[0, 0, 1], [0, 1, 0], [0, 0, 2]]
    assert lines(task, without_needless_steps(task, there_and_back, Budget())) == ["(go a c)"]
