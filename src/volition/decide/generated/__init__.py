"""The evaluator that `Mind.decide` uses: Python source traced from the formulas, compiled once a brain."""
