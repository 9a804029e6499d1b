"""Read examples from a CSV file."""
