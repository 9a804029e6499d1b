"""What the studio holds and computes. Drawing it belongs in `views`."""
