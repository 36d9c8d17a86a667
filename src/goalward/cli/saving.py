"""A result as the text of a plan file, and its way into PLANFILE."""

import os
import sys
from contextlib import suppress

import click

from goalward.api.runs.run import Run
from goalward.frontend.diagnostics import Diagnostic
from goalward.report.output_file import unwritable
from goalward.report.plan_file import NumberedPlanFiles, PlanFile
from goalward.report.plan_text import plan_text
from goalward.report.result import Result


def checked_plan_file(path: str, n_plans: int) -> PlanFile | None:
    """None for stdout, which gets the plan anyway."""
    with suppress(OSError):
        if path == "-" or os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno())):
            return None
    plan_file = target = PlanFile(path)
    try:
        plan_file.check()
        if n_plans and not plan_file.is_stream:
            numbered = NumberedPlanFiles(path)
            for number in (each for each in numbered.existing() if each <= n_plans):
                target = numbered.file(number)
                target.check()
    except OSError as error:
        name = click.format_filename(target.path)
        raise click.UsageError(f"will not write the plan to {name!r}: {error.strerror}") from None
    return plan_file


def _has_unit_costs(run: Run, result: Result) -> bool:
    has_equal_costs = run.task.has_equal_costs if run.task else result.metric is None
    return has_equal_costs and result.cost == len(result.plan or ())


def text_of(run: Run, result: Result) -> str:
    text = plan_text(result, _has_unit_costs(run, result))
    if result.plans:
        from goalward.report.alternatives_text import later_plans_as_comments

        text += later_plans_as_comments(result.plans)
    return text


def save(plan_file: PlanFile, run: Run, result: Result, is_numbered: bool) -> list[Diagnostic]:
    """Gives what went wrong. A stream has no numbered names, and gets what a pipe would."""
    if result.status in ("error", "unsupported"):
        return []
    if is_numbered and not plan_file.is_stream:
        return _save_each(plan_file, run, result)
    try:
        try:
            if result.solved:
                plan_file.write(text_of(run, result))
        finally:
            plan_file.remove_older()
    except OSError as error:
        return [unwritable(plan_file.path, error)]
    return []


def _save_each(plan_file: PlanFile, run: Run, result: Result) -> list[Diagnostic]:
    """To PLANFILE.1 and so on. An older plan in PLANFILE itself would pass for this run's."""
    from goalward.report.alternatives_text import numbered_text

    numbered, unit_cost = NumberedPlanFiles(plan_file.path), _has_unit_costs(run, result)
    failures, n_written, target = [], 0, plan_file
    try:
        for number in range(1, len(result.plans or ()) + 1):
            target = numbered.file(number)
            target.write(numbered_text(number, result, unit_cost))
            n_written = number
    except OSError as error:
        failures.append(unwritable(target.path, error))
    try:
        for target in [plan_file, *numbered.older(n_written)]:
            target.remove_older()
    except OSError as error:
        failures.append(unwritable(target.path, error))
    return failures
