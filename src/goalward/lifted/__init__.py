"""Planning without grounding, for large tasks. It finds plans, and proves nothing."""
