"""Build brains, scenarios and worlds from parsed files."""
