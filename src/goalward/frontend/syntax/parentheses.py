"""Where a parenthesis is missing or extra.

The grammar stops within a section of the mistake. Inside that section, the first line whose
indentation disagrees with its parentheses shows what the author meant.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from goalward.frontend.syntax.document import Document
from goalward.frontend.syntax.parser import Node, Refusal, tokens, word_class

TAB_WIDTH = 8
SECTIONS = frozenset(
    """:domain :requirements :types :constants :predicates :functions :derived :action
    :durative-action :objects :init :goal :metric""".split()  # noqa: SIM905
)
_ACTION_PARTS = (":parameters", ":precondition", ":duration", ":condition", ":effect")


class _Token(NamedTuple):
    text: str
    offset: int
    indent: int  # of its line
    starts_line: bool
    number: int


def find_imbalance(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    """A message and its offset, if unbalanced parentheses explain the refusal."""
    surplus = 0
    for token, _ in tokens(document.text):
        document.count_item()
        surplus += (token == "(") - (token == ")")
    token, unclosed = refusal.token, refusal.unclosed
    just_opened = bool(unclosed) and not unclosed[-1].items
    if surplus > 0 and just_opened and token == "(":
        return "extra '('", refusal.offset
    if not unclosed and "$END" not in refusal.expected and token not in ("define", ")"):
        return None  # hardly PDDL at all
    if surplus < 0 and "(" in refusal.expected and _can_follow_opening(token):
        return f"missing '(' before '{token}'", refusal.offset
    # A wrong word in the middle of a node is a mistake of its own.
    if unclosed and not just_opened and word_class(token) in ("NAME", "VARIABLE", "NUMBER"):
        return None
    if surplus > 0 and unclosed:
        return _missing(document, refusal)
    return _extra(document, refusal) if surplus < 0 else None


def _can_follow_opening(token: str) -> bool:
    return token not in ("", "(", ")", *_ACTION_PARTS)


def _layout(document: Document, start: int, stop: int) -> Iterator[_Token]:
    text = document.text
    line_end = -1
    indent = 0
    for number, (token, offset) in enumerate(tokens(text, start)):
        if offset >= stop:
            return
        document.count_item()
        starts_line = False
        if offset > line_end:
            before = text[text.rfind("\n", 0, offset) + 1 : offset].expandtabs(TAB_WIDTH)
            indent = len(before) - len(before.lstrip())
            starts_line = indent == len(before)
            line_end = text.find("\n", offset) % (len(text) + 1)
        yield _Token(token, offset, indent, starts_line, number)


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
    if depth == 0:
        return 0
    definition = refusal.unclosed[0]
    last = definition.items[-1] if definition.items else None
    return (last if isinstance(last, Node) else definition).offset


def _missing(document: Document, refusal: Refusal) -> tuple[str, int]:
    stop, depth = _refused_at(refusal)
    if depth > 1 and (later := _missing_later(document, refusal)):
        return later
    culprit = refusal.unclosed[depth - 1].offset
    end = start = culprit if depth > 1 else _last_section(refusal, depth)
    opened: list[_Token] = []
    unindented: set[_Token] = set()  # nodes whose author does not indent their contents
    for token in _layout(document, start, stop):
        is_inner = len(opened) > 1 and token.indent > opened[0].indent
        if token.starts_line and token.text != ")" and is_inner:
            parent = opened[-1]
            if token.indent <= parent.indent and token.number <= parent.number + 2:
                unindented.add(parent)
            if token.indent <= parent.indent and parent not in unindented:
                culprit = parent.offset
                break
        if token.text == "(":
            opened.append(token)
        elif token.text == ")" and opened:
            opened.pop()
        end = token.offset + len(token.text)
    return _not_closed(document, culprit), end


def _missing_later(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    """If the refused section is balanced, the later one that is not, or else the (define."""
    definition, refused = (node.offset for node in refusal.unclosed[:2])
    opened: list[_Token] = []
    is_balanced = False
    end = refused
    for token, following in pairwise(chain(_layout(document, refused, len(document.text)), [None])):
        assert token is not None
        if token.text == "(":
            if following and following.text in SECTIONS and token.offset > refused:
                if opened:
                    return (_not_closed(document, opened[0].offset), end) if is_balanced else None
                is_balanced = True
            opened.append(token)
        elif token.text == ")" and opened:
            opener = opened.pop()
            # The last section may have taken the (define's parenthesis, unless they line up.
            if opener.offset == refused and token.starts_line:
                is_balanced = token.indent == opener.indent > 0
        end = token.offset + len(token.text)
    if not is_balanced:
        return None
    return _not_closed(document, opened[0].offset if opened else definition), end


def _not_closed(document: Document, offset: int) -> str:
    return f"missing ')': {_describe(document, offset)} is not closed"


def _extra(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    stop, depth = _refused_at(refusal)
    section = _last_section(refusal, depth)
    opened: list[_Token] = []
    closed = closer = None  # the node that the token before this one closed, and that token
    in_a_row = 0
    for token in _layout(document, 0, stop):
        # A lone ")" ends an atom, and no atom is meant to go on into the next line.
        is_suspect = depth and in_a_row > 1 and token.starts_line and token.text != ")"
        if is_suspect and closed and closed.offset >= section and _continues(closed, token):
            break
        in_a_row = in_a_row + 1 if token.text == ")" else 0
        closed = None
        if token.text == "(":
            opened.append(token)
        elif token.text == ")" and opened:
            closed, closer = opened.pop(), token
    else:
        if refusal.token == ")":
            ended = f"{_describe(document, opened[-1].offset)} too early" if opened else "nothing"
            return f"extra ')' here or before: this one closes {ended}", stop
    if closed is None or closer is None:
        return None
    message = f"extra ')' here or just before: {_describe(document, closed.offset)} ends too early"
    return message, closer.offset


def _continues(opening: _Token, token: _Token) -> bool:
    """Whether the token is indented as a part of the node that starts at `opening`."""
    return opening.starts_line and token.indent > opening.indent + 1


def _describe(document: Document, offset: int) -> str:
    head, _ = next(tokens(document.text, offset + 1), ("", 0))
    return f"the '({head.strip('()')}' of line {document.line_of(offset)}"
