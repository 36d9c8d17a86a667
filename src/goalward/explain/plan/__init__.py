"""Why a plan works: what each step changes, what needs it, and which steps must stay in order."""
