"""A plan's text to its steps, in the forms that planners print and people type."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from goalward.frontend.diagnostics import InputError
from goalward.frontend.model import Arguments, exact
from goalward.frontend.printing import show_call
from goalward.frontend.schedule import TimedStep
from goalward.frontend.syntax.document import Document
from goalward.frontend.syntax.parser import word_class

_NUMBER = r"[0-9]{1,30}(?:\.[0-9]{1,30})?"
_TIME = rf"-?{_NUMBER}(?:e[-+]?[0-9]{{1,2}})?"
_SPACE = r"[\s\ufeff\u200b\x1a]*+"
_STEP = re.compile(
    rf"""
    (?: (?:step[ \t]*+)? (?: (?P<time>{_TIME}) [ \t]*+ : | [0-9]++ [.)] (?=[\s(]) ) {_SPACE} )?
    (?P<step>
        \( (?P<lisp>[^()]*+) \)                                  # (move a b)
      | (?P<name>[^\s()]++) \( (?P<args>[^()]*+) \)              # move(a, b)
      | (?P<bare>[^()\[\n]++) (?:\({_NUMBER}\))? (?=[ \t]*+(?:\[|$))  # move a b (1)
    )
    (?: [ \t]*+ \[ (?P<note>[^\[\]\n]*+) \] )?                   # a duration
    {_SPACE}
    """,
    re.VERBOSE | re.MULTILINE,
)
_DURATION = re.compile(rf"\s*(?:d:\s*)?({_TIME})\s*(?:;.*)?")  # [1.5], or LPG's [D:1.5; C:1]
# A semicolon inside square brackets starts no comment.
_COMMENT = re.compile(r"(?P<kept>\[[^\[\]()\n]*+\])|;[^\n]*")


class WrittenStep(NamedTuple):
    action: str
    args: Arguments
    offset: int
    time: str | None
    note: str | None  # what follows in square brackets

    def __str__(self) -> str:
        return show_call(self.action, self.args)


def read_plan(document: Document) -> list[WrittenStep]:
    """The steps as listed or, if all have time stamps, by time. Raises InputError."""
    # Blanking the comments keeps every offset.
    text = _COMMENT.sub(lambda found: found["kept"] or " " * len(found[0]), document.text)
    if "\0" in text:
        raise _error(document, "this is not UTF-8 text; save the file as UTF-8", 0)
    steps = []
    valid_names: set[str] = set()
    at = len(text) - len(text.lstrip())
    while at < len(text):
        match = _STEP.match(text, at)
        if match is None:
            raise _error(document, _why_unreadable(text[at : at + 20]), at)
        written = match["lisp"] or match["bare"] or f"{match['name'] or ''} {match['args'] or ''}"
        words = written.replace(",", " ").split()
        if not words:
            raise _error(document, "this step is empty: expected (ACTION OBJECT ...)", at)
        for word in words:
            if word not in valid_names and word_class(word) not in ("NAME", "NUMBER"):
                raise _error(document, f"{word!r} cannot name an action or an object", at)
        valid_names.update(words)
        place, (time, note) = match.start("step"), match.group("time", "note")
        steps.append(WrittenStep(words[0], tuple(words[1:]), place, time, note))
        at = match.end()
    if all(step.time for step in steps):
        steps.sort(key=lambda step: float(step.time or 0))
    return steps


def timed_steps(document: Document, steps: Iterable[WrittenStep]) -> list[TimedStep]:
    """The steps of a temporal plan. Raises InputError."""
    schedule = []
    for step in steps:
        if step.time is None:
            message = f"the task is temporal, so this step needs a start time: 0.000: {step}"
            raise _error(document, message, step.offset)
        duration = None
        if step.note is not None:
            if not (found := _DURATION.fullmatch(step.note)):
                message = "expected this step's duration in the square brackets, such as [1.5]"
                raise _error(document, message, step.offset)
            duration = exact(Fraction(found[1]))
        schedule.append(TimedStep(exact(Fraction(step.time)), step.action, step.args, duration))
    return schedule


def _why_unreadable(start: str) -> str:
    if re.match(r"\(\s*(define|in-package)\b", start):
        return "this is a PDDL file, not a plan; the order is DOMAIN PROBLEM PLAN"
    if start.startswith("("):
        return "missing ')': a step is (ACTION OBJECT ...), with no parentheses inside"
    return "extra ')'" if start.startswith(")") else "expected a step: (ACTION OBJECT ...)"


def _error(document: Document, message: str, offset: int) -> InputError:
    return InputError(document.diagnostic("error", message, offset))
