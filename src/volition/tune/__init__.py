"""Find the numbers that meet a designer's goals."""
