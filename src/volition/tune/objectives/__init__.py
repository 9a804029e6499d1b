"""Measure how well candidate numbers meet the goals."""
