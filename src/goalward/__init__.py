"""goalward: a classical planner."""

__version__ = "0.1.0"
