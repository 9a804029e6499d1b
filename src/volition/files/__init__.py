"""Reading and writing users' files, with a line for every fault. Files hold data and never code."""
