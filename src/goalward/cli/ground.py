"""`plan ground`: the task as the search sees it."""

import sys
from typing import TYPE_CHECKING

import click

from goalward.api.runs.no_plan import rules_out
from goalward.cli import exit_codes
from goalward.cli.ending import Answer
from goalward.cli.options import FILE
from goalward.cli.running import Job, with_job
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.report.ground_text import MOST_LISTED, ground_lines, size_lines, task_fields
from goalward.report.output_file import unwritable
from goalward.report.wrapping import fitted, terminal_width

if TYPE_CHECKING:
    from goalward.api.questions.exporting import Exporter

JSON_KEYS = ("facts", "actions", "seconds", "peak_memory_mb")


@click.command("ground", short_help="Print the ground task: facts, actions, start and goal.")
@click.option(
    "--full",
    is_flag=True,
    help=f"List a task of over {MOST_LISTED} parts too, and any task in --json.",
)
@click.option(
    "--export",
    type=FILE,
    metavar="FILE",
    help="Write it to a file: .sas for Fast Downward's search, or .json for scripts.",
)
@click.option(
    "--keep-irrelevant", is_flag=True, help="Keep in a .sas file what cannot help the goal."
)
@with_job()
def command(job: Job, full: bool, export: str | None, keep_irrelevant: bool) -> None:
    """Print the ground task: facts P, actions A, initial state s0 and goal G.

    A numeric task also has variables V. What can never happen or never change is left out.
    Of a large or exported task, only the sizes are printed. Exits with 11 if a goal cannot be
    reached.
    """
    run, exporter = job.run, _exporter(export, keep_irrelevant)
    fields: dict[str, object] = {"export": None} if exporter else {}
    is_done, exit_code = False, None

    def work(problem: Problem) -> None:
        nonlocal is_done, exit_code
        task = run.ground(problem)
        if exporter:
            try:
                exported = exporter.write(problem, task, run.budget)
            except OSError as error:
                run.diagnostics.append(unwritable(exporter.path, error))
                run.status, exit_code = "error", exit_codes.CANNOT_WRITE
                return
            run.diagnostics += exported.warnings
            fields["export"] = {"actions": exported.actions, "cost_factor": exported.cost_factor}
        is_done = True
        rules_out(run, problem, task)

    with job.finished(work) as result:
        task = run.task

    def show() -> None:
        if task is not None and is_done:
            listing = ground_lines(task, full) if full or not exporter else size_lines(task)
            sys.stdout.writelines(
                f"{line}\n" for line in fitted(listing, terminal_width(sys.stdout))
            )

    # Outside the block, since a listing can be long and Ctrl-C must end it.
    fields = {key: getattr(result, key) for key in JSON_KEYS} | fields
    if full and job.as_json:
        fields["task"] = None if task is None else task_fields(task)
    status = "ok" if result.status == "incomplete" and is_done else result.status
    diagnostics = result.diagnostics
    if exporter and task is not None:  # a run counts the export as part of its grounding
        diagnostics = list(map(_about_export, diagnostics))
    job.conclude(Answer(status, diagnostics, fields, show, exit_code))


def _about_export(diagnostic: Diagnostic) -> Diagnostic:
    message = diagnostic.message.replace("while grounding", "while exporting")
    return diagnostic._replace(message=message)


def _exporter(path: str | None, keep_irrelevant: bool) -> "Exporter | None":
    if path is None:
        if keep_irrelevant:
            raise click.UsageError("--keep-irrelevant is for --export")
        return None
    from goalward.api.questions.exporting import Exporter

    return Exporter(path, keep_irrelevant)
