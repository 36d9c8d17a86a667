"""Pictures of a search, of a plan and of states."""

SIGNATURE = "drawn by goalward"  # in the first line of every format
SUFFIXES = (".dot", ".mmd", ".html")
