"""Judge a search's result on what it never met, and say what has changed."""
