"""One module for each code that `check` can report."""
