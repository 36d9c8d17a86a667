"""A result for a person at a terminal: the numbered plan, the verdict and the counts."""

from collections.abc import Iterator
from textwrap import indent

from rich.console import Console
from rich.table import Table
from rich.text import Text

from goalward.api.result import Result
from goalward.frontend.document import counted
from goalward.frontend.printing import printable, show_number, show_value

NO_PLAN = {
    "unsolvable": ("Unsolvable", "red"),
    "incomplete": ("Stopped without a plan", "yellow"),
    "timeout": ("Out of time", "yellow"),
    "out_of_memory": ("Out of memory", "yellow"),
}
MOST_STYLED_STEPS = 2000  # styling costs more than finding a long plan


def print_result(result: Result, console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    if result.towers and result.plan is not None:
        _print_towers(result.plan, result.towers, console)
    elif result.plan:
        _print_steps(result.plan, console)
        console.print()
    console.print(_verdict(result))
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in _statistics(result):
        table.add_row(name, Text(value))
    console.print(table)


def _print_towers(steps: list[str], pictures: list[str], console: Console) -> None:
    for number, picture in enumerate(pictures):
        if number:
            console.print(_step(f"{number}. ", printable(steps[number - 1])), soft_wrap=True)
        console.print(Text(indent(printable(picture), "   ") + "\n"), soft_wrap=True)
    for number in range(len(pictures), len(steps) + 1):
        console.file.write(f"{number}. {printable(steps[number - 1])}\n")


def _step(number: str, step: str) -> Text:
    name, space, rest = step[1:-1].partition(" ")
    return Text.assemble((number, "dim"), "(", (name, "bold cyan"), space, rest, ")")


def _print_steps(steps: list[str], console: Console) -> None:
    """Long lines are left to the terminal to wrap, so that a step can be copied whole."""
    width = len(str(len(steps))) + 1
    rows = [(f"{n:>{width}}. ", printable(step)) for n, step in enumerate(steps, start=1)]
    if len(rows) > MOST_STYLED_STEPS:
        console.file.writelines(f"{number}{step}\n" for number, step in rows)
        return
    for number, step in rows:
        console.print(_step(number, step), soft_wrap=True)


def _verdict(result: Result) -> Text:
    bound = result.lower_bound
    if result.plan is None or result.cost is None:
        title, colour = NO_PLAN[result.status]
        detail = f": no plan costs less than {show_number(bound)}" if bound else ""
        return Text.assemble((title, f"bold {colour}"), detail)
    proof = "proved optimal" if result.optimal else "not proved optimal"
    if bound and not result.optimal:
        proof += f" (no plan costs less than {show_number(bound)})"
    length = counted(len(result.plan), "step")
    return Text.assemble(
        ("Solved", "bold green"), f": {length}, cost {show_number(result.cost)}, {proof}"
    )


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
