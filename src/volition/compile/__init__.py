"""Lower a brain to a `Program`, and evaluate one over numbers, arrays or intervals."""
