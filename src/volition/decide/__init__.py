"""Brains, minds and the evaluators that choose for them. It needs the standard library only."""
