"""The explanation of a plan, for a person."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from click import style

from goalward.explain.plan.explanation import (
    Change,
    ExplainedStep,
    Explanation,
    Timing,
    ValueChange,
)
from goalward.frontend.model import Number
from goalward.frontend.printing import printable, show_number
from goalward.frontend.schedule import show_time
from goalward.frontend.syntax.document import counted
from goalward.frontend.widths import text_width

WIDEST_ALIGNED = 44  # a longer change does not push the others' readers to the right
MOST_NUMBERS = 12  # of steps in a list, where a run such as 3-9 counts as one
DECIMALS = 6
GOAL = "the goal"
# click.style is too slow for each line of a long plan.
DIM, NAME, ADD, DELETE, VALUE, WARNING, BOLD = (
    style("{}", **how).format
    for how in (
        {"dim": True},
        {"fg": "cyan", "bold": True},
        {"fg": "green"},
        {"fg": "red"},
        {"fg": "blue"},
        {"fg": "yellow", "bold": True},
        {"bold": True},
    )
)


def explanation_lines(
    explanation: Explanation, width: int, asked: Collection[int] = ()
) -> Iterator[str]:
    """Lines with colour codes. `width` is for a chart. The `asked` steps are marked."""
    steps = explanation.steps
    digits = len(str(len(steps))) + 1
    after, events = defaultdict(list), defaultdict(list)
    for first, second in explanation.order:
        after[second].append(first)
    for event in explanation.events or ():
        events[event.step].append(event)
    margin = " " * (digits + 3)
    for number, step in enumerate(steps, start=1):
        earlier, lines = after.get(number), _changes(step, events.get(number, ()))
        heading = _heading(f"{number:>{digits}}", step.action)
        if explanation.schedule:
            lines.insert(0, _timing(explanation.schedule[number - 1], earlier))
        elif earlier:
            heading += f"  {DIM(f'after {numbers(earlier)}')}"
        if not step.needed:
            heading += f"  {WARNING('not needed')}"
        if number in asked:
            heading += f"  {WARNING('<- asked for')}"
        yield heading
        yield from [margin + line for line in lines]
    if explanation.schedule:
        yield from _chart(explanation, width)
    elif len(explanation.layers) < len(steps):
        yield from _layers(explanation, digits)
    yield from [""] * bool(steps)
    yield from _summary(explanation)


def numbers(steps: Iterable[int | None]) -> str:
    """As in "2, 5-9, the goal", where None is the goal."""
    given = list(steps)
    if len(given) == 1:  # as nearly always
        return str(given[0] or GOAL)
    known = [step for step in given if step is not None]
    parts: list[str] = []
    shown = 0
    for _, pairs in groupby(enumerate(known), lambda pair: pair[1] - pair[0]):
        if len(parts) >= MOST_NUMBERS:
            parts.append(f"{len(known) - shown:,} more")
            break
        run = [str(step) for _, step in pairs]
        parts += run if len(run) < 3 else [f"{run[0]}-{run[-1]}"]
        shown += len(run)
    return ", ".join(parts + [GOAL] * (len(known) < len(given)))


def show_amount(value: Number | None) -> str:
    """One that is rounded is marked."""
    if value is None:
        return "undefined"
    if isinstance(value, int) and value.bit_length() < 64:
        return str(value)
    rounded = round(Fraction(value), DECIMALS)
    return "~" * (rounded != value) + show_number(rounded)


def _readers_by_fact(step: ExplainedStep) -> dict[str, str]:
    """As in "  for 3, 5  helps 4"."""
    phrases: dict[str, str] = {}
    for word, links in (("for", step.supports), ("helps", step.helps)):
        readers: dict[str, list[int | None]] = {}
        for fact, reader in links:
            readers.setdefault(fact, []).append(reader)
        for fact, steps in readers.items():
            phrases[fact] = f"{phrases.get(fact, '')}  {word} {numbers(steps)}"
    return phrases


def _heading(number: str, action: str) -> str:
    name, space, arguments = printable(action)[1:-1].partition(" ")
    return f"{DIM(f'{number}.')} ({NAME(name)}{space}{arguments})"


def show_timing(timing: Timing) -> str:
    start, _, duration, slack = timing
    end = "" if duration is None else f" to {show_time(start + duration)}"
    return f"{show_time(start)}{end}, slack {show_amount(slack)}"


def _timing(timing: Timing, earlier: list[int] | None) -> str:
    """With time, a step may overlap those that it depends on."""
    return show_timing(timing) + (DIM(f", depends on {numbers(earlier)}") if earlier else "")


def _changes(step: ExplainedStep, events: Sequence[Change]) -> list[str]:
    readers = _readers_by_fact(step)
    if len(events) < 2:
        return _change_lines(step, readers) or [DIM("changes nothing")]
    return [
        DIM(f"{'' if row else event.kind:<6}") + line
        for event in events
        for row, line in enumerate(_change_lines(event, readers))
    ]


def _change_lines(change: ExplainedStep | Change, readers: Mapping[str, str]) -> list[str]:
    """What is needed gets a line each. The other deletes share one."""
    rows = [(ADD, f"+ {fact}", fact) for fact in change.adds]
    rows += [(DELETE, f"- {f}", key) for f in change.deletes if (key := f"(not {f})") in readers]
    if others := [fact for fact in change.deletes if f"(not {fact})" not in readers]:
        rows.append((DELETE, f"- {' '.join(others)}", ""))
    rows += [(VALUE, _value(each), each.term) for each in change.values]
    if len(rows) == 1:  # as often, and then there is nothing to align
        return [paint(printable(text)) + readers.get(key, "") for paint, text, key in rows]
    widths = {key: text_width(text) for _, text, key in rows if key in readers}
    column = max([width for width in widths.values() if width <= WIDEST_ALIGNED], default=0)
    return [
        paint(printable(text))
        + (" " * (column - widths[key]) + readers[key] if key in readers else "")
        for paint, text, key in rows
    ]


def _value(change: ValueChange) -> str:
    return f"= {change.term} {show_amount(change.before)} -> {show_amount(change.after)}"


def _layers(explanation: Explanation, digits: int) -> Iterator[str]:
    yield from ("", BOLD("Layers") + ": the steps in each may run together")
    width = len(str(len(explanation.layers))) + 1
    for level, layer in enumerate(explanation.layers, start=1):
        for row, number in enumerate(layer):
            heading = _heading(f"{number:>{digits}}", explanation.steps[number - 1].action)
            yield f"{'' if row else level:>{width}} {heading}"


def _chart(explanation: Explanation, width: int) -> Iterator[str]:
    from goalward.report.gantt import gantt_lines

    steps = [timing.step for timing in explanation.schedule or ()]
    path = explanation.critical_path or []
    yield from ("", *gantt_lines(steps, width, set(path)), "")
    yield f"{BOLD('Critical path')}, in thick bars: {numbers(path)}"


def _summary(explanation: Explanation) -> Iterator[str]:
    assert explanation.verdict
    line = f"{style('Valid', fg='green', bold=True)}: {explanation.verdict.message}"
    layers, size = len(explanation.layers), len(explanation.steps)
    if size > 1 and not explanation.schedule:
        line += f", in {counted(layers, 'layer')}" if layers < size else ", all in one chain"
    yield line
    if unneeded := explanation.unneeded:
        word = "step" if len(unneeded) == 1 else "steps"
        yield f"{WARNING('Not needed')}: {word} {numbers(unneeded)}"
    elif size:
        yield "The goal depends on every step."
