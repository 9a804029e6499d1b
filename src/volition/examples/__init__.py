"""The bundled examples, which are the data files in this folder."""

from pathlib import Path


def bundled() -> dict[str, Path]:
    """Each example's file, by name."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
