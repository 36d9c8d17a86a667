"""Sorts the keywords of `solve` into how to search and what to show of it."""

from os import PathLike
from typing import TYPE_CHECKING, Any

from goalward.api.options import OptionError, chosen_heuristic, search_options
from goalward.search.options import SearchOptions

if TYPE_CHECKING:
    from goalward.api.questions.explanations import Explanations


def request(
    *,
    h_table: str | PathLike[str] | None = None,
    admissible: bool = False,
    trace: bool = False,
    trace_limit: int | None = None,
    graph: str | PathLike[str] | None = None,
    towers: str | None = None,
    **choices: Any,
) -> tuple[SearchOptions, "Explanations | None"]:
    """How to search, and what to show of it. The other keywords are those of `search_options`."""
    choices["heuristic"] = chosen_heuristic(choices.get("heuristic"), h_table, admissible)
    options = search_options(**choices)
    if not trace and trace_limit is None and graph is None and towers is None:
        return options, None
    if options.top or options.diverse:
        raise OptionError("a trace, a graph and towers show one plan: leave out top and diverse")
    from goalward.api.questions.explanations import Explanations  # a plain run draws nothing

    picks_engine = (trace or graph is not None) and choices.get("search") is None
    if picks_engine and options.anytime:
        raise OptionError("a trace or a graph follows one textbook engine: leave out anytime")
    if picks_engine:
        options = options._replace(search="astar" if options.optimal else "greedy")
    return options, Explanations(trace, trace_limit, graph, towers, picks_engine)
