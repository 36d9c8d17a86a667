"""The one object that `--json` prints."""

import json
import math
from collections.abc import Mapping
from fractions import Fraction

from goalward.api.result import Result
from goalward.frontend.printing import show_number
from goalward.report.diagnostics import diagnostic_json


def result_fields(result: Result) -> dict[str, object]:
    return result._asdict() | {
        "initial_h": "inf" if result.initial_h == math.inf else result.initial_h,
        "seconds": result.seconds._asdict(),
        "diagnostics": [diagnostic_json(diagnostic) for diagnostic in result.diagnostics],
    }


def json_text(fields: Mapping[str, object]) -> str:
    """Fractions are written digit for digit, since a float would round a long cost."""
    members = (
        f'"{key}": {show_number(value) if isinstance(value, Fraction) else json.dumps(value)}'
        for key, value in fields.items()
    )
    return f"{{{', '.join(members)}}}"
