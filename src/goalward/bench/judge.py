"""Validate the plans of a run, and keep the cheapest valid one."""

import math
import re
from dataclasses import replace

from goalward.bench.results import Measurement
from goalward.bench.suite import BenchTask
from goalward.frontend.diagnostics import InputError
from goalward.frontend.model import Number, Problem
from goalward.frontend.reader import read_task
from goalward.frontend.source import Source, read_source
from goalward.validation.validator import Verdict, validate_plan

CLOSING_LINE = re.compile(r"^; cost = .*\)\s*\Z", re.MULTILINE)


def judge(result: Measurement, task: BenchTask) -> Measurement:
    """Settle an `unchecked` result. It stays so, with its plans, if we cannot read the task."""
    try:
        problem, _ = read_task(read_source(task.domain_file), read_source(task.problem_file))
    except InputError as error:
        return replace(result, message=str(error.diagnostics[0]))
    valid, faults, rejected = [], [], []
    for number, text in enumerate(result.plans, 1):
        verdict = _verdict(problem, text)
        cut_short = (
            result.timed_out and number == len(result.plans) and not CLOSING_LINE.search(text)
        )
        if verdict.valid:
            valid.append(verdict)
        elif not cut_short:
            faults.append(f"invalid plan: {verdict.message}")
            rejected.append(text)
    result = replace(result, faults=faults, plans=rejected, message="")
    if not valid:
        return replace(result, status="invalid" if faults else "timeout", cost=None, optimal=False)
    best = min(valid, key=lambda verdict: (verdict.cost, verdict.steps))
    cost, metric = _plain(best.cost), None if best.metric is None else _plain(best.metric)
    if result.cost is not None and not math.isclose(result.cost, cost, rel_tol=1e-15):
        faults.append(f"reported cost {result.cost}, but the plan costs {cost}")
    makespan = None if best.makespan is None else _plain(best.makespan)
    return replace(
        result, status="solved", cost=cost, metric=metric, makespan=makespan, length=best.steps
    )


def _plain(number: Number) -> float:
    return int(number) if number == int(number) else float(number)


def _verdict(problem: Problem, text: str) -> Verdict:
    try:
        return validate_plan(problem, Source("plan", text))
    except InputError as error:
        return Verdict(False, 0, 0, error.diagnostics[0].message)
