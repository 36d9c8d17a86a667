"""The cheapest plans: A* explores a graph, and the multisets of its simple paths are listed."""
