"""A result as a plan file that VAL accepts: comments, the steps, and last the cost."""

from goalward.frontend.model import Number
from goalward.frontend.printing import printable, show_number, show_value
from goalward.report.result import Result


def plan_text(result: Result, unit_cost: bool) -> str:
    """Without a plan, only the comments."""
    seconds = result.seconds
    statistics = {
        "status": result.status,
        "restriction": result.restriction and printable(result.restriction),
        "facts": result.facts,
        "actions": result.actions,
        "initial h": None if result.initial_h is None else show_value(result.initial_h),
        "states expanded": result.expanded,
        "states generated": result.generated,
        "states evaluated": result.evaluated,
        "states reopened": result.reopened,
        "seconds": f"{seconds.total:.3f} (parse {seconds.parse:.3f}, "
        f"ground {seconds.ground:.3f}, search {seconds.search:.3f})",
        "peak memory": f"{result.peak_memory_mb:.0f} MiB",
        "lower bound": None if result.lower_bound is None else show_number(result.lower_bound),
    }
    lines = []
    for caption, picture in zip(["s0", *(result.plan or ())], result.towers or (), strict=False):
        lines += [f"; {line}" for line in printable(f"{caption}\n{picture}").split("\n")] + [";"]
    lines += [f"; {name}: {value}" for name, value in statistics.items() if value is not None]
    if result.plan is not None and result.cost is not None:
        cost = show_number(result.cost)
        metric = result.distinct_metric
        lines += [
            f"; optimal: {'proved' if result.optimal else 'not proved'}",
            f"; plan length: {len(result.plan)}",
            *([] if result.makespan is None else [f"; makespan: {show_number(result.makespan)}"]),
            f"; plan cost: {cost}",
            *([] if metric is None else [f"; plan metric: {show_number(metric)}"]),
            *([] if result.schedule is None else _as_popf_begins(seconds.total)),
            *result.plan,
            cost_line(result.cost, unit_cost),
        ]
    return "\n".join(lines) + "\n"


def _as_popf_begins(seconds: float) -> list[str]:
    """The adapters of PlanSys2 and ROSPlan look for these lines."""
    return [";;;; Solution Found", f"; Time {seconds:.3f}"]


def cost_line(cost: Number, unit_cost: bool) -> str:
    return f"; cost = {show_number(cost)} ({'unit' if unit_cost else 'general'} cost)"
