"""Find design faults in a brain or a scenario. `rules` has a module for each code, and `checks` runs them."""

from volition.check.checks import check
from volition.check.finding import Finding

__all__ = ["Finding", "check"]
