"""From a sequence of steps to their times."""
