"""Heuristics that know who is busy until when."""
