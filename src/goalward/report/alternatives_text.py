"""The plans of --top and --diverse: for a terminal, a pipe and numbered files."""

from collections import Counter
from collections.abc import Iterator

from click import style

from goalward.frontend.printing import printable, show_number
from goalward.frontend.syntax.document import counted
from goalward.report.plan_text import cost_line
from goalward.report.result import Alternative, Result

NEW_STEP = "+"


def heading(number: int, plans: list[Alternative]) -> str:
    """As in "plan 2 of 5: 6 steps, cost 6"."""
    steps, cost, metric, _ = plans[number - 1]
    title = (
        f"plan {number} of {len(plans)}: {counted(len(steps), 'step')}, cost {show_number(cost)}"
    )
    return title if metric in (None, cost) else f"{title}, metric {show_number(metric)}"


def numbered_text(number: int, result: Result, unit_cost: bool) -> str:
    """One of the plans as a plan file of its own."""
    assert result.plans
    plan = result.plans[number - 1]
    lines = [f"; {heading(number, result.plans)}"]
    if result.restriction:
        lines.append(f"; restriction: {printable(result.restriction)}")
    return "\n".join([*lines, *plan.plan, cost_line(plan.cost, unit_cost), ""])


def later_plans_as_comments(plans: list[Alternative]) -> str:
    """So that the output stays one valid plan file."""
    lines = []
    for number, plan in enumerate(plans[1:], start=2):
        lines += [";", f"; {heading(number, plans)}", *(f"; {step}" for step in plan.plan)]
    return "".join(f"{line}\n" for line in lines)


def terminal_lines(plans: list[Alternative]) -> Iterator[str]:
    """A step is marked if the first plan lacks it, or has it fewer times."""
    from goalward.report.terminal import step_line

    for number, plan in enumerate(plans, start=1):
        left = Counter(plans[0].plan)
        digits, rows = len(str(len(plan.steps))) + 1, []
        for place, (text, step) in enumerate(zip(plan.plan, plan.steps, strict=True), start=1):
            left[text] -= 1
            mark = style(f" {NEW_STEP}", fg="green", bold=True) if left[text] < 0 else ""
            rows.append(step_line(f"{place:>{digits}}", step) + mark)
        n_new = -sum(count for count in left.values() if count < 0)
        news = f" ({NEW_STEP} marks the {n_new} not in plan 1)" if n_new else ""
        yield style(heading(number, plans).capitalize(), bold=True) + style(news, dim=True)
        yield from [*rows, ""]
