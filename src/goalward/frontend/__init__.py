"""PDDL text to a checked, typed, lifted model."""
