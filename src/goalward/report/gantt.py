"""A schedule as a Gantt chart for a terminal: a row for each step, under a time axis."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import count

from click import style

from goalward.frontend.model import Number
from goalward.frontend.printing import printable, show_number
from goalward.frontend.schedule import TimedStep, makespan, show_time
from goalward.frontend.widths import packed, text_width

FEWEST_CELLS, MOST_CELLS = 10, 100  # of the time axis
AXIS_SHARE = 0.4  # of the room, however long the actions are
NARROW = 80  # in fewer columns, the durations give way to long actions
CELLS_BETWEEN_TICKS = 5  # at least
MOST_TICKS = 10
ROWS_BETWEEN_AXES = 40  # so that one is nearly always on the screen
INDENT = 2  # of the later lines of an action
COLOURS = ("cyan", "green", "yellow", "magenta", "blue")
# A cell, by whether the bar covers its left half and its right half.
THIN = {(True, True): "━", (True, False): "╸", (False, True): "╺"}
THICK = {(True, True): "█", (True, False): "▌", (False, True): "▐"}
INSTANT, GRID = "◆", "·"


def gantt_lines(
    steps: Sequence[TimedStep], width: int, critical: Collection[int] = ()
) -> list[str]:
    """Lines with colour codes. A step too long for its column goes on below, and is never cut.

    The steps whose numbers, from 1, are `critical` get a thick bar.
    """
    if not steps:
        return []
    numbers = _column("", [f"{number}." for number in range(1, len(steps) + 1)])
    starts = _column("start", [_rounded(step.start) for step in steps])
    durations = _column(" takes", [f" {_rounded(step.duration)}" for step in steps])
    actions = [printable(step.action) for step in steps]
    longest, margin = max(map(text_width, actions)), len(f" {numbers[0]} {starts[0]}  ")
    if width < NARROW and longest > (1 - AXIS_SHARE) * (width - margin - len(durations[0])):
        durations = [""] * len(durations)
    room = width - margin - len(durations[0]) - 1
    label = min(longest, room - max(FEWEST_CELLS, int(AXIS_SHARE * room)))
    label = max(label, *(text_width(action.partition(" ")[0]) for action in actions))
    axis = _Axis(makespan(steps), max(min(room - label, MOST_CELLS), FEWEST_CELLS))
    heading = f" {numbers[0]} {starts[0]}  {'':{label}}{durations[0]} {axis.labels()}"
    colours: dict[str, str] = {}
    lines = []
    for number, (step, action) in enumerate(zip(steps, actions, strict=True), start=1):
        if number % ROWS_BETWEEN_AXES == 1:
            lines.append(style(heading, dim=True))
        colour = colours.setdefault(step.name, COLOURS[len(colours) % len(COLOURS)])
        first = packed(action.split(" "), label)[0]
        name, space, arguments = first[1:].partition(" ")
        text = f"{first[0]}{style(name, fg=colour, bold=True)}{space}{arguments}"
        lines.append(
            f" {style(numbers[number], dim=True)} {starts[number]}  "
            f"{text}{' ' * (label - text_width(first))}{durations[number]} "
            + axis.bar(step, THICK if number in critical else THIN, colour)
        )
        rest = packed(action[len(first) :].split(), width - margin - INDENT)
        lines += [" " * (margin + INDENT) + line for line in rest]
    return lines


class _Axis:
    def __init__(self, span: Number, cells: int) -> None:
        self.cells = cells
        self.span = span or 1
        gap = max(CELLS_BETWEEN_TICKS, cells // MOST_TICKS, len(str(int(self.span))) + 2)
        unit = _round_above(Fraction(self.span * gap, cells - 1))
        times = (unit * tick for tick in range(self.span // unit + 1))
        self.ticks = {self._halves(time) // 2: show_number(time) for time in times}
        self.grid = "".join(GRID if cell in self.ticks else " " for cell in range(cells))

    def labels(self) -> str:
        line = ""
        for cell, text in self.ticks.items():
            if cell + len(text) <= self.cells and (not line or len(line) < cell):
                line = line.ljust(cell) + text
        return line

    def bar(self, step: TimedStep, shapes: dict[tuple[bool, bool], str], colour: str) -> str:
        """However short a step is, it gets half a cell."""
        start = self._halves(step.start)
        halves = range(start, max(self._halves(step.end), start + 1))
        cells = range(start // 2, halves[-1] // 2 + 1)
        bar = "".join(shapes[2 * cell in halves, 2 * cell + 1 in halves] for cell in cells)
        before, after = self.grid[: cells.start], self.grid[cells.stop :].rstrip()
        shown = style(bar if step.duration else INSTANT, fg=colour)
        return style(before, dim=True) + shown + style(after, dim=True)

    def _halves(self, time: Number) -> int:
        """The nearest boundary between half cells."""
        # In whole numbers, since fractions are slow.
        span, scaled = (
            self.span.numerator * time.denominator,
            time.numerator * self.span.denominator,
        )
        return (4 * (self.cells - 1) * scaled + span) // (2 * span)


def _round_above(least: Fraction) -> Fraction:
    """The first of ..., 0.5, 1, 2, 5, 10, ... that is no less."""
    first = math.floor(math.log10(least.numerator) - math.log10(least.denominator))
    rounds = (digit * Fraction(10) ** power for power in count(first) for digit in (1, 2, 5))
    return next(each for each in rounds if each >= least)


def _rounded(time: Number | None) -> str:
    return "" if time is None else show_time(round(Fraction(time), 3))


def _column(title: str, texts: list[str]) -> list[str]:
    width = max(map(len, (title, *texts)))
    return [text.rjust(width) for text in (title, *texts)]
