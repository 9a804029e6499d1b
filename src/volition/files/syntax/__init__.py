"""Bytes to text, and YAML or JSON text to a tree that knows its lines."""
