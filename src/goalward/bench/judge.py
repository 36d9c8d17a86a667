"""Validate the plans of a run, and keep the cheapest valid one."""

import math
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from goalward.bench.results import Result
from goalward.bench.suite import BenchTask
from goalward.frontend.diagnostics import InputError

CLOSING_LINE = re.compile(r"^; cost = .*\)\s*\Z", re.MULTILINE)


def judge(result: Result, task: BenchTask) -> Result:
    """Settle an `unchecked` result. It stays so, with its plans, if we cannot read the task."""
    try:
        from goalward.explain.validator import validate_plan
        from goalward.frontend.reader import read_task
        from goalward.frontend.source import read_source

        problem, _ = read_task(read_source(task.domain_file), read_source(task.problem_file))
    except (InputError, ImportError) as error:
        return replace(result, message=str(error))
    valid, faults, rejected = [], [], []
    for number, text in enumerate(result.plans, 1):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "plan")
            file.write_text(text, encoding="utf-8")
            try:
                verdict = validate_plan(problem, read_source(file))
                reason = verdict.message
            except InputError as error:
                verdict, reason = None, error.diagnostics[0].message
        being_written = result.timed_out and number == len(result.plans)
        if verdict and verdict.valid:
            steps = verdict.steps
            valid.append((float(verdict.cost), steps if isinstance(steps, int) else len(steps)))
        elif not being_written or CLOSING_LINE.search(text):
            faults.append(f"invalid plan: {reason}")
            rejected.append(text)
    result = replace(result, faults=faults, plans=rejected, message="")
    if not valid:
        return replace(result, status="invalid" if faults else "timeout", cost=None, optimal=False)
    cost, length = min(valid)
    if result.cost is not None and not math.isclose(result.cost, cost, rel_tol=1e-12):
        faults.append(f"reported cost {result.cost:.15g}, but the plan costs {cost:.15g}")
    return replace(
        result, status="solved", cost=int(cost) if cost.is_integer() else cost, length=length
    )
