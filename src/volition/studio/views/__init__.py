"""Functions from the session to what the page shows. They keep no state of their own."""
