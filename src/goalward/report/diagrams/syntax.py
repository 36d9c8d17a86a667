"""What every diagram shares: colours, the quoting of names, and the filling of a page."""

import json
import re
from importlib.resources import files

PLAN, PLAN_FILL, TAKEN_FILL, FAINT = "#1a7f37", "#d3f5dc", "#e4e7eb", "#8c959f"


def filled_page(name: str, mark: str, data: object) -> str:
    """Any other @@slot@@ than `mark` and `data` names a file beside the page."""
    # With no "<", nothing in a name can end the script that holds it.
    given = {"mark": mark, "data": json.dumps(data).replace("<", "\\u003c")}
    return re.sub(r"@@([\w.]+)@@", lambda slot: given.get(slot[1]) or _asset(slot[1]), _asset(name))


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def dot_label(text: str) -> str:
    """Graphviz reads backslash codes and HTML entities even in a quoted label."""
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def mermaid_label(text: str) -> str:
    """Entity codes keep out Mermaid's own syntax, Markdown and HTML, and keep runs of spaces."""
    text = re.sub(r"^ | (?= )|(?<= ) ", "\xa0", text)
    # It looks for \n, $$ and fa:fa-icon after decoding, so an invisible joiner splits those.
    text = re.sub(r"(?<=[\\$:])(?! )", "\u2060", text)
    return re.sub(r"[^a-zA-Z0-9 ()=.,-]", lambda char: f"#{ord(char[0])};", text)
