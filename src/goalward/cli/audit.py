"""`plan audit`: is a heuristic admissible, and is it consistent?"""

import click

from goalward.api.questions.inspection import (
    MOST_STATES,
    TooManyStatesError,
    audit_of,
    audited_heuristic,
    most_states,
)
from goalward.cli.options import table_option
from goalward.cli.running import Job, heuristic_option, with_job
from goalward.explain.audit.audit import Audit
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.model import Problem
from goalward.report.audit_text import audit_lines
from goalward.report.wrapping import echo


@click.command("audit", short_help="Check a heuristic against the true costs of a small task.")
@heuristic_option("What to check: one that `plan --help` lists, or MODULE:FUNCTION. Default: hff.")
@table_option
@click.option(
    "--max-states", type=int, metavar="N", help=f"Give up beyond this. Default: {MOST_STATES}."
)
@with_job()
def command(job: Job, heuristic: object, h_table: str | None, max_states: int | None) -> None:
    """Compute h* in every reachable state, and check a heuristic against it: admissible, state by
    state, and consistent, arc by arc.

    Exits with 0 whatever the verdicts, and with 12 if there are too many states.
    """
    chosen, limit = audited_heuristic(heuristic, h_table), most_states(max_states)

    def work(problem: Problem) -> Audit | None:
        try:
            return audit_of(job.run, problem, job.run.ground(problem), chosen, limit)
        except TooManyStatesError as error:
            job.run.diagnostics.append(Diagnostic("error", f"{error} with --max-states"))
            return None

    def show(found: Audit) -> None:
        echo(audit_lines(found))
        if found.admissible and not isinstance(chosen, str):
            echo([f"On this problem, --admissible is a true promise about {chosen}."])

    job.answer(work, Audit._fields, show)
