"""States, atoms and values as Python code sees them."""
