"""`plan relax`: the task with its deletes ignored, beside the real one."""

import click

from goalward.api.questions.inspection import relax
from goalward.cli.running import Job, with_job
from goalward.explain.audit.relaxed import Relaxed
from goalward.frontend.model import Problem


@click.command("relax", short_help="Show the optimal relaxed plan beside a real one.")
@click.option(
    "--effort",
    type=float,
    default=1.0,
    metavar="FACTOR",
    help="Work this many times as long on each value before leaving it out. Default: 1.",
)
@with_job()
def command(job: Job, effort: float) -> None:
    """Show a cheapest plan with deletes ignored beside a cheapest real plan, and h_max, LM-cut,
    h+, h_FF, h_add and h* for the initial state.

    A value that would take more than about a second is left out. Exits with 11 if there is no plan.
    """

    def work(problem: Problem) -> Relaxed:
        return relax(job.run, problem, job.run.ground(problem), effort)

    def show(found: Relaxed) -> None:
        from goalward.report.relax_text import print_relaxed

        print_relaxed(found)

    job.answer(work, Relaxed._fields, show)
