"""Find design faults in a brain or a scenario, and run its examples as tests.

`rules` has a module for each code, and `checks` runs them.
"""

from volition.check.checks import check
from volition.check.example_results import ExampleResult, run_examples
from volition.check.finding import Finding

__all__ = ["ExampleResult", "Finding", "check", "run_examples"]
