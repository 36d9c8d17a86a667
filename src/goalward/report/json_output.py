"""The one object that `--json` prints."""

import json
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from json.encoder import encode_basestring_ascii
from typing import Any

from goalward.frontend.printing import show_number


def json_pieces(value: object) -> Iterator[str]:
    """An iterator becomes an array, and is never held whole."""
    if isinstance(value, dict):
        yield "{"
        for place, (key, item) in enumerate(value.items()):
            yield f"{', ' if place else ''}{json.dumps(key)}: "
            yield from json_pieces(item)
        yield "}"
    elif isinstance(value, list | Iterator):
        yield "["
        for place, item in enumerate(value):
            yield f", {_text(item)}" if place else _text(item)
        yield "]"
    else:
        yield _text(value)


def _text(value: Any) -> str:
    """Fractions are written digit for digit, since a float would round a long cost."""
    kind: Any = type(value)
    if kind is str:
        return encode_basestring_ascii(value)
    if kind is int:
        return str(value)
    if kind is list or kind is tuple:
        return f"[{', '.join(map(_text, value))}]"
    elif isinstance(value, tuple):
        return _template(kind) % tuple(map(_text, value))
    elif value is None or kind is bool:
        return "null" if value is None else "true" if value else "false"
    if isinstance(value, dict | Iterator):
        return "".join(json_pieces(value))
    if kind is Fraction:
        return show_number(value)
    return json.dumps("inf" if value == math.inf else value)


@cache
def _template(named_tuple: Any) -> str:
    return "{" + ", ".join(f'"{field}": %s' for field in named_tuple._fields) + "}"
