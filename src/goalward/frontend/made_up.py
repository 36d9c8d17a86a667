"""What transformations add to a problem. No file's names have capitals, so these cannot clash."""

from goalward.frontend.model import Atom, FunctionTerm, Position

NOWHERE = Position("", 0, 0)
MATCHES = "MATCHES-"  # begins the name of each static predicate that lists the steps of a pattern
STEPS = FunctionTerm("STEPS", (), NOWHERE)  # taken so far
USED = Atom("USED", (), NOWHERE)  # a step that was asked for has been taken
