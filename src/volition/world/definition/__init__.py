"""The frozen parts of a scenario, and the checks that they fit together."""
