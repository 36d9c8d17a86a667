"""The lifted model to a ground Task."""
