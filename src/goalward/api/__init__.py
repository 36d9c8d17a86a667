"""The planner as Python functions. The package's top level exports what is public here."""
