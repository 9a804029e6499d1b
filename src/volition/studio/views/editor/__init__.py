"""The pages of the Edit tab, with their curve editor."""
