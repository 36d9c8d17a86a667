"""Why the grammar refused a temporal form."""

from goalward.frontend.features import ARITHMETIC, DURATION_FORM, TIME_SPECIFIERS
from goalward.frontend.model import DURATION
from goalward.frontend.syntax.document import Document, suggestion
from goalward.frontend.syntax.parser import Node, Refusal, word_class

_TIMED_FORM = "the form is (at TIME (ATOM)), (at TIME (not (ATOM))) or (at TIME (= (F) NUMBER))"
_NO_DURATION = f"a duration is a comparison with {DURATION}; {DURATION_FORM}"

Mistake = tuple[str, int]  # a message and its offset


def temporal_mistake(document: Document, refusal: Refusal) -> Mistake | None:
    """None unless the refusal is about time."""
    if len(refusal.unclosed) < 2 or not refusal.unclosed[1].items:
        return None
    _, section, *inner = refusal.unclosed
    if not inner:
        return _among_parts(section, refusal)
    if section.items[0] == ":init":
        return _in_init(document, refusal)
    if section.items[-1] == ":duration" and len(inner) == 1:
        head = _leading_words(inner[0]).partition(" ")[0]
        if head in ARITHMETIC or (not head and word_class(refusal.token) == "VARIABLE"):
            return _NO_DURATION, document.offset_of(inner[0], 0)
    return _at_specifier(document, refusal) if refusal.token == "(" else None


def _among_parts(section: Node, refusal: Refusal) -> Mistake | None:
    kind, token, at = section.items[0], refusal.token, refusal.offset
    if kind == ":action" and token in (":duration", ":condition"):
        return f"'{token}' is for a (:durative-action ...); an :action has a :precondition", at
    if kind == ":durative-action" and token == ":precondition":
        message = (
            "a durative action has a :condition, not a :precondition; put each part of it in "
            "(at start ...), (over all ...) or (at end ...)"
        )
        return message, at
    return (_NO_DURATION, at) if section.items[-1] == ":duration" else None


def _in_init(document: Document, refusal: Refusal) -> Mistake | None:
    *_, parent, node = refusal.unclosed
    token, at, items = refusal.token, refusal.offset, node.items
    if items == ("at",) and word_class(token) == "NEGATIVE":
        return f"the time {token} is negative, but a plan starts at 0", at
    if items[:1] != ("at",) or token != "(":
        return None
    if len(items) == 3 and not isinstance(items[2], str):
        return (
            f"one part too many in (at {items[1]} ...): give each its own (at {items[1]} ...)",
            at,
        )
    if _is_at_a_time(node) and parent.items == ("not",):
        return _negation_outside(f"at {items[1]}"), document.offset_of(node, 0)
    if len(items) <= 2:
        return f"an argument has no parentheses, and a time is a plain number: {_TIMED_FORM}", at
    return None


def _at_specifier(document: Document, refusal: Refusal) -> Mistake | None:
    """Where a part in parentheses follows what is, or nearly is, a time specifier."""
    _, section, *enclosing, node = refusal.unclosed
    time, at = _leading_words(node), document.offset_of(node, 0)
    is_durative = section.items[0] == ":durative-action"
    outer = next((each for each in map(_leading_words, enclosing) if each in TIME_SPECIFIERS), None)
    if _is_at_a_time(node):
        return f"a time, as in ({time} ...), can be used only in :init", at
    if time not in TIME_SPECIFIERS:
        if is_durative and not outer and (hint := suggestion(time, TIME_SPECIFIERS)):
            return f"unknown time specifier '{time}'{hint}", at
        if is_durative and not outer and time in ("at", "over"):
            return (
                f"'{time}' alone is no time specifier: write 'at start', 'over all' or 'at end'",
                at,
            )
        return None
    if not is_durative:
        return f"'{time}' can be used only in a (:durative-action ...)", at
    if len(node.items) > 2:
        return (
            f"one part too many in ({time} ...): join several parts with (and ...)",
            refusal.offset,
        )
    if outer:
        return f"'{time}' is inside '{outer}', but time specifiers do not nest", at
    if enclosing and enclosing[-1].items == ("not",):
        return _negation_outside(time), at
    return None


def _is_at_a_time(node: Node) -> bool:
    head, _, time = _leading_words(node).partition(" ")
    return head == "at" and len(node.items) == 2 and word_class(time) == "NUMBER"


def _negation_outside(time: str) -> str:
    return f"'not' goes inside the time: write ({time} (not ...))"


def _leading_words(node: Node) -> str:
    return " ".join(item for item in node.items[:2] if isinstance(item, str))
