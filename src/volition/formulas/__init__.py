"""All of Volition's arithmetic, each formula written once over a small set of operations."""
