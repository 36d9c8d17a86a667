"""Estimates of the cost from a state to the goal, one family a file."""
