"""Every heuristic by name. A module is imported only when its heuristic is used."""

from importlib import import_module
from typing import Any, NamedTuple


class Listing(NamedTuple):
    home: str  # the module and the class
    summary: str
    numeric_home: str | None = None  # of a version that counts repetitions, for numeric tasks


HEURISTICS = {
    "blind": Listing("simple.Blind", "0 at a goal, else the cheapest action's cost"),
    "goalcount": Listing("simple.GoalCount", "the unmet goals"),
    "hmax": Listing(
        "relaxation.hmax.MaxHeuristic",
        "the dearest goal, deletes ignored",
        "numeric.hmax.RepeatedMax",
    ),
    "hadd": Listing(
        "relaxation.hadd_batched.BatchedAdditive",
        "the sum of the goals' costs, deletes ignored",
        "numeric.subgoaling.Subgoaling",
    ),
    "hff": Listing(
        "relaxation.hff_choice.ChosenFF",
        "the cost of a quickly found relaxed plan",
        "numeric.subgoaling.RepeatedFF",
    ),
    "lmcut": Listing(
        "landmarks.lmcut.LandmarkCut",
        "landmark cuts, between hmax and hplus",
        "numeric.lmcut.RepeatedCut",
    ),
    "hplus": Listing("landmarks.hplus.OptimalRelaxation", "the cheapest relaxed plan, exactly"),
    "scp": Listing(
        "abstractions.saturated_costs.CostPartitioning", "abstractions, costs shared out"
    ),
}


def heuristic_class(name: str, has_numbers: bool = False) -> Any:
    """A subclass of Heuristic, to be called with the task's Transitions."""
    listing = HEURISTICS[name]
    module, _, class_name = ((has_numbers and listing.numeric_home) or listing.home).rpartition(".")
    return getattr(import_module(f"goalward.heuristics.{module}"), class_name)


def make_heuristic(name: str, transitions: Any) -> Any:
    return heuristic_class(name, transitions.task.numbers is not None)(transitions)


def summary_of(name: str) -> str:
    is_admissible = heuristic_class(name).promises.admissible
    return HEURISTICS[name].summary + ("; admissible" if is_admissible else "")
