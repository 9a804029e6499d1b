"""The CMA-ES search, and its checkpoints."""
