"""Planning with time: a compilation before the search, and a schedule after it."""
