"""From a temporal problem to one without time."""
