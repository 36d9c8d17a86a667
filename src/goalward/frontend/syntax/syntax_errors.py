"""Says in plain words why the grammar refused a document."""

from goalward.frontend import features
from goalward.frontend.diagnostics import InputError, UnsupportedError
from goalward.frontend.limits import MAX_PARENTHESES
from goalward.frontend.printing import series
from goalward.frontend.syntax.document import Document, suggestion
from goalward.frontend.syntax.numeric_errors import NUMERIC_TYPES, numeric_mistake
from goalward.frontend.syntax.parentheses import find_imbalance
from goalward.frontend.syntax.parser import Node, Refusal, word_class
from goalward.frontend.syntax.temporal_errors import temporal_mistake

_CLASS_NAMES = {
    "NAME": "a name",
    "VARIABLE": "a variable such as ?x",
    "NUMBER": "a number",
    "KEY": "a word such as :strips",
    "$END": "the end of the file",
}
_FORMS = {
    "not": "(not CONDITION)",
    "imply": "(imply CONDITION CONDITION)",
    "exists": "(exists (?x - TYPE) CONDITION)",
    "forall": "(forall (?x - TYPE) BODY)",
    "when": "(when CONDITION EFFECT)",
    "=": "(= A B)",
    ":action": "(:action NAME :parameters (...) :precondition ... :effect ...)",
    ":durative-action": "(:durative-action NAME :parameters (...) :duration ... :condition ... "
    ":effect ...)",
    ":derived": "(:derived (NAME ?x ...) CONDITION)",
    ":goal": "(:goal CONDITION)",
    ":metric": "(:metric minimize EXPRESSION), or maximize",
}
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
_ACTIONS = (":action", ":durative-action")
_TAKE_ONE_PART = ("not", "imply", "exists", "forall", "when", *_ACTIONS, ":derived", ":goal")


def explain_refusal(document: Document, refusal: Refusal) -> InputError:
    if len(refusal.unclosed) == MAX_PARENTHESES:
        limit = f"parentheses are nested deeper than the limit of {MAX_PARENTHESES}"
        return UnsupportedError(document.diagnostic("error", limit, refusal.offset))
    found = _bad_text(document, refusal) or find_imbalance(document, refusal)
    # After a missing ")", an innocent atom such as (assign ?x ?y) would look like a feature.
    is_opening = refusal.token == "("
    if not (found and is_opening) and (feature := _unsupported_feature(refusal)):
        at = refusal.unclosed[-1].offset if is_opening else refusal.offset
        return UnsupportedError(document.diagnostic("error", feature, at))
    message, at = (
        found
        or temporal_mistake(document, refusal)
        or numeric_mistake(document, refusal)
        or _bad_form(document, refusal)
    )
    return InputError(document.diagnostic("error", message, at))


def _head(node: Node) -> str:
    return node.items[0] if node.items and isinstance(node.items[0], str) else ""


def _unsupported_feature(refusal: Refusal) -> str | None:
    token, unclosed = refusal.token, refusal.unclosed
    if len(unclosed) < 2:
        return None
    if token.startswith(":"):
        return features.refusal(token)
    if token == "#t":
        return "'#t': continuous change over time is not supported"
    section, head = _head(unclosed[1]), _head(unclosed[-1])
    is_name = word_class(token) == "NAME" and token not in NUMERIC_TYPES
    if section == ":functions" and refusal.expected == ["number"] and (is_name or token == "("):
        return "functions that give objects (object fluents) are not supported"
    if token != "(" and word_class(token) != "NEGATIVE":
        return None
    if section == ":init" and head == "or":
        return "'or' in :init: uncertain initial states are not supported"
    return features.refusal(head)


def _bad_text(document: Document, refusal: Refusal) -> tuple[str, int] | None:
    token = refusal.token
    if not token and not refusal.unclosed:
        return "the file is empty: it has no (define ...)", 0
    if "\0" in document.text[:100] or "\ufffd" in token:
        return "this is not UTF-8 text; save the file as UTF-8", refusal.offset
    if document.text.startswith(("#", "//", "/*", "%"), refusal.offset):
        return f"unexpected '{token}': comments start with ';'", refusal.offset
    if dashes := [char for char in token if char in _DASHES]:
        message = f"'{dashes[0]}' is a typographic dash: type a plain '-'"
        return message, refusal.offset + token.index(dashes[0])
    if "," in token:
        message = "PDDL has no commas: separate with spaces, and write decimals with a point"
        return message, refusal.offset + token.index(",")
    if mistake := token.startswith("-") and features.number_mistake(token):
        return mistake, refusal.offset
    if token not in ("", "(", ")", "-") and word_class(token) == "$INVALID":
        return f"{token!r} is not a valid name", refusal.offset
    return None


def _bad_form(document: Document, refusal: Refusal) -> tuple[str, int]:
    token, expected, at = refusal.token, refusal.expected, refusal.offset
    if not refusal.unclosed:
        if "$END" in expected:
            return "text after the end of (define ...): a file holds one domain or problem", at
        return (
            f"expected (define (domain NAME) ...) or (define (problem NAME) ...), found '{token}'",
            at,
        )
    node = refusal.unclosed[-1]
    head = _head(node)
    if token == "(" and not node.items and "and" in expected:
        return "expected a name after '(': join several parts with (and ...)", node.offset
    if token == "(" and head in _TAKE_ONE_PART and "(" not in expected and len(node.items) > 1:
        return f"one part too many in ({head} ...): join several parts with (and ...)", at
    if token == "(" and "NAME" in expected and head and not head.startswith(":"):
        return _bad_connective(head, refusal), document.offset_of(node, 0)
    if word_class(token) == "NAME" and "VARIABLE" in expected and "NAME" not in expected:
        if node.items and str(node.items[-1]).endswith("-"):
            return f"put a space before the dash in '{node.items[-1]}'", at
        return f"expected a variable, found '{token}'; write '?{token}' or '- {token}'", at
    if word_class(token) == "VARIABLE" and "NAME" in expected and node.items:
        return (
            f"expected a name, found '{token}': variables belong in parameters and conditions",
            at,
        )

    keywords = [word for word in expected if word.islower()]
    found = f"'{token}'" if token else "the end of the file"
    if hint := suggestion(token, keywords):
        return f"unexpected {found}{hint}", at
    form = f"; the form is {_FORMS[head]}" if head in _FORMS else ""
    return f"expected {_alternatives(expected)}, found {found}{form}", at


def _bad_connective(head: str, refusal: Refusal) -> str:
    """Something that was read as an atom has parentheses inside it."""
    if head not in features.RESERVED:
        plain = f"the arguments of '{head}' must be names or variables, without parentheses"
        if (
            len(refusal.unclosed) > 1
            and _head(refusal.unclosed[-2]) in features.OPERATORS | features.UPDATES
        ):
            return plain
        hint = suggestion(head, [*features.RESERVED, *sorted(features.UPDATES)], cutoff=0.6)
        return f"unknown keyword '{head}'{hint}" if hint else plain
    section = refusal.unclosed[min(1, len(refusal.unclosed) - 1)]
    if _head(section) == ":init":
        return f"'{head}' cannot be used in :init, which is a plain list of atoms"
    if _head(section) in _ACTIONS and section.items[-1] == ":effect":
        if _head(refusal.unclosed[-2]) == "not":
            return "in an effect, (not ...) takes a single atom"
        if head in ("or", "imply", "exists"):
            return f"'{head}' is for conditions, and cannot be an effect"
    if head == "when":
        return f"'{head}' is for effects, and cannot be used in a condition"
    return f"'{head}' cannot be used here"


def _alternatives(expected: list[str]) -> str:
    if "NAME" in expected:  # keywords are names too, and would only lengthen the list
        expected = [word for word in expected if not word.islower()]
    names = [
        _CLASS_NAMES.get(word, f"'{word}'")
        for word in expected
        if word not in ("NEGATIVE", "STRING", "in-package")
    ]
    return series(names, "or")
