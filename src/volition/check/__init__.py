"""Find design faults."""
