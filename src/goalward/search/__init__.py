"""Search engines and the named configurations."""
