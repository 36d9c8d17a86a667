"""PLANFILE. It holds a whole plan or nothing, and what is not a plan is never touched."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from goalward.report.output_file import check_output, whole_file
from goalward.support.system.streams import is_stream

LONGEST_LINE = 1 << 20
# Much stricter than the plan reader, to which any line of words is a step.
STEP = r"(?i)(?:[\d.]+\s*:\s*)?\((?!define\b)\s*\w[^();]*\)\s*(?:\[[\d.]+\]\s*)?(?:;.*)?"
COST = r"; cost = -?[\d.]+ \(\w+ cost\)"


class PlanFile:
    """Every method raises OSError, with a `strerror` fit to show, if it must not or cannot act."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.is_stream = is_stream(path)
        self._written = False

    def check(self) -> None:
        otherwise = "it holds something other than a plan; the order is DOMAIN PROBLEM PLANFILE"
        check_output(self.path, _holds_plan_or_nothing, otherwise)

    def write(self, text: str) -> None:
        if not self.is_stream:
            self.check()  # again, since a search can be long
        with whole_file(self.path) as file:
            file.write(text.replace("\n", os.linesep).encode())
        self._written = True

    def remove_older(self) -> None:
        """So that it is not mistaken for this run's plan."""
        if not (self.is_stream or self._written) and os.path.exists(self.path):
            self.check()
            os.remove(os.path.realpath(self.path))  # a link stays a link


class NumberedPlanFiles:
    """PLANFILE.1, PLANFILE.2 and so on. Each is as safe as a PlanFile, and raises as that does."""

    def __init__(self, path: str) -> None:
        self._path = path

    def file(self, number: int) -> PlanFile:
        return PlanFile(f"{self._path}.{number}")

    def existing(self) -> list[int]:
        folder, name = os.path.split(self._path)
        numbered = re.compile(rf"{re.escape(name)}\.([1-9][0-9]*)")
        matches = map(numbered.fullmatch, os.listdir(folder or "."))
        return sorted(int(match[1]) for match in matches if match)

    def older(self, n_plans: int) -> Iterator[PlanFile]:
        """The plans that an earlier run has left beyond this many.

        Past a gap in the numbers, a plan may be somebody's own, such as out.2024. There only those
        count that begin as ours do.
        """
        expected = n_plans + 1
        for number in self.existing():
            file = self.file(number)
            if number < expected or file.is_stream:
                continue
            with suppress(OSError):
                file.check()
                if number == expected or _first_line(file.path).startswith(f"; plan {number} of "):
                    expected = number + 1
                    yield file


def _first_line(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.readline(LONGEST_LINE)


def _holds_plan_or_nothing(path: str) -> bool:
    """Comments alone are somebody's notes, unless they are those of a plan with no steps."""
    has_text = has_plan = False
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        while line := file.readline(LONGEST_LINE):
            line = line.strip()
            has_text |= bool(line)
            if line.startswith(";"):
                has_plan |= bool(re.fullmatch(COST, line))
            elif line:
                if not re.fullmatch(STEP, line):
                    return False
                has_plan = True
    return has_plan or not has_text
