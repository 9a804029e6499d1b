"""Grow a brain: add, remove and reshape considerations, and then round what is left."""
