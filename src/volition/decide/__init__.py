"""A mind's state, reading its inputs, and the reference evaluator."""
