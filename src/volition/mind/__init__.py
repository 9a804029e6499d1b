"""`Brain` and `Mind`, the public classes for deciding."""
