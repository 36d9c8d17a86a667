"""What --heuristic takes."""

from typing import Any

import click

from goalward.frontend.diagnostics import InputError
from goalward.heuristics.catalogue import HEURISTICS


class HeuristicName(click.Choice[str]):
    """A built-in one, or MODULE:FUNCTION. Only the command imports code by its name."""

    def __init__(self) -> None:
        super().__init__(list(HEURISTICS), case_sensitive=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ":" not in value:
            return super().convert(value, param, ctx)
        if ctx and ctx.resilient_parsing:  # completing a command must not run it
            return value
        from goalward.api.heuristics.imported import Imported

        try:
            return Imported(value)
        except (LookupError, InputError) as error:
            self.fail(str(error), param, ctx)

    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        message = super().get_invalid_choice_message(value, ctx)
        return f"{message} A Python function is named as MODULE:FUNCTION."
