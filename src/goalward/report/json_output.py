"""The one object that `--json` prints."""

import json
import math
from collections.abc import Iterator
from fractions import Fraction

from goalward.frontend.printing import show_number
from goalward.frontend.schedule import TimedStep


def json_pieces(value: object) -> Iterator[str]:
    """An iterator becomes an array, and is never held whole.

    Fractions are written digit for digit, since a float would round a long cost.
    """
    if isinstance(value, TimedStep):
        value = {"start": value.start, "action": value.action, "duration": value.duration or 0}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        yield "{"
        for place, (key, item) in enumerate(value.items()):
            yield f"{', ' if place else ''}{json.dumps(key)}: "
            yield from json_pieces(item)
        yield "}"
    elif isinstance(value, list | tuple) and (not value or isinstance(value[0], str)):
        yield json.dumps(value)  # names, at the library's speed
    elif isinstance(value, list | tuple | Iterator):
        yield "["
        for place, item in enumerate(value):
            yield "".join((", " if place else "", *json_pieces(item)))
        yield "]"
    elif isinstance(value, Fraction):
        yield show_number(value)
    else:
        yield json.dumps("inf" if value == math.inf else value)
