"""Scenarios, and the world that runs one. It drives minds as any game would."""
