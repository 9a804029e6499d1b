"""The bundled examples: each file in this folder, and each folder of brains with its game."""

from pathlib import Path

_ROOT = Path(__file__).parent
_FOLDERS = {"squad": "soldier.yaml"}
"""The examples that are folders, and the brain that the name stands for where one is wanted."""


def bundled() -> dict[str, Path]:
    """Each example's file, by name. A brain in a folder has a name such as `squad/medic`."""
    files = {path.stem: path for path in _ROOT.glob("*.yaml")}
    for name, base in _FOLDERS.items():
        files[name] = _ROOT / name / base
        files |= {f"{name}/{path.stem}": path for path in (_ROOT / name).glob("*.yaml")}
    return dict(sorted(files.items()))


def bundled_folder(name: str) -> Path | None:
    """Return the folder of the example of this name, if it is a folder."""
    return _ROOT / name.lower() if name.lower() in _FOLDERS else None


def is_bundled(path: Path) -> bool:
    """Whether a file is one of the examples, or a part of one."""
    return path.is_file() and path.resolve().is_relative_to(_ROOT.resolve())
