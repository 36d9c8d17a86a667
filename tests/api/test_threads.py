"""A search that another thread would hold up moves to a process of its own."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from command_support import LAMPS, lamps_problem

import goalward
from goalward.api import threads
from goalward.examples.blocks import BlocksTask


@pytest.fixture
def processes(monkeypatch):
    """Those that were started, while another thread is searching."""
    started, stop, searching = [], Event(), Event()

    class Noted(subprocess.Popen):
        def __enter__(self):
            started.append(self)
            return self

    def wait(state):
        searching.set()
        stop.wait()
        return 0

    monkeypatch.setattr(subprocess, "Popen", Noted)
    monkeypatch.setattr(threads, "SECONDS_HERE", 0)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(goalward.solve, LAMPS, lamps_problem(), heuristic=wait, stop=stop)
        searching.wait()
        yield started
        stop.set()
    assert all(process.returncode is not None for process in started)


def blocks(count):
    return BlocksTask(count, "arm", "random", 1).files().values()


def lasting(result):
    return result._replace(seconds=None, peak_memory_mb=None)


def test_it_gives_the_same_result_there(processes, monkeypatch):
    there = goalward.solve(*blocks(8), search="bfs")
    assert len(processes) == 1
    monkeypatch.setattr(threads, "SECONDS_HERE", 60)
    assert lasting(goalward.solve(*blocks(8), search="bfs")) == lasting(there)
    assert len(processes) == 1
    assert there.cost


def test_it_obeys_the_limits(processes):
    task = goalward.load(LAMPS, lamps_problem())
    assert task.solve(search="bfs", time_limit=0.3).status == "timeout"
    assert task.solve(search="bfs", memory_limit=20).status == "out_of_memory"
    assert len(processes) == 2


def test_each_better_plan_is_heard_once_and_stop_keeps_the_best(processes, monkeypatch):
    monkeypatch.setattr(threads, "SECONDS_HERE", 0.03)
    costs, stop = [], Event()

    def hear(result):
        costs.append(result.cost)
        if processes:
            stop.set()

    result = goalward.solve(*blocks(25), anytime=True, on_plan=hear, stop=stop, time_limit=3)
    assert processes
    assert costs == sorted(set(costs), reverse=True)
    assert result.cost == costs[-1]


def test_a_killed_process_is_reported(processes):
    class Killing(Event):
        def is_set(self):
            for process in processes:
                process.kill()
            return False

    result = goalward.solve(LAMPS, lamps_problem(), search="bfs", stop=Killing(), time_limit=60)
    assert result.status == "incomplete"
    assert result.diagnostics[-1].message == "a worker process was killed while searching"


def test_an_error_there_is_raised_here(processes):
    with pytest.raises(goalward.UnsupportedError, match="ground instances"):
        goalward.solve(*BlocksTask(400, "move").files().values(), optimal=True)
    assert processes
