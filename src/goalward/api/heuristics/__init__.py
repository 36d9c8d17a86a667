"""Heuristics that callers bring: functions and tables."""
