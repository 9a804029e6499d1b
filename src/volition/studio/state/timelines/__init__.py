"""Decisions over time: runs of the scenario, traces of a game, and replays of both."""
