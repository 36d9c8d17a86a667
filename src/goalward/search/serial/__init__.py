"""Reaches the goals one by one, each in the small part of the task that it concerns."""
