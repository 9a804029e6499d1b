"""Decisions over time, from a run of the scenario or from a trace."""
