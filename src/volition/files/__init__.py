"""Read and write users' files, with a line number for every fault. Files hold data and never code."""
