"""Explain a decision: its trace, and why an action was not chosen."""
