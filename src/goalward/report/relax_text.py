"""A relaxed plan beside a real one, and the heuristics' values in s0."""

import math
from collections.abc import Iterator

from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from goalward.api.inspection import Relaxed
from goalward.explain.relaxed_plan import Change
from goalward.frontend.document import counted
from goalward.frontend.printing import printable, show_value

VALUES = {
    "hmax": ("h_max", "the dearest goal"),
    "lmcut": ("LM-cut", "a lower bound on h+"),
    "hplus": ("h+", "the cheapest relaxed plan"),
    "hff": ("h_FF", "a relaxed plan that is quick to find"),
    "hadd": ("h_add", "the sum of the goals' costs"),
    "hstar": ("h*", "the cheapest real plan"),
}
LEFT_OUT = "left out: it would take too long; raise --effort"
MOST_PILED = 30  # facts, beyond which a step shows only its new ones
COLUMN_WIDTH = 38


def print_relaxed(relaxed: Relaxed) -> None:
    console = Console(highlight=False)
    start = printable(" ".join(relaxed.initial_state))
    console.print(Text.assemble(("s0: ", "bold"), start, "\n"), soft_wrap=True)
    plans = Table(box=None, padding=(0, 3, 0, 0), pad_edge=False)
    kind = "Optimal relaxed plan" if relaxed.relaxed_plan_is_optimal else "A relaxed plan"
    plans.add_column(f"{kind}: facts pile up", overflow="fold")
    plans.add_column("Optimal real plan", overflow="fold")
    plans.add_row(
        Group(*_steps(relaxed.relaxed_plan, relaxed.values["hff"], list(relaxed.initial_state))),
        Group(*_steps(relaxed.plan, relaxed.values["hstar"], None)),
    )
    console.print(plans)
    console.print()
    values = Table.grid(padding=(0, 2))
    for key, (name, meaning) in VALUES.items():
        value = relaxed.values[key]
        shown = ("-", LEFT_OUT) if value is None else (show_value(value), meaning)
        values.add_row(name, Text(shown[0], "bold", justify="right"), Text(shown[1], "dim"))
    console.print(values)
    if relaxed.relaxed_plan and relaxed.values["hplus"] and not relaxed.relaxed_plan_is_optimal:
        console.print("h+ pays once for an action that its conditional effects make it repeat.")


def _steps(plan: list[Change] | None, value: object, pile: list[str] | None) -> Iterator[Text]:
    if plan is None:
        yield Text("there is none" if value == math.inf else LEFT_OUT)
        return
    for number, (action, _, adds, deletes) in enumerate(plan, start=1):
        yield Text.assemble((f"{number}. ", "dim"), (printable(action), "bold cyan"))
        yield from _facts("+", adds, "green")
        yield from _facts("-", deletes, "red")
        if pile is not None:
            pile += adds
            held = pile if len(pile) <= MOST_PILED else [counted(len(pile), "fact")]
            yield from _facts("=", held, "dim")
    cost = show_value(sum(step.cost for step in plan))
    yield Text(f"{counted(len(plan), 'step')}, cost {cost}", "bold")


def _facts(sign: str, facts: list[str], style: str) -> Iterator[Text]:
    """Lines break between facts."""
    lines = [f"   {sign}"]
    for fact in map(printable, facts):
        if len(lines[-1]) > 4 and len(lines[-1]) + len(fact) >= COLUMN_WIDTH:
            lines.append("    ")
        lines[-1] += f" {fact}"
    yield from (Text(line, style) for line in lines if facts)
