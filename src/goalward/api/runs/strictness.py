"""The strict option: a warning about the input is an error."""

from collections.abc import Sequence

from goalward.frontend.diagnostics import Diagnostic, InputError


def refuse_warnings(diagnostics: Sequence[Diagnostic]) -> None:
    """If there is a warning, raises InputError with all of them as errors."""
    if any(each.severity == "warning" for each in diagnostics):
        raise InputError(
            *(
                each._replace(severity="error") if each.severity == "warning" else each
                for each in diagnostics
            )
        )
