"""What the commands that ground a task share: their files and limits, and a run to its end."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import wraps
from typing import Any, NoReturn

import click

from goalward.api.options import OptionError
from goalward.api.runs.run import Run
from goalward.cli import exit_codes
from goalward.cli.ending import Answer, conclude
from goalward.cli.heuristic_name import HeuristicName
from goalward.cli.options import (
    FILE,
    json_option,
    memory_limit_option,
    refuse_shared_stdin,
    strict_option,
    time_limit_option,
)
from goalward.cli.signals import Signals, Terminated
from goalward.frontend.diagnostics import InputError
from goalward.frontend.model import Problem
from goalward.frontend.source import find_domain, read_source
from goalward.report.result import Result
from goalward.support.budget import TimeLimitError
from goalward.support.system.cores import WorkerLostError

CommandBody = Callable[..., None]


def heuristic_option(help_text: str) -> Callable[[Any], Any]:
    return click.option("--heuristic", type=HeuristicName(), metavar="NAME", help=help_text)


def with_job(usage: str = "[DOMAIN] PROBLEM") -> Callable[[CommandBody], CommandBody]:
    """Adds the files and the shared options to a command, which receives them as a Job."""
    most = len(usage.split())

    def decorate(body: CommandBody) -> CommandBody:
        @click.argument("files", type=FILE, nargs=-1, metavar=usage)
        @strict_option
        @time_limit_option
        @memory_limit_option
        @json_option
        @wraps(body)
        def command(
            files: tuple[str, ...],
            strict: bool,
            time_limit: float | None,
            memory_limit: float | None,
            as_json: bool,
            **own: Any,
        ) -> None:
            if not files:
                raise click.UsageError("name a problem file")
            if len(files) > most:
                raise click.UsageError(f"expected at most {most} files, but got {len(files)}")
            refuse_shared_stdin(*files[:2])
            started = click.get_current_context().obj  # when the process began, if it is ours
            try:
                body(Job(files, strict, as_json, Run(time_limit, memory_limit, started)), **own)
            except OptionError as error:
                raise click.UsageError(str(error)) from None

        return command

    return decorate


class Job:
    """One command's run on the files that it was given."""

    def __init__(self, files: tuple[str, ...], strict: bool, as_json: bool, run: Run) -> None:
        self.files, self.as_json, self.run = files, as_json, run
        self._strict = strict
        self._failure: BaseException | None = None

    @contextmanager
    def finished(self, work: Callable[[Problem], object]) -> Iterator[Result]:
        """Read the task and work on it. Gives the result, however that ends.

        Signals wait until the block is left, so that a short report is printed whole.
        """
        signals = Signals()
        with signals.caught(self.run.deadline):
            with _progress(self.run):
                try:
                    try:
                        signals.armed = True
                        work(self._read())
                    finally:
                        signals.armed = False
                except MemoryError:
                    self._failure = MemoryError()  # the traceback would hold on to all the memory
                except (InputError, TimeLimitError, WorkerLostError, KeyboardInterrupt) as error:
                    # The context keeps its frames to the end, since freeing them wastes time.
                    self._failure = click.get_current_context().meta[__name__] = error
            if self._failure:
                self.run.end_early(self._failure)
            yield self.run.result()

    def conclude(self, answer: Answer) -> NoReturn:
        """A run that a signal left without an answer exits with that signal's code."""
        is_interrupted = isinstance(self._failure, KeyboardInterrupt)
        if is_interrupted and answer.status == "incomplete" and not answer.exit_code:
            is_terminated = isinstance(self._failure, Terminated)
            code = exit_codes.TERMINATED if is_terminated else exit_codes.INTERRUPTED
            answer = answer._replace(exit_code=code)
        conclude(answer, self.as_json)

    def answer(
        self, find: Callable[[Problem], Any], keys: Iterable[str], show: Callable[[Any], None]
    ) -> NoReturn:
        """End with what `find` gives: a named tuple with these keys, or else None."""
        found = None

        def work(problem: Problem) -> None:
            nonlocal found
            found = find(problem)

        with self.finished(work) as result:
            status = "ok" if found and result.status != "unsolvable" else result.status
            fields = found._asdict() if found else dict.fromkeys(keys)
            answer = Answer(status, result.diagnostics, fields | {"seconds": result.seconds})
            self.conclude(answer._replace(show=lambda: show(found)) if found else answer)

    def _read(self) -> Problem:
        first, *others = self.files
        domain, problem = (first, others[0]) if others else (find_domain(first), first)
        tick = self.run.budget.poll
        return self.run.read(read_source(domain, tick), read_source(problem, tick), self._strict)


def _progress(run: Run) -> AbstractContextManager[object]:
    if not (sys.stderr and sys.stderr.isatty()):
        return nullcontext()
    from goalward.cli.progress import Progress

    return closing(Progress(run))
