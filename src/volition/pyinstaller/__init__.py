"""The hook that tells PyInstaller what a frozen game needs. An entry point in pyproject.toml names it."""

from pathlib import Path


def hook_dirs() -> list[str]:
    """Return the folders in which PyInstaller looks for hooks."""
    return [str(Path(__file__).parent)]
