"""Drive minds from a game loop: `Actor`, `Scheduler` and the py_trees composite."""
