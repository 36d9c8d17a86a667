"""Search on sets of states, which decision diagrams stand for."""
