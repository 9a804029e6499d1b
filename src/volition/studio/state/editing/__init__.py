"""The edits of a definition: each takes its plain data, and gives new data for the draft to check."""
