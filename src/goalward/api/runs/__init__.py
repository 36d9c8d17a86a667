"""One run of the planner: its state, and the route that each kind of task takes."""
