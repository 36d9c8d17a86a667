"""A search in a new Python process. Its errand goes in by stdin, and results come out by stdout."""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from threading import Event, Thread
from time import monotonic
from typing import Any, NamedTuple

from goalward.api.runs.limits import run_within
from goalward.api.runs.run import Run
from goalward.api.searching import ENDINGS, heed, search_task
from goalward.api.task_contents import TaskContents
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.report.result import Result
from goalward.search.options import SearchOptions
from goalward.support.system.cores import WorkerLostError

SECONDS_BETWEEN_SIGNS = 0.05  # of life. At each, the caller looks at its `stop`


class Errand(NamedTuple):
    problem: Problem
    diagnostics: list[Diagnostic]
    is_grounded: bool  # a task that is, is searched on the ground however large
    options: SearchOptions
    started: float  # on the monotonic clock, which all processes share
    deadline: float
    memory_limit: float | None


def solve_in_own_process(
    errand: Errand,
    begun: Run,
    n_told: int,
    on_plan: Callable[[Result], object] | None,
    stop: Event | None,
) -> Result:
    """`begun` is the same search as far as it came here, where `on_plan` heard of some plans."""
    best, n_found = begun.result(), 0
    results = _results(errand, stop)
    try:
        for is_final, result in results:
            result = result._replace(seconds=result.seconds._replace(parse=best.seconds.parse))
            n_found += not is_final
            if is_final and n_found >= n_told and (result.plan is not None or best.plan is None):
                return result
            if not is_final and n_found > n_told:
                best = result
                if on_plan:
                    on_plan(result)
        cause = "the search ended early"
    except WorkerLostError as error:
        cause = str(error)
    finally:
        results.close()
    note = Diagnostic("note", f"{cause}; this is the best plan found")
    said = Diagnostic("error", f"{cause} while searching") if best.plan is None else note
    return best._replace(diagnostics=[*best.diagnostics, said])


def _results(errand: Errand, stop: Event | None) -> Generator[tuple[bool, Result], None, None]:
    """Those with a better plan, and then the final one."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,  # Ctrl-C is the caller's business
    ) as process:
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps(errand))
            process.stdin.flush()
        except BrokenPipeError:
            raise WorkerLostError(process.wait()) from None
        is_final = False
        while not is_final:
            try:
                message = pickle.load(process.stdout)
            except (EOFError, pickle.UnpicklingError):
                raise WorkerLostError(process.wait()) from None
            if isinstance(message, Exception):
                raise message
            if message:
                is_final, _ = message
                yield message
            if stop and stop.is_set():
                process.stdin.close()


def _send(message: Any) -> None:
    sys.stdout.buffer.write(pickle.dumps(message))
    sys.stdout.buffer.flush()


def _run_errand(errand: Errand) -> Result:
    """It stops when stdin ends: because the caller says so, or is gone."""
    run = run_within(max(errand.deadline - monotonic(), 1e-9), errand.memory_limit)
    run.started, run.diagnostics = errand.started, errand.diagnostics
    stop, next_sign = Event(), 0.0

    def wait_for_the_end() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    def give_sign() -> None:
        nonlocal next_sign
        if monotonic() >= next_sign:
            next_sign = monotonic() + SECONDS_BETWEEN_SIGNS
            _send(None)

    Thread(target=wait_for_the_end, daemon=True).start()  # it holds no lock, so a fork is safe
    run.listeners += [give_sign, lambda: heed(stop)]
    task = TaskContents(errand.problem, ())
    try:
        if errand.is_grounded:
            task._grounded(run)
        search_task(run, task, errand.options, lambda: _send((False, run.result())), None)
    except ENDINGS as error:
        run.end_early(error)
    return run.result()


def _serve() -> None:
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError, EOFError):  # the caller is gone
        try:
            _send((True, _run_errand(pickle.load(sys.stdin.buffer))))
        except Exception as error:
            _send(error)
    os._exit(0)  # and not wait for its memory to be freed bit by bit


if __name__ == "__main__":
    _serve()
