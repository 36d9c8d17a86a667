"""The ground task as a file for other programs."""
