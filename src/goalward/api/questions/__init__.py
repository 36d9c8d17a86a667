"""What can be asked of a task or a plan, besides a plan."""
