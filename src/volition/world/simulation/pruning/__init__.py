"""Bound what offers can score, and leave out those that cannot be chosen."""
