"""Reads a heuristic's table: CSV rows of `facts,value`, with any further cells as notes."""

import csv
import io
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from goalward.api.states.atoms import COMPARISON, check_atom
from goalward.frontend.checking.declarations import Signatures, predicates_in_use
from goalward.frontend.diagnostics import Diagnostic, InputError
from goalward.frontend.model import Problem
from goalward.frontend.source import Source
from goalward.task.names import Call, GroundLiteral

DECIMAL = r"(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:e[+-]?[0-9]{1,2})?"
NUMBER = rf"[+-]?(?:{DECIMAL}|inf|infinity|∞)"
NUMERAL = rf"{NUMBER}|[-+\u2212]?[0-9][0-9.,]*"  # as a spreadsheet may write one
LITERAL = re.compile(r"[\s,]*(?:\(\s*not\s*\(([^()]*)\)\s*\)|\(([^()]*)\))[\s,]*")
# Between facts and a value, a value and facts, or facts and a note.
SEPARATORS = (r'\)[ "]*([,;\t])[ "]*[-+.\di∞]', r'[\df∞][ "]*([,;\t])[ "]*\(', r'\)[ "]*([,;\t])')
EXAMPLE = "a row looks like (at a),4"
NO_COMPARISONS = (
    "a table tells states apart by their facts, and cannot compare numbers; "
    "for that, write the heuristic as a Python function"
)


class TableRow(NamedTuple):
    literals: list[GroundLiteral]
    value: Fraction | float  # the only float is inf
    line: int


def read_table(source: Source, problem: Problem) -> list[TableRow]:
    """Raises InputError. Rows above the first with a fact or a number are its header."""
    rows: list[TableRow] = []
    members = {kind: set(names) for kind, names in problem.members.items()}
    predicates = predicates_in_use(problem)
    for line, cells in _records(source):
        if not rows and _is_header(cells):
            continue
        try:
            if any(COMPARISON.search(cell) for cell in cells if cell[0] == "("):
                raise ValueError(NO_COMPARISONS)
            facts, value = _facts_and_value(cells, predicates)
            literals = list(_literals(facts.lower(), problem, predicates, members))
            rows.append(TableRow(literals, _value(value), line))
        except ValueError as error:
            raise InputError(Diagnostic("error", str(error), source.name, line)) from None
    if not rows:
        raise InputError(Diagnostic("error", f"the table has no rows; {EXAMPLE}", source.name))
    return rows


def _records(source: Source) -> Iterator[tuple[int, list[str]]]:
    text = source.text.removeprefix("\ufeff")
    if "\0" in text:
        raise InputError(Diagnostic("error", "this is not UTF-8 text; save it so", source.name))
    # Spreadsheets separate cells by whichever of these their language prefers.
    separator = next(filter(None, (re.search(each, text, re.I) for each in SEPARATORS)), None)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator[1] if separator else ",",
        skipinitialspace=True,
    )
    try:
        for record in reader:
            cells = [cell.strip() for cell in record if cell.strip()]
            if cells and not cells[0].startswith(("#", ";", "```")):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(Diagnostic("error", str(error), source.name, reader.line_num)) from None


def _is_header(cells: list[str]) -> bool:
    return not any(cell[0] == "(" or re.fullmatch(NUMBER, cell.lower()) for cell in cells)


def _facts_and_value(cells: list[str], predicates: Signatures) -> tuple[str, str]:
    """The cell of facts and the one beside it, on either side. The others are notes."""
    if len(cells) < 2:
        raise ValueError(f"expected 2 cells, but found 1; {EXAMPLE}")
    facts = [cell for cell in cells if _head(cell) in predicates]
    if len(facts) > 1:
        raise ValueError("facts are in several cells: put them in one, with spaces between")
    # Where none looks right, the likeliest is chosen, so that the error is about that one.
    written = next(iter(facts + [cell for cell in cells if cell[0] == "("] + cells))
    numbers = [cell for cell in cells if re.fullmatch(NUMERAL, cell.lower())]
    if len(numbers) > 1:
        raise ValueError(
            f"either of {numbers[0]} and {numbers[1]} could be the value: "
            "write decimals with a point, and put a word in a note"
        )
    at = cells.index(written)
    beside = cells[at + 1 : at + 2] + cells[:at][-1:]
    return written, next((cell for cell in beside if cell in numbers), beside[0])


def _head(cell: str) -> str | None:
    """The predicate of the first literal, if the cell starts with one."""
    found = LITERAL.match(cell.lower())
    return found and next(iter((found[1] or found[2] or "").split()), None)


def _literals(
    text: str, problem: Problem, predicates: Signatures, members: dict[str, set[str]]
) -> Iterator[GroundLiteral]:
    place = 0
    while place < len(text):
        found = LITERAL.match(text, place)
        if not found or not (words := (found[1] or found[2] or "").split()):
            raise ValueError(f"expected a fact in parentheses, not '{text[place:]}'; {EXAMPLE}")
        atom = Call(words[0], tuple(words[1:]))
        check_atom(problem, atom)
        for arg, (_, types) in zip(atom.arguments, predicates[atom.name], strict=True):
            if not any(arg in members.get(kind, ()) for kind in types):
                raise ValueError(f"in {atom}, '{arg}' is no {' or '.join(types)}")
        yield GroundLiteral(atom, found[1] is None)
        place = found.end()


def _value(text: str) -> Fraction | float:
    number = text.lower().replace("\u2212", "-")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
        raise ValueError(f"'{text}' is ambiguous: drop the comma, or write a decimal point")
    number = number.replace(",", ".")
    if not re.fullmatch(NUMBER, number):
        raise ValueError(f"expected a number such as 4, 2.5 or inf, not '{text}'")
    is_infinite = number.endswith(("inf", "infinity", "∞"))
    value = (-math.inf if number[0] == "-" else math.inf) if is_infinite else Fraction(number)
    if value < 0:
        raise ValueError(f"the value {text} is negative")
    return value
