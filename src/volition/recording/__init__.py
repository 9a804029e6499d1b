"""Record decisions, read the records, and replay them with another brain."""
