"""Pictures and pages for people. No rule lives here."""
