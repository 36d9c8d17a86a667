"""`plan [DOMAIN] PROBLEM [PLANFILE]`."""

import sys
from contextlib import suppress
from functools import partial
from typing import Any

import click

from goalward.api.request import request
from goalward.api.runs.routes import solve
from goalward.api.runs.run import Run
from goalward.cli import exit_codes
from goalward.cli.ending import Answer
from goalward.cli.options import FILE, table_option
from goalward.cli.running import Job, heuristic_option, with_job
from goalward.cli.saving import checked_plan_file, save, text_of
from goalward.frontend.model import Problem
from goalward.heuristics.catalogue import HEURISTICS, summary_of
from goalward.report.output_file import unwritable
from goalward.report.result import Result
from goalward.report.wrapping import echo
from goalward.search.catalogue import ENGINES
from goalward.search.options import TRACE_LIMIT
from goalward.support.system.cores import MOST_CORES, default_cores


class SolveCommand(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Engines, for --search"):
            formatter.write_dl(
                [
                    (name, row.summary + (f" (with {h})" if (h := row.default_heuristic) else ""))
                    for name, row in ENGINES.items()
                ]
            )
        with formatter.section("Heuristics, for --heuristic"):
            formatter.write_dl([(name, summary_of(name)) for name in HEURISTICS])


@click.command("solve", cls=SolveCommand, short_help="Find a plan. This word can be left out.")
@click.option("--optimal", is_flag=True, help="Find a cheapest plan, and prove that it is.")
@click.option("--anytime", is_flag=True, help="Go on improving the plan until a limit or Ctrl-C.")
@click.option("--top", type=int, metavar="K", help="Find the K cheapest plans, cheapest first.")
@click.option("--diverse", type=int, metavar="K", help="Find K plans that share few steps.")
@click.option(
    "--forbid",
    multiple=True,
    metavar="PATTERN",
    help="Allow no step like this one, as in '(move r1 * dock)'. Can be repeated.",
)
@click.option("--max-cost", metavar="C", help="Allow no plan that costs more.")
@click.option(
    "--search",
    type=click.Choice(list(ENGINES), case_sensitive=False),
    metavar="ENGINE",
    help="Run this textbook algorithm, and nothing more.",
)
@heuristic_option(
    "Guide the engine with this, or with MODULE:FUNCTION. With no --search: greedy, or astar "
    "if --optimal."
)
@table_option
@click.option(
    "--admissible",
    is_flag=True,
    help="Promise that the table or function never overestimates, so that it can prove things.",
)
@click.option("--weight", type=float, metavar="W", help="The weight of h in wastar. Default: 2.")
@click.option("--tree", is_flag=True, help="Do not detect duplicate states.")
@click.option(
    "--no-reopen", "reopen", flag_value=False, default=True, help="Close a state for good."
)
@click.option("--seed", type=int, default=0, metavar="N", help="For random choices. Default: 0.")
@click.option(
    "--cores",
    type=int,
    default=default_cores,
    metavar="N",
    help=f"Search on so many cores, for the same plan. Default: all, up to {MOST_CORES}.",
)
@click.option("--trace", is_flag=True, help="Print each step of a textbook engine.")
@click.option(
    "--graph", type=FILE, metavar="FILE", help="Draw the searched space: .html, .dot or .mmd."
)
@click.option(
    "--trace-limit",
    type=int,
    metavar="N",
    help=f"The steps that --trace and --graph show. Default: {TRACE_LIMIT}.",
)
@click.option(
    "--towers",
    metavar="ON[,HELD]",
    help="Draw states as towers of blocks, by these predicates. For example: on,holding.",
)
@with_job("[DOMAIN] PROBLEM [PLANFILE]")
def command(job: Job, **choices: Any) -> None:
    """Find a plan for a task written in PDDL.

    \b
      plan domain.pddl problem.pddl            a plan, quickly
      plan problem.pddl --optimal              a cheapest plan
      plan domain.pddl problem.pddl out.plan   also save it
      plan problem.pddl --top 5                the five cheapest plans
      plan examples                            tasks to try

    With one file, the domain is looked for beside it. A file named - is read from stdin. In a
    pipe, the output is a plan file.

    Exits with 0 if solved, 11 if there is no plan, 12 if it gave up, 22 out of memory, 23 out of
    time, 31 for bad input and 34 for an unsupported feature.
    """
    run = job.run
    options, explanations = request(**choices)
    n_plans = options.top or options.diverse
    plan_file = checked_plan_file(job.files[2], n_plans) if len(job.files) == 3 else None

    def keep_safe() -> None:
        if plan_file and not plan_file.is_stream:
            with suppress(OSError):  # the last write is tried again, and reported
                plan_file.write(text_of(run, run.result()))

    def work(problem: Problem) -> None:
        solve(run, problem, options, keep_safe, explanations.prepare if explanations else None)

    with job.finished(work) as result:
        failures = save(plan_file, run, result, is_numbered=n_plans > 0) if plan_file else []
        if explanations:
            result = explanations.add_to(result, run.best)
            try:
                explanations.write_graph()
            except OSError as error:
                failures.append(unwritable(explanations.graph, error))
        if not job.as_json:
            _show_trace(result)
        show, code = partial(_show, run, result), exit_codes.CANNOT_WRITE if failures else None
        job.conclude(
            Answer(result.status, result.diagnostics + failures, _fields(result), show, code)
        )


def _fields(result: Result) -> dict[str, object]:
    fields = result._asdict()
    del fields["trace"], fields["towers"], fields["steps"], fields["plans"]
    if result.schedule is None:
        del fields["schedule"], fields["makespan"]
    else:
        fields["schedule"] = [
            {"start": step.start, "action": step.action, "duration": step.duration}
            for step in result.schedule
        ]
    if result.plans is not None:
        fields["plans"] = [{"plan": each.plan, "cost": each.cost} for each in result.plans]
    if not result.restriction:
        del fields["restriction"]
    if result.trace:
        fields |= {"trace": result.trace.steps, "trace_is_cut": result.trace.is_cut}
    if result.towers:
        fields["towers"] = result.towers
    return fields


def _is_terminal() -> bool:
    return bool(sys.stdout and sys.stdout.isatty())


def _show_trace(result: Result) -> None:
    if result.trace and result.trace.steps:
        from goalward.report.trace_text import trace_lines

        lines = trace_lines(result.trace)
        echo([*lines, ""] if _is_terminal() else (f"; {line}" for line in lines))


def _show(run: Run, result: Result) -> None:
    if result.status in ("error", "unsupported"):
        return
    if _is_terminal():
        from goalward.report.terminal import print_result

        if result.plans:
            from goalward.report.alternatives_text import terminal_lines

            echo(terminal_lines(result.plans))
            result = result._replace(steps=None)
        print_result(result)
    else:
        click.echo(text_of(run, result), nl=False)
