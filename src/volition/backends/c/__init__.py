"""Render a program as the bytes of a .brain file, which the C runtime in `runtime/` runs."""
