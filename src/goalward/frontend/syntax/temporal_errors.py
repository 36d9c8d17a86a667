"""Why the grammar refused a temporal form."""

from goalward.frontend.features import DURATION_FORM, TIME_SPECIFIERS
from goalward.frontend.model import DURATION
from goalward.frontend.syntax.document import Document, suggestion
from goalward.frontend.syntax.parser import Node, Refusal, word_class

_TIMED_FORM = "the form is (at TIME (ATOM)), (at TIME (not (ATOM))) or (at TIME (= (F) NUMBER))"


def temporal_mistake(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    """A message and its offset, if the refusal is about time."""
    if len(refusal.unclosed) < 2 or not refusal.unclosed[1].items:
        return None
    section, node = refusal.unclosed[1], refusal.unclosed[-1]
    if section.items[0] == ":init":
        message = _in_init(refusal)
    elif node is section:
        message = _among_parts(section, refusal.token)
    elif section.items[-1] == ":duration" and not node.items and refusal.token[:1] in "?0123456789":
        message = f"a duration is a comparison with {DURATION}; {DURATION_FORM}"
    else:
        return _at_specifier(document, refusal)
    return (message, refusal.offset) if message else None


def _in_init(refusal: Refusal) -> str | None:
    token, items = refusal.token, refusal.unclosed[-1].items
    if items == ("at",) and word_class(token) == "NEGATIVE":
        return f"the time {token} is negative, but a plan starts at 0"
    if items[:1] != ("at",) or token != "(":
        return None
    if len(items) == 3 and not isinstance(items[2], str):
        return f"one part too many in (at {items[1]} ...): give each its own (at {items[1]} ...)"
    if len(items) == 1 or (len(items) == 2 and items[1] in ("start", "end")):
        return f"a time in :init is a plain number: {_TIMED_FORM}"
    return None


def _among_parts(action: Node, token: str) -> str | None:
    kind = action.items[0]
    if kind == ":action" and token in (":duration", ":condition"):
        return f"'{token}' is for a (:durative-action ...); an :action has a :precondition alone"
    if kind == ":durative-action" and token == ":precondition":
        return (
            "a durative action has a :condition, not a :precondition; put each part of it in "
            "(at start ...), (over all ...) or (at end ...)"
        )
    if action.items[-1] == ":duration" and token != ")":
        return f"a duration is a comparison with {DURATION}; {DURATION_FORM}"
    return None


def _at_specifier(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    """Where a part in parentheses follows what is, or nearly is, a time specifier."""
    _, section, *enclosing, node = refusal.unclosed
    if refusal.token != "(":
        return None
    time, at = _leading_words(node), document.offset_of(node, 0)
    is_durative = section.items[0] == ":durative-action"
    outer = next((each for each in map(_leading_words, enclosing) if each in TIME_SPECIFIERS), None)
    if time not in TIME_SPECIFIERS:
        if is_durative and not outer and (hint := suggestion(time, TIME_SPECIFIERS, cutoff=0.5)):
            return f"unknown time specifier '{time}'{hint}", at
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
        return f"'not' goes inside the time specifier: write ({time} (not ...))", at
    return None


def _leading_words(node: Node) -> str:
    return " ".join(item for item in node.items[:2] if isinstance(item, str))
