"""Run a `Program` as generated Python, compiled one action at a time. `Mind.decide` uses this."""
