"""Answers to "why": plan validation, relaxed plans, audits and reasons."""
