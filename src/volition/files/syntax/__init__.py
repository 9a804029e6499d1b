"""Decode files, parse YAML and JSON into trees that know their line numbers, and write YAML."""
