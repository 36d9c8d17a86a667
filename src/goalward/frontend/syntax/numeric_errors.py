"""Why the grammar refused a numeric form."""

from goalward.frontend import features
from goalward.frontend.syntax.document import Document
from goalward.frontend.syntax.parser import Refusal, tokens, word_class

NUMERIC_TYPES = ("int", "integer", "float", "real", "double", "numeric", "num", "numbers")

_HAVE_EXPRESSIONS = (":action", ":durative-action", ":derived", ":init", ":goal", ":metric")
_TAKE_NUMBERS = features.OPERATORS | features.UPDATES
_VALUE_FORM = "the form is (= (FUNCTION OBJECT ...) NUMBER)"


def numeric_mistake(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    """A message and its offset, if the refusal is about numbers."""
    if len(refusal.unclosed) < 2 or not refusal.unclosed[1].items:
        return None
    token, at = refusal.token, refusal.offset
    section, node = refusal.unclosed[1].items[0], refusal.unclosed[-1]
    if section == ":functions" and token in NUMERIC_TYPES and refusal.expected == ["number"]:
        return f"a function's type is 'number', not '{token}'", at
    if section not in _HAVE_EXPRESSIONS:
        return None
    head = node.items[0] if node.items else ""
    if token == "-" and document.text[at + 1 : at + 2].isalpha() and head in _TAKE_NUMBERS:
        return "to negate a function, write (- (FUNCTION ...))", at
    if section == ":init" and head == "=" and token == "-":
        return "a negative number has no space after its sign, as in -3", at
    if operator := _infix_operator(document, refusal):
        return features.foreign_operator(operator) or features.INFIX_HINT.format(operator), at
    if message := features.number_mistake(token):
        return message, at
    if not head and word_class(token) == "NEGATIVE":
        return f"write the number {token} without parentheses, or subtract with (- A B)", at
    if section == ":init" and head == "=":
        if token == ")" and len(node.items) == 2:
            return f"the value is missing: {_VALUE_FORM}", at
        return f"a value in :init is one plain number, such as -2.5: {_VALUE_FORM}", at
    if head and (token == "(" or word_class(token) == "NEGATIVE"):
        message = features.foreign_operator(head) or features.misplaced(head) or _unspaced(head)
        if message and head != "=":
            return message, document.offset_of(node, 0)
    return None


def _infix_operator(document: Document, refusal: Refusal) -> str | None:
    """The operator of (a + b), ((f) + b) or (+ (f) - b)."""
    token, items = refusal.token, refusal.unclosed[-1].items
    if not items and (token == "(" or word_class(token) in ("VARIABLE", "NEGATIVE")):
        candidates = [_after(document, refusal.offset)]
    elif items and not items[0].startswith((":", "?")):
        # In (at ?x - place) and (at ?x - place ?y), the dash is a type's.
        is_typed = token == "-" and len(items) > 1 and isinstance(items[-1], str)
        candidates = [*items[1:], "" if is_typed else token]
    else:
        return None
    words = [word for word in candidates if isinstance(word, str) and not word.isalpha()]
    return next((w for w in words if w in features.OPERATORS or features.foreign_operator(w)), None)


def _after(document: Document, offset: int) -> str:
    """The token that follows the word or the balanced group at `offset`."""
    depth = 0
    for token, at in tokens(document.text, offset):
        document.count_item()
        if depth == 0 and at > offset:
            return token
        depth += (token == "(") - (token == ")")
    return ""


def _unspaced(head: str) -> str | None:
    operand = head.lstrip("+*/<=>")
    operator = head.removesuffix(operand)
    return f"put a space after the '{operator}' in '{head}'" if operand and operator else None
