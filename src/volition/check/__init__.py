"""Find design faults in a brain or a scenario. Each code has a module, and `checks` runs them all."""

from volition.check.checks import check
from volition.check.finding import Finding

__all__ = ["Finding", "check"]
