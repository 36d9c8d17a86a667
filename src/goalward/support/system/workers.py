"""Forked copies of this process, which answer requests under its limits and never outlive it.

`multiprocessing` does not suit: it takes long to import, and its own workers may start none.
"""

import gc
import os
import pickle
import select
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple, NoReturn

from goalward.support.budget import Budget
from goalward.support.system.cores import WorkerLostError
from goalward.support.system.ledger import Ledger
from goalward.support.system.memory import WITH_WORKERS, used_bytes

SECONDS_BETWEEN_TIDINGS = 0.05
SECONDS_BETWEEN_LOOKS = 0.01  # at the limits, while waiting for workers
SECONDS_BETWEEN_IDLE_LOOKS = 0.1  # at whether the parent still lives, while waiting for it
SIZE_BYTES = 8


class Channel(NamedTuple):
    """Two pipes, which carry pickles. Nothing is buffered, so that one can wait on them."""

    incoming: int
    outgoing: int

    def send(self, value: object) -> None:
        data = pickle.dumps(value)
        os.write(self.outgoing, len(data).to_bytes(SIZE_BYTES))  # a pipe takes so few bytes whole
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(self.outgoing, rest) :]

    def receive(self) -> Any:
        return pickle.loads(self._read(int.from_bytes(self._read(SIZE_BYTES))))

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)

    def _read(self, size: int) -> bytearray:
        rest = memoryview(data := bytearray(size))
        while rest:
            if not (n_read := os.readv(self.incoming, [rest])):
                raise EOFError
            rest = rest[n_read:]
        return data


class Worker(NamedTuple):
    pid: int
    channel: Channel
    line: int  # in the ledger


class Message(NamedTuple):
    value: Any
    is_answer: bool  # or else tidings of the work so far


class Crew:
    """The workers of one run. Until it is closed, their memory counts as this thread's."""

    def __init__(self, budget: Budget, most_workers: int) -> None:
        self._budget, self._pid = budget.root(), os.getpid()
        self._ledger, self._n_hired = Ledger(1 + most_workers), 0
        self._workers: set[Worker] = set()
        self._unburied: set[int] = set()
        self._token = WITH_WORKERS.set(self._ledger.total_bytes)

    def hire(self, answer: Callable[[Any], object], tidings: Callable[[], object]) -> Worker:
        """Both functions run in the worker. Raises OSError if the system gives no process."""
        (from_parent, to_worker), (from_worker, to_parent) = os.pipe(), os.pipe()
        ours, its = Channel(from_worker, to_worker), Channel(from_parent, to_parent)
        line = self._n_hired + 1
        # A signal must not strike until the worker is on the list, and has its own handlers.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            if (pid := os.fork()) == 0:
                # A write to a dead parent must fail, so no worker may hold a parent's end.
                for channel in (ours, *(worker.channel for worker in self._workers)):
                    channel.close()
                self._serve(its, line, blocked, answer, tidings)
            self._workers.add(worker := Worker(pid, ours, line))
            self._unburied.add(pid)
            self._n_hired += 1
            return worker
        except OSError:
            ours.close()
            raise
        finally:
            its.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def ask(self, worker: Worker, request: object) -> None:
        try:
            worker.channel.send(request)
        except BrokenPipeError:
            raise self._loss(worker) from None

    def messages(self, wait: bool) -> Iterator[tuple[Worker, Message]]:
        """Those that have come. An exception that ended a worker is raised here."""
        self._budget.poll()
        self._ledger.check_outside_limits()
        workers = {worker.channel.incoming: worker for worker in self._workers}
        for pipe in _readable(list(workers), SECONDS_BETWEEN_LOOKS * wait):
            try:
                message = workers[pipe].channel.receive()
            except EOFError:
                raise self._loss(workers[pipe]) from None
            if isinstance(message, BaseException):
                raise message
            yield workers[pipe], message

    def dismiss(self, worker: Worker) -> None:
        with suppress(ProcessLookupError):
            os.kill(worker.pid, signal.SIGKILL)
        self._workers.remove(worker)
        worker.channel.close()
        self._ledger.strike_out(worker.line)

    def close(self) -> None:
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            for worker in list(self._workers):
                self.dismiss(worker)
            while self._unburied:
                self._bury(next(iter(self._unburied)))
            WITH_WORKERS.reset(self._token)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def _loss(self, worker: Worker) -> WorkerLostError:
        self.dismiss(worker)
        return WorkerLostError(self._bury(worker.pid))

    def _bury(self, pid: int) -> int:
        self._unburied.remove(pid)
        try:
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        except ChildProcessError:  # a caller that ignores SIGCHLD has the system do this
            return 1

    def _serve(
        self,
        channel: Channel,
        line: int,
        blocked: set[int | signal.Signals],
        answer: Callable[[Any], object],
        tidings: Callable[[], object],
    ) -> NoReturn:
        """The worker's whole life. It must not return into the parent's code."""
        next_tidings = 0.0

        def look_up() -> None:
            nonlocal next_tidings
            self._heed_parent()
            if monotonic() >= next_tidings:
                next_tidings = monotonic() + SECONDS_BETWEEN_TIDINGS
                channel.send(Message(tidings(), is_answer=False))

        try:
            gc.freeze()  # or the collector would copy every page, and finalise the parent's objects
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and decides
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
            self._ledger.take_line(line)
            self._budget.on_progress = look_up
            while True:
                while not _readable([channel.incoming], SECONDS_BETWEEN_IDLE_LOOKS):
                    self._heed_parent()
                reply = answer(channel.receive())
                used_bytes()  # enters them in the ledger
                channel.send(Message(reply, is_answer=True))
        except Exception as error:
            from traceback import format_exc

            error.add_note(format_exc())
            channel.send(error)
        finally:
            os._exit(1)

    def _heed_parent(self) -> None:
        if os.getppid() != self._pid:
            os._exit(1)


def _readable(pipes: list[int], seconds: float) -> list[int]:
    poll = select.poll()
    for pipe in pipes:
        poll.register(pipe, select.POLLIN)
    return [pipe for pipe, _ in poll.poll(1000 * seconds)]
