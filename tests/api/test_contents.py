import copy
import multiprocessing
import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from operator import methodcaller

import pytest
from command_support import ARM, DOMAINS, SUSSMAN
from hypothesis import given, settings
from random_tasks import any_text, moving_text, numeric_text, seeds

import goalward

WAREHOUSE = DOMAINS / "warehouse" / "two-trips.pddl"
TIMED = (
    """(define (domain d) (:types shop) (:predicates (open ?s - shop) (seen ?s - shop))
    (:functions (stock ?s - shop))
    (:durative-action visit :parameters (?s - shop) :duration (= ?duration 2)
      :condition (over all (open ?s)) :effect (at end (seen ?s))))""",
    """(define (problem p) (:domain d) (:objects a b - shop)
    (:init (at 1 (open a)) (at 2 (open b)) (at 9.5 (not (open a))) (at 3 (= (stock b) 4)))
    (:goal (seen a)))""",
)


def test_a_task_shows_its_parts():
    task = goalward.load(SUSSMAN)
    assert list(task.objects) == ["a", "b", "c"]
    assert task.goal == ("(on a b)", "(on b c)")
    assert set(task.init) == task.initial_state.facts
    assert task.facts == tuple(sorted(task.facts)) and "(holding a)" in task.facts
    assert task.actions == tuple(sorted(task.actions)) and len(task.actions) == task.solve().actions
    action = task.action("(PICK-UP b)")
    assert action == task.action(task.actions.index("(pick-up b)"))
    assert (action.cost, action.adds) == (1, ["(holding b)"])
    assert task.action(-1).action == task.actions[-1]
    with pytest.raises(ValueError, match="none of"):
        task.action("(pick-up z)")
    assert task.action(task.solve().steps[0]).action == "(unstack c a)"
    task.objects.clear()
    assert task.objects
    assert "(battery r1)" in goalward.load(WAREHOUSE).variables and not task.variables


def test_the_numbers_do_not_depend_on_the_order_of_the_file():
    domain, problem = moving_text(5)
    init = re.search(r"\(:init (.*)\)\n", problem)[1]
    backwards = problem.replace(init, " ".join(re.findall(r"\(.*?\)", init)[::-1]))
    backwards = backwards.replace("p0 p1 p2 - place", "p2 p0 p1 - place")
    first, second = goalward.load(domain, problem), goalward.load(domain, backwards)
    assert first != second and first.actions
    assert (first.facts, first.actions) == (second.facts, second.actions)


@settings(max_examples=settings().max_examples // 2)
@given(seeds)
def test_replace_takes_back_what_a_task_shows(seed):
    task = goalward.load(*[any_text, numeric_text][seed % 3 == 0](seed))
    again = task.replace(objects=task.objects, init=task.init, goal=task.goal)
    for part in ("objects", "init", "goal", "facts", "variables", "actions"):
        assert getattr(again, part) == getattr(task, part)


@given(seeds)
def test_other_objects_give_what_editing_the_file_does(seed):
    domain, problem = moving_text(seed)
    task = goalward.load(domain, problem)
    objects = {name: kind for name, kind in task.objects.items() if name != "t1"} | {"p3": "place"}
    goal = [part for part in task.goal if "t1" not in part]
    edited = re.sub(r"\(at t1 p\d\)| t1", "", problem).replace("- place", "p3 - place")
    changed, fresh = task.replace(objects=objects, goal=goal), goalward.load(domain, edited)
    assert (changed.objects, changed.init) == (fresh.objects, fresh.init)
    assert changed.actions == fresh.actions
    assert changed.solve(optimal=True).cost == fresh.solve(optimal=True).cost


def test_replanning_with_a_new_object_from_a_later_state():
    task = goalward.load(WAREHOUSE)
    state = task.initial_state.apply("(move r1 dock shelf)")
    kind = task.objects["bolts"]
    for objects in ({**task.objects, "pins": kind}, [*task.objects, f"pins - {kind}"]):
        more = task.replace(objects=objects, init=state)
        assert more.objects["pins"] == kind and more.initial_state.facts == state.facts
    fewer = task.replace(objects=task.objects.keys() - {"bolts"}, init=state, goal="(and)")
    assert not [entry for entry in fewer.init if "bolts" in entry]
    assert fewer.initial_state.values["(battery r1)"] == state.values["(battery r1)"]


def test_objects_that_do_not_fit_are_refused():
    task = goalward.load(WAREHOUSE)
    for objects, message in [
        (task.objects.keys() - {"bolts"}, "in the goal needs a removed object"),
        ({**task.objects, "pins": "spaceship"}, "unknown type 'spaceship'"),
        ({**task.objects, "a b": "object"}, "not the name of one object"),
        ({**task.objects, "r1": task.objects["dock"]}, "'r1'"),
    ]:
        with pytest.raises(goalward.InputError, match=message):
            task.replace(objects=objects)
    with pytest.raises(TypeError, match="pins"):
        task.replace(objects={**task.objects, "pins": None})
    measured = WAREHOUSE.read_text()
    measured = re.sub(r"\(:metric.*", "(:metric maximize (battery r1)))", measured, flags=re.S)
    task = goalward.load(WAREHOUSE.with_name("domain.pddl"), measured)
    with pytest.raises(goalward.InputError, match="the metric needs r1"):
        task.replace(objects=task.objects.keys() - {"r1"}, goal=[])


def test_a_temporal_task_shows_and_changes_what_needs_no_states():
    task = goalward.load(*TIMED)
    assert task.init[-2:] == ("(at 3 (= (stock b) 4))", "(at 9.5 (not (open a)))")
    assert task.replace(init=task.init).init == task.init
    assert task.replace(init=["(open b)"]).init == ("(open b)",)
    assert task.replace(objects=["a"]).init == ("(at 1 (open a))", "(at 9.5 (not (open a)))")
    assert pickle.loads(pickle.dumps(task)) == task
    for call in (task.audit, task.relax, task.state_space, lambda: task.heuristic("hff")):
        with pytest.raises(goalward.UnsupportedError, match="time"):
            call()
    for part in ("facts", "variables", "actions", "initial_state"):
        with pytest.raises(goalward.UnsupportedError, match="time"):
            getattr(task, part)


def everything(problem):
    task = goalward.load(problem)
    step = task.initial_state.successors()[0]
    result = task.solve(search="astar", trace=True)
    values = [task, step, step.state, result, task.validate(result.plan[1:]), task.audit("hadd")]
    return [*values, task.action(0), step.state.values, task.objects, task.state_space()]


def raised(call, *args, **options):
    with pytest.raises(Exception) as caught:
        call(*args, **options)
    return caught.value


@pytest.mark.parametrize("problem", [SUSSMAN, WAREHOUSE])
def test_values_can_be_pickled_and_copied(problem):
    for value in everything(problem):
        assert pickle.loads(pickle.dumps(value)) == value
        assert copy.deepcopy(value) == value == copy.copy(value)


def test_errors_can_be_pickled():
    task = goalward.load(SUSSMAN)
    for error in (
        raised(goalward.load, ARM, "(define (problem"),
        raised(goalward.load(*TIMED).relax),
        raised(task.solve, search="best"),
        raised(task.initial_state.apply, "(pick-up a)"),
        raised(task.state_space, max_states=2),
    ):
        again = pickle.loads(pickle.dumps(error))
        assert type(again) is getattr(goalward, type(error).__name__)
        assert (str(again), vars(again)) == (str(error), vars(error))


@given(seeds)
def test_a_state_comes_back_whole(seed):
    state = goalward.load(*any_text(seed)).initial_state
    for step in state.successors():
        for later in [step.state, *(each.state for each in step.state.successors()[:3])]:
            again = pickle.loads(pickle.dumps(later))
            assert again == later and hash(again) == hash(later) and again.task is state.task


def test_tasks_and_states_go_to_another_process_and_back():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for problem in (SUSSMAN, WAREHOUSE):
            task = goalward.load(problem)
            state, space = task.initial_state.successors()[-1].state, task.state_space()
            assert (
                pool.submit(task.solve, optimal=True).result().plan == task.solve(optimal=True).plan
            )
            assert pool.submit(state.successors).result() == state.successors()
            assert pool.submit(task.replace, init=state).result() == task.replace(init=state)
            assert pool.submit(task.heuristic("hff"), state).result() == task.heuristic("hff")(
                state
            )
            theirs = pool.submit(methodcaller("state_space"), task).result()
            assert (theirs.states.array(), theirs[1:]) == (space.states.array(), space[1:])
            error = pool.submit(task.replace, goal="(no such)").exception()
            assert error.diagnostics[0].file == "<goal>"


def test_states_of_different_tasks_differ():
    task = goalward.load(SUSSMAN)
    assert task.initial_state == goalward.load(SUSSMAN).initial_state
    assert task.initial_state != task.replace(goal="(on b a)").initial_state
