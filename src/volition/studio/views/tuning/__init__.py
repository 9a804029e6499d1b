"""The cards of the Tune tab."""
