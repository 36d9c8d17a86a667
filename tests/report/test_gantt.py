import random
from fractions import Fraction

import pytest
from click import unstyle

from goalward.frontend.schedule import TimedStep
from goalward.frontend.widths import text_width
from goalward.report.gantt import gantt_lines

BREAKFAST = [
    TimedStep(0, "boil", ("egg",), 6),
    TimedStep(0, "toast", ("bread",), Fraction(5, 2)),
    TimedStep(Fraction(6001, 1000), "serve", (), None),
    TimedStep(Fraction(6002, 1000), "eat", (), 4),
]


def chart(*args):
    return [unstyle(line) for line in gantt_lines(*args)]


def test_bars_stand_under_their_times():
    assert chart(BREAKFAST, 54, {1, 4}) == [
        "    start                takes 0          5",
        " 1. 0.000  (boil egg)    6.000 █████████████         ·",
        " 2. 0.000  (toast bread) 2.500 ━━━━━╸     ·          ·",
        " 3. 6.001  (serve)             ·          · ◆        ·",
        " 4. 6.002  (eat)         4.000 ·          · █████████·",
    ]


@pytest.mark.parametrize("width", [60, 80, 200])
def test_a_long_schedule_fits_and_loses_no_word(width):
    rng = random.Random(0)
    places = ["waypoint", "倉庫", "a-rather-long-name"]
    steps = [
        TimedStep(Fraction(n * 7, 3), "communicate_data", (*rng.choices(places, k=n % 7),), n % 90)
        for n in range(300)
    ]
    lines = chart(steps, width)
    assert max(map(text_width, lines)) <= width
    words = [word.strip("()") for line in lines for word in line.split()]
    assert [word for word in words if word in places] == [a for s in steps for a in s.arguments]
    assert sum(any(bar in line for bar in "━╸╺◆") for line in lines) == len(steps)


@pytest.mark.parametrize("duration", [0, Fraction(1, 10**6), 10**30])
def test_any_makespan_has_an_axis(duration):
    heading, row = chart([TimedStep(0, "wait", (), duration)], 120)
    assert heading.split()[2] == "0"
    assert ("╸" in row or "━" in row) if duration else "◆" in row
    assert chart([], 120) == []
