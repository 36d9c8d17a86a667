"""What domain and problem files have in common."""

from collections import defaultdict

from goalward.frontend.features import REQUIREMENTS
from goalward.frontend.syntax.document import MAX_WARNINGS_OF_A_KIND, Document, suggestion
from goalward.frontend.syntax.parser import Node

Sections = defaultdict[str, list[Node]]


def read_sections(document: Document, definition: Node) -> Sections:
    """The sections of a (define ...) by keyword. Flags are only spell-checked: use decides."""
    sections: Sections = defaultdict(list)
    for section in definition.items[2:]:
        sections[section.items[0]].append(section)
    unknown = [
        (flag, section, index)
        for section in sections[":requirements"]
        for index, flag in enumerate(section.items)
        if index and flag not in REQUIREMENTS
    ]
    for flag, section, index in unknown[:MAX_WARNINGS_OF_A_KIND]:
        hint = suggestion(flag, sorted(REQUIREMENTS))
        document.warn(f"unknown requirement '{flag}'{hint}", section, index)
    return sections


def single_section(document: Document, sections: Sections, keyword: str) -> Node | None:
    found = sections[keyword]
    for later in found[1:]:
        message = f"a second {keyword}; the first is on line {document.line_of(found[0].offset)}"
        if not _says_the_same(found[0], later):
            raise document.error(message, later, 0)
        document.tolerate("section", f"{message}, and says the same", later, 0)
    return found[0] if found else None


def _says_the_same(first: Node, second: Node) -> bool:
    pairs = [(first, second)]
    for one, other in pairs:
        if isinstance(one, Node) and isinstance(other, Node) and len(one.items) == len(other.items):
            pairs += zip(one.items, other.items, strict=True)
        elif one != other:
            return False
    return True
