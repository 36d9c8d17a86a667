"""`plan validate`: is this a plan for this task?"""

import sys
from collections.abc import Iterable

import click

from goalward.api.runs.strictness import refuse_warnings
from goalward.cli.ending import Answer, answer_or_failure, conclude
from goalward.cli.options import FILE, json_option, refuse_shared_stdin, strict_option
from goalward.frontend.diagnostics import Diagnostic
from goalward.frontend.printing import printable
from goalward.frontend.reader import read_task
from goalward.frontend.source import STDIN, read_source
from goalward.report.wrapping import echo
from goalward.validation.validator import Verdict, validate_plan

NO_VERDICT: dict[str, object] = {
    "valid": None,
    "cost": None,
    "metric": None,
    "makespan": None,
    "steps": None,
    "message": None,
    "failed_step": None,
    "failed_action": None,
    "failed_time": None,
    "unsatisfied": [],
}


@click.command("validate")
@click.argument("domain", type=FILE)
@click.argument("problem", type=FILE)
@click.argument("plan", type=FILE, default=STDIN)
@strict_option
@json_option
def command(domain: str, problem: str, plan: str, strict: bool, as_json: bool) -> None:
    """Check that PLAN solves the task. PLAN defaults to stdin.

    Exits with 0 if the plan is valid and 1 if it is not; with 31 for bad input and 34 for an
    unsupported feature.
    """
    refuse_shared_stdin(domain, problem, plan)
    answer = answer_or_failure(lambda: _validate(domain, problem, plan, strict), NO_VERDICT)
    conclude(answer, as_json)


def _validate(domain: str, problem: str, plan: str, strict: bool) -> Answer:
    task, diagnostics = read_task(read_source(domain), read_source(problem))
    if strict:
        refuse_warnings(diagnostics)
    if plan == STDIN and sys.stdin.isatty():
        click.echo("Type the plan, one (action ...) a line, and end with Ctrl-D.", err=True)
    return answer_of(validate_plan(task, read_source(plan)), diagnostics)


def answer_of(verdict: Verdict, warnings: Iterable[Diagnostic]) -> Answer:
    diagnostics = list(warnings)
    fields = {name: getattr(verdict, name) for name in NO_VERDICT}
    if verdict.diagnostic:
        diagnostics.append(verdict.diagnostic._replace(message="the plan fails at this step"))
    status, colour = ("valid", "green") if verdict.valid else ("invalid", "red")
    label = click.style(f"{status}:", fg=colour, bold=True)
    return Answer(
        status, diagnostics, fields, lambda: echo([f"{label} {printable(verdict.message)}"])
    )
