"""A file being read: its text as the parser sees it, and messages located in it."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Literal

from goalward.frontend.diagnostics import Diagnostic, InputError, UnsupportedError
from goalward.frontend.parser import Node, tokens
from goalward.frontend.source import Source

ITEMS_PER_TICK = 1000
MAX_ERRORS = 10
# Comparing names takes time in their number and the square of their length.
MAX_CANDIDATES = 20_000
MAX_NAME_COMPARED = 100


class Document:
    def __init__(self, source: Source, tick: Callable[[], None] | None = None) -> None:
        self.name = str(source.name)
        self.tick = tick or (lambda: None)
        self.warnings: list[Diagnostic] = []
        self._errors: list[InputError] = []
        self._until_tick = ITEMS_PER_TICK
        written = source.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        if not written.isascii():
            from unicodedata import normalize

            # The dotted capital I is the one letter that gets longer in lower case.
            written = normalize("NFC", written).replace("\u0130", "I")
        self._written = written
        self.text = written.lower()

    def count_item(self) -> None:
        """Call for each small piece of work, so that a time limit can end the reading."""
        self._until_tick -= 1
        if not self._until_tick:
            self._until_tick = ITEMS_PER_TICK
            self.tick()

    def defer(self, error: InputError) -> None:
        """Keep an error that spoils only one part, so that one run can report several."""
        self._errors.append(error)
        if len(self._errors) >= MAX_ERRORS:
            self.raise_deferred()

    def raise_deferred(self) -> None:
        if self._errors:
            found = [each for error in self._errors for each in error.diagnostics]
            # With an unsupported feature in it, mending the mistakes would not help.
            unsupported = any(isinstance(error, UnsupportedError) for error in self._errors)
            kind = UnsupportedError if unsupported else InputError
            raise kind(*sorted(found, key=lambda each: (each.line, each.column))) from None

    def diagnostic(
        self, severity: Literal["error", "warning", "note"], message: str, offset: int
    ) -> Diagnostic:
        start = self.text.rfind("\n", 0, offset) + 1
        end = self.text.find("\n", offset)
        written = self._written[start : end if end >= 0 else None]
        column = offset - start + 1
        return Diagnostic(severity, message, self.name, self.line_of(offset), column, written)

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def offset_of(self, node: Node, item: int | None = None) -> int:
        """Where a node starts, or one of its items. Only messages need this, so it scans."""
        if item is None:
            return node.offset
        depth = 0
        for token, offset in tokens(self.text, node.offset + 1):
            if depth == 0:
                if item == 0 or token == ")":
                    return offset
                item -= 1
            depth += (token == "(") - (token == ")")
        return node.offset

    def error(self, message: str, node: Node, item: int | None = None) -> InputError:
        return InputError(self.diagnostic("error", message, self.offset_of(node, item)))

    def unsupported(self, message: str, node: Node, item: int | None = None) -> UnsupportedError:
        return UnsupportedError(self.diagnostic("error", message, self.offset_of(node, item)))

    def warn(self, message: str, node: Node, item: int | None = None) -> None:
        self.warnings.append(self.diagnostic("warning", message, self.offset_of(node, item)))


def suggestion(word: str, names: Iterable[str], otherwise: str = "") -> str:
    """A clause that offers the name nearest to a misspelt word, if there is one."""
    from difflib import get_close_matches

    if len(word) > MAX_NAME_COMPARED:
        return otherwise
    candidates = list(islice(names, MAX_CANDIDATES))
    # Two swapped letters are much of a short name, which difflib would then miss.
    near = [name for name in candidates if _swaps_two_letters(word, name)]
    near = near or get_close_matches(word, candidates, n=1, cutoff=0.7)
    return f"; did you mean '{near[0]}'?" if near else otherwise


def _swaps_two_letters(word: str, name: str) -> bool:
    if len(word) != len(name) or sorted(word) != sorted(name):
        return False
    return sum(a != b for a, b in zip(word, name, strict=True)) == 2


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
