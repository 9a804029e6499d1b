"""Save a definition as an edit of its file, keeping the comments and the layout."""
