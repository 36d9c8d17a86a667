"""A result for a person at a terminal: the numbered plan, the verdict and the counts."""

import sys
from collections.abc import Iterator

from click import style

from goalward.frontend.printing import printable, show_call, show_number, show_value
from goalward.frontend.syntax.document import counted
from goalward.report.diagrams.towers import in_bands
from goalward.report.result import Result
from goalward.report.wrapping import echo, terminal_width
from goalward.task.names import Call

NO_PLAN = {
    "unsolvable": ("Unsolvable", "red"),
    "incomplete": ("Stopped without a plan", "yellow"),
    "timeout": ("Out of time", "yellow"),
    "out_of_memory": ("Out of memory", "yellow"),
}
PICTURE_MARGIN = "   "


def print_result(result: Result) -> None:
    if result.towers and result.steps is not None:
        echo(_steps_with_towers(result.steps, result.towers))
    elif result.schedule:
        from goalward.report.gantt import gantt_lines

        echo([*gantt_lines(result.schedule, terminal_width(sys.stdout) or 80), ""])
    elif result.steps:
        digits = len(str(len(result.steps))) + 1
        echo(
            [
                *(
                    step_line(f"{n:>{digits}}", step)
                    for n, step in enumerate(result.steps, start=1)
                ),
                "",
            ]
        )
    rows = (f"{style(f'{name:<6}', dim=True)}  {value}" for name, value in _statistics(result))
    echo([_verdict(result), *rows])


def _steps_with_towers(steps: list[Call], pictures: list[str]) -> Iterator[str]:
    width = (terminal_width(sys.stdout) or sys.maxsize) - len(PICTURE_MARGIN)
    for number in range(len(steps) + 1):
        if number:
            yield step_line(str(number), steps[number - 1])
        if number < len(pictures):
            yield from (
                PICTURE_MARGIN + row for row in in_bands(printable(pictures[number]), width)
            )
            yield ""


def step_line(number: str, step: Call) -> str:
    name = style(printable(step.name), fg="cyan", bold=True)
    return style(f"{number}. ", dim=True) + show_call(name, map(printable, step.arguments))


def _verdict(result: Result) -> str:
    bound = result.lower_bound
    under = f" {printable(result.restriction)}" if result.restriction else ""
    if result.plan is None or result.cost is None:
        title, colour = NO_PLAN[result.status]
        detail = f": no plan costs less than {show_number(bound)}" if bound else ""
        return style(title, fg=colour, bold=True) + under + detail
    proof = "proved optimal" if result.optimal else "not proved optimal"
    if bound and not result.optimal:
        proof += f" (no plan costs less than {show_number(bound)})"
    length = counted(len(result.plan), "step")
    figures = [length]
    if result.makespan is not None:
        figures.append(f"makespan {show_number(result.makespan)}")
    if result.makespan is None or result.metric not in (None, result.makespan):
        figures.append(f"cost {show_number(result.cost)}")
        if result.distinct_metric is not None:
            figures.append(f"metric {show_number(result.distinct_metric)}")
    return f"{style('Solved', fg='green', bold=True)}{under}: {', '.join(figures)}, {proof}"


def _statistics(result: Result) -> Iterator[tuple[str, str]]:
    if result.facts is not None and result.actions is not None:
        yield "task", f"{counted(result.facts, 'fact')}, {counted(result.actions, 'action')}"
    if result.initial_h is not None:
        yield "h(s0)", show_value(result.initial_h)
    states = (
        f"{result.expanded:,} expanded, {result.generated:,} generated, "
        f"{result.evaluated:,} evaluated"
    )
    yield "states", states + (f", {result.reopened:,} reopened" if result.reopened else "")
    parse, ground, search, total = result.seconds
    yield "time", f"{total:.2f} s (parse {parse:.2f}, ground {ground:.2f}, search {search:.2f})"
    yield "memory", f"{result.peak_memory_mb:,.0f} MiB"
