"""Where a parenthesis is missing or extra.

The grammar stops within a section of the mistake. Inside that section, the first line whose
indentation disagrees with its parentheses shows what the author meant.
"""

from collections.abc import Iterator
from typing import NamedTuple

from goalward.frontend.document import Document
from goalward.frontend.parser import Refusal, tokens

TAB_WIDTH = 8


class _Token(NamedTuple):
    text: str
    offset: int
    indent: int  # of its line
    starts_line: bool


def find_imbalance(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    """A message and its offset, if unbalanced parentheses explain the refusal."""
    if not _is_misplaced(refusal):
        return None
    surplus = 0
    for token, _ in tokens(document.text):
        document.count_item()
        surplus += (token == "(") - (token == ")")
    if surplus > 0 and refusal.unclosed:
        return _missing(document, refusal)
    return _extra(document, refusal) if surplus < 0 else None


def _is_misplaced(refusal: Refusal) -> bool:
    """Whether the token could be right at another depth, rather than a mistake of its own."""
    if refusal.token in ("", "(", ")") or refusal.token.startswith(":"):
        return True
    return not refusal.unclosed or not refusal.unclosed[-1].items or "(" in refusal.expected


def _layout(document: Document, start: int, stop: int) -> Iterator[_Token]:
    text = document.text
    line_end = -1
    indent = 0
    for token, offset in tokens(text, start):
        if offset >= stop:
            return
        document.count_item()
        starts_line = False
        if offset > line_end:
            before = text[text.rfind("\n", 0, offset) + 1 : offset].expandtabs(TAB_WIDTH)
            indent = len(before) - len(before.lstrip())
            starts_line = indent == len(before)
            line_end = text.find("\n", offset) % (len(text) + 1)
        yield _Token(token, offset, indent, starts_line)


def _refused_at(refusal: Refusal) -> tuple[int, int]:
    """The offset of what is out of place, and how many nodes are open around it."""
    unclosed = refusal.unclosed
    if len(unclosed) > 1 and not unclosed[-1].items and refusal.token not in ("", ")"):
        return unclosed[-1].offset, len(unclosed) - 1
    return refusal.offset, len(unclosed)


def _last_section(refusal: Refusal, depth: int) -> int:
    """Where the section that was being read, or was read last, starts."""
    if depth > 1:
        return refusal.unclosed[1].offset
    last = refusal.unclosed[0].items[-1:] if depth else ()
    return getattr(last[0], "offset", refusal.unclosed[0].offset) if last else 0


def _missing(document: Document, refusal: Refusal) -> tuple[str, int]:
    stop, depth = _refused_at(refusal)
    culprit = refusal.unclosed[depth - 1].offset
    start = culprit if depth > 1 else _last_section(refusal, depth)
    opened: list[_Token] = []
    end = start
    for token in _layout(document, start, stop):
        # Some authors do not indent the contents of a section at all.
        if token.starts_line and token.text != ")" and len(opened) > 1:
            if token.indent <= opened[-1].indent and token.indent > opened[0].indent:
                culprit = opened[-1].offset
                break
        if token.text == "(":
            opened.append(token)
        elif token.text == ")" and opened:
            opened.pop()
        end = token.offset + len(token.text)
    return f"missing ')': {_describe(document, culprit)} is not closed", end


def _extra(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    stop, depth = _refused_at(refusal)
    opened: list[_Token] = []
    closed = closer = None
    for token in _layout(document, 0, stop):
        if token.starts_line and closed and token.text != ")":
            in_section = closed.offset >= _last_section(refusal, depth)
            if depth and in_section and closed.starts_line and token.indent > closed.indent + 1:
                break
        closed = None
        if token.text == "(":
            opened.append(token)
        elif token.text == ")" and opened:
            closed, closer = opened.pop(), token
    else:
        if refusal.token == ")" and (depth or not closed):
            early = f"{_describe(document, opened[-1].offset)} too early" if opened else "nothing"
            return f"extra ')': it closes {early}", stop
        if refusal.token == ")":
            return "extra ')': (define ...) is already closed", stop
    if closed is None or closer is None:
        return None
    message = f"extra ')' here or just before: {_describe(document, closed.offset)} ends too early"
    return message, closer.offset


def _describe(document: Document, offset: int) -> str:
    head, _ = next(tokens(document.text, offset + 1), ("", 0))
    return f"the '({head.strip('()')}' of line {document.line_of(offset)}"
