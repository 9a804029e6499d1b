"""The bundled examples, which are the data files in this folder."""

from pathlib import Path


def bundled() -> dict[str, Path]:
    """Each example's file, by name."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}


def is_bundled(path: Path) -> bool:
    """Whether a file is one of the examples, or a part of one."""
    return path.is_file() and path.resolve().is_relative_to(Path(__file__).resolve().parent)
