"""What a relaxation heuristic takes an action to cost."""

from enum import Enum

from goalward.task.costs import CostScale


class Pricing(Enum):
    COSTS = "its cost"
    STEPS = "1, which finds a plan soonest"
    COSTS_PLUS_ONE = "one unit more, so that free actions do not leave the heuristic blind"


class Advice(CostScale):
    """The scale of costs that were made up to steer a search. They count even as STEPS."""
