"""Every heuristic by name. A module is imported only when its heuristic is used."""

from importlib import import_module
from typing import Any, NamedTuple


class Row(NamedTuple):
    module: str
    class_name: str
    summary: str


HEURISTICS = {
    "blind": Row("simple", "Blind", "0 at a goal, else the cheapest action's cost; admissible"),
    "goalcount": Row("simple", "GoalCount", "the unmet goals"),
    "hmax": Row("lanes", "MaxHeuristic", "the dearest goal, deletes ignored; admissible"),
    "hadd": Row("additive_lanes", "AdditiveLanes", "the sum of the goals' costs, deletes ignored"),
    "hff": Row("lanes", "FFHeuristic", "the cost of a quickly found relaxed plan"),
    "lmcut": Row("lmcut", "LandmarkCut", "landmark cuts, between hmax and hplus; admissible"),
    "hplus": Row("hplus", "OptimalRelaxation", "the cheapest relaxed plan, exactly; admissible"),
    "scp": Row(
        "partitioning", "CostPartitioning", "pattern databases, costs shared out; admissible"
    ),
}


def heuristic_class(name: str) -> Any:
    """A subclass of Heuristic, to be called with the task's Transitions."""
    row = HEURISTICS[name]
    return getattr(import_module(f"goalward.heuristics.{row.module}"), row.class_name)
