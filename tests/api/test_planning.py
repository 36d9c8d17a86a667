import gc
import math
import random
import re
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from command_support import ARM, DOMAINS, LAMPS, SUSSMAN, lamps_problem, plan_json
from hypothesis import given
from oracle import Oracle
from platforms import posix_module
from random_tasks import adl_text, moving_text, parse, seeds, strips_text

import goalward


def texts(seed):
    return [strips_text, moving_text, adl_text, adl_text][seed % 4](seed)


def test_the_result_has_the_fields_of_the_json(capfd):
    result = goalward.solve(ARM, SUSSMAN, optimal=True)
    assert capfd.readouterr() == ("", "")
    report = plan_json(ARM, SUSSMAN, "--optimal")[1]
    assert list(result._fields[: len(report)]) == list(report)
    assert result.steps and set(result._replace(steps=None)[len(report) :]) == {None}
    for name in report.keys() - {"seconds", "peak_memory_mb"}:
        assert getattr(result, name) == report[name]


def test_paths_text_and_pddl_objects_agree():
    import pddl

    for given_as in (
        (str(SUSSMAN),),
        (ARM.read_text(), SUSSMAN),
        (pddl.parse_domain(ARM), pddl.parse_problem(SUSSMAN)),
    ):
        assert goalward.solve(*given_as, optimal=True).cost == 6


def test_mistakes_raise():
    with pytest.raises(goalward.InputError, match=r"<problem>:\d+:\d+: .*'clear'"):
        goalward.solve(ARM, SUSSMAN.read_text().replace("(clear", "(claer"))
    with pytest.raises(goalward.InputError, match="no such file"):
        goalward.load(ARM, "missing.pddl")
    with pytest.raises(goalward.OptionError, match="astar"):
        goalward.solve(SUSSMAN, search="a-star")
    with pytest.raises(TypeError, match="time_limit"):
        goalward.solve(SUSSMAN, timeout=3)
    task = goalward.load(SUSSMAN)
    with pytest.raises(goalward.InputError, match=r"<goal>:1:7: .*'z'"):
        task.replace(goal="(on a z)")
    with pytest.raises(goalward.InputError, match="<init>:2:2: "):
        task.replace(init=["(clear a)", "(claer b)"])


def test_validate_takes_steps_text_or_a_path(tmp_path):
    steps = goalward.solve(SUSSMAN).plan
    (tmp_path / "plan").write_text("\n".join(steps))
    for given_as in (steps, " ".join(steps), tmp_path / "plan", str(tmp_path / "plan")):
        assert goalward.validate(ARM, SUSSMAN, given_as).valid
    assert goalward.validate(ARM, SUSSMAN, steps[1:]).failed_step == 1


@given(seeds)
def test_stepping_matches_the_oracle(seed):
    oracle = Oracle(parse(*texts(seed)))
    states = [goalward.load(*texts(seed)).initial_state]
    assert states[0].facts == oracle.initial
    for state in states:
        facts, arcs = state.facts, oracle.arcs[state.facts]
        assert state.is_goal == (facts in oracle.goals)
        assert facts | state.derived == oracle.with_derived(facts)
        assert all(fact in state for fact in oracle.with_derived(facts))
        listed = state.successors()
        for action, cost, successor in listed:
            assert (cost, successor.facts) == arcs[action]
            if successor not in states and len(states) < 12:
                states.append(successor)
        for action in arcs.keys() - {step.action for step in listed}:
            assert state.apply(action).facts == arcs[action][1] == facts


def test_a_wrong_step_or_fact_is_explained():
    state = goalward.load(SUSSMAN).initial_state
    assert "(HOLDING  c)" in state.apply("(Unstack C A)")
    assert "(on a a)" not in state
    with pytest.raises(goalward.StepError, match=r"\(clear a\) is false"):
        state.apply("(pick-up a)")
    with pytest.raises(ValueError, match="did you mean 'clear'"):
        assert "(claer a)" in state


@given(seeds, seeds)
def test_another_start_and_goal_give_what_a_fresh_solve_does(seed, choice):
    domain, problem = texts(seed)
    task = goalward.load(domain, problem)
    task.solve()
    rng, state = random.Random(choice), task.initial_state
    for _ in range(3):
        state = rng.choice([state, *(step.state for step in state.successors())])
    init = [fact for fact in state if rng.random() < 0.9]  # static facts may go too
    goal = [fact for fact in task.initial_state if rng.random() < 0.5]
    written = f"(:init {' '.join(init)})\n(:goal (and {' '.join(goal)})) (:metric"
    problem = re.sub(r"(?s)\(:init.*\(:metric", written, problem)
    again = task.replace(init=init, goal=goal).solve(optimal=True)
    fresh = goalward.solve(domain, problem, optimal=True)
    assert (again.status, again.plan, again.facts) == (fresh.status, fresh.plan, fresh.facts)
    assert (again.cost if again.solved else math.inf) == Oracle(parse(domain, problem)).cost


def test_replanning_from_a_state_keeps_the_costs():
    task = goalward.load(DOMAINS / "delivery" / "town.pddl")
    whole = task.solve(optimal=True)
    first = next(s for s in task.initial_state.successors() if s.action == whole.plan[0])
    assert task.replace(init=first.state).solve(optimal=True).cost == whole.cost - first.cost
    assert task.solve(optimal=True).plan == whole.plan


@given(seeds)
def test_a_function_sees_whole_states_and_the_perfect_one_is_optimal(seed):
    oracle = Oracle(parse(*texts(seed)))
    result = goalward.solve(
        *texts(seed), heuristic=lambda s: oracle.distance[s.facts], admissible=True, optimal=True
    )
    assert result.initial_h == oracle.cost
    if oracle.cost == math.inf:
        assert result.status == "unsolvable"
    else:
        assert result.optimal
        assert oracle.replay(result.plan) == result.cost == oracle.cost


def test_estimates_below_one_still_guide():
    task = goalward.load(SUSSMAN)
    distance = Oracle(task._problem).distance
    result = task.solve(heuristic=lambda state: distance[state.facts] / 1000)
    assert result.expanded <= len(result.plan) + 1
    assert result.initial_h == Fraction(result.cost, 1000)


def test_a_function_proves_nothing_unless_promised_admissible():
    task = goalward.load(SUSSMAN)
    assert not task.solve(search="astar", heuristic=lambda state: 0).optimal
    assert task.solve(heuristic=lambda state: math.inf).status == "incomplete"
    with pytest.raises(goalward.OptionError, match="not known to be admissible"):
        task.solve(optimal=True, heuristic=lambda state: 0)
    for wrong in (-1, math.nan, None):
        with pytest.raises(ValueError, match="expected 0 or more"):
            task.solve(heuristic=lambda state: wrong)  # noqa: B023
    with pytest.raises(ZeroDivisionError):
        task.solve(heuristic=lambda state: 1 / 0)


def test_limits_and_stop_end_a_search_and_change_nothing_in_the_process():
    resource = posix_module("resource")

    def settings():
        handlers = [signal.getsignal(number) for number in signal.valid_signals()]
        limits = [resource.getrlimit(kind) for kind in (resource.RLIMIT_AS, resource.RLIMIT_CPU)]
        return handlers, limits, gc.isenabled(), sys.getrecursionlimit()

    before, stop = settings(), threading.Event()
    task = goalward.load(LAMPS, lamps_problem())
    assert task.solve(time_limit=0.05).status == "timeout"
    assert task.solve(search="bfs", memory_limit=5).status == "out_of_memory"
    threading.Timer(0.05, stop.set).start()
    assert task.solve(search="bfs", stop=stop, time_limit=60).status == "incomplete"
    assert settings() == before


def test_ctrl_c_reaches_the_caller():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        goalward.solve(LAMPS, lamps_problem(), search="bfs", time_limit=60)
    signal.signal(signal.SIGINT, before)


def test_threads_share_a_task_and_get_what_one_would():
    task = goalward.load(LAMPS, lamps_problem(14))

    def work(search):
        return task.solve(search=search).generated, task.initial_state.successors()[0].state.facts

    searches = ["bfs", "ucs", "greedy"] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, searches)) == [work(name) for name in searches[:3]] * 3


@pytest.mark.parametrize("page", ["api.md", "learning.md", "export.md"])
def test_the_manual_runs(monkeypatch, tmp_path, page):
    if page == "learning.md":
        pytest.importorskip("numpy")
    shutil.copytree(DOMAINS, tmp_path / "domains")
    monkeypatch.chdir(tmp_path)
    manual = (DOMAINS.parent / "docs" / page).read_text()
    examples = re.findall(r"(?s)```python\n(.*?)```", manual)
    assert examples
    exec("\n".join(examples), {})
