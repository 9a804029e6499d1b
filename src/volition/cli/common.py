"""The arguments that commands share, and loading what they name."""

from __future__ import annotations

import json
import runpy
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

import volition
from volition.backups import has_content
from volition.curves import Curve
from volition.errors import UsageError
from volition.examples import bundled, bundled_folder
from volition.file_access import refuse_read_only
from volition.formulas.curve import is_built_in
from volition.printable import printable_lines

DEFINITION_SUFFIXES = {".yaml", ".yml", ".json"}


def option(metavar: str, help: str, *flags: str, show_default: bool | str = True) -> Any:
    """Declare an option that takes a value. Without `flags`, it is named after its parameter."""
    return typer.Option(*flags, metavar=metavar, help=help, show_default=show_default)


File = Annotated[str, typer.Argument(metavar="FILE", help="A path, or the name of a bundled example.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
WorkersOption = Annotated[int | None, option("N", "Processes to use.", show_default="every core")]
ClusterOption = Annotated[str | None, option("ADDRESS", "Work on this Dask scheduler's cluster.")]
CurveModules = Annotated[
    list[str] | None,
    option("MODULE", "A module or .py file with your own curves.", "--curves"),
]


def load(file: str, modules: list[str] | None) -> volition.Brain | volition.Scenario:
    from volition.files.read.loading import load_uncompiled  # Here, so that --help is quick.

    return load_uncompiled(file, own_curves(modules))


def expand_folders(files: list[str]) -> list[str]:
    """Return `files`, with each folder replaced by its YAML files, and `squad` by its brains' names."""
    return [each for file in files for each in _brains_in(file) or [file]]


def _brains_in(folder: str) -> list[str]:
    examples = bundled()
    if not folder or Path(folder).is_file() or (folder.lower() in examples and not bundled_folder(folder)):
        return []
    own = sorted(str(path) for pattern in ("*.yaml", "*.yml") for path in Path(folder).glob(pattern))
    return own or [name for name in examples if name.startswith(f"{folder.lower()}/")]


def own_curves(modules: list[str] | None) -> list[type[Curve]]:
    """Import each module or `.py` file, and return the curve classes that it defines or imports."""
    found: list[type[Curve]] = []
    for module in modules or ():
        sys.path.insert(0, str(Path(module).parent if module.endswith(".py") else Path.cwd()))
        try:
            names = runpy.run_path(module) if module.endswith(".py") else vars(import_module(module))
        except Exception as error:  # It is the user's code, so it may raise anything.
            raise UsageError(f"--curves {module}: {type(error).__name__}: {error}") from error
        finally:
            del sys.path[0]
        classes = [each for each in names.values() if isinstance(each, type) and issubclass(each, Curve)]
        if not (own := [each for each in classes if not is_built_in(each)]):
            raise UsageError(f"--curves {module}: it has no subclass of volition.curves.Curve.")
        found += own
    return found


def show(*lines: object, error: bool = False) -> None:
    """Print each on its own line, with control characters escaped. Commands print through this alone."""
    text = printable_lines("\n".join(map(str, lines)))
    print(text, file=sys.stderr if error else sys.stdout, flush=True)


def print_json(data: object) -> None:
    show(json.dumps(data, indent=2))


def warn(message: str) -> None:
    show(f"warning: {message}", error=True)


def check_output(
    path: Path | None, source: str = "", may_replace: Callable[[Path], bool] | None = None
) -> None:
    """Raise an error if `path` cannot be written, or would replace a brain or a scenario."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else "its folder does not exist"
        raise UsageError(f"{path}: cannot be written: {cause}.")
    refuse_read_only(path)
    if not has_content(path) or (may_replace is not None and may_replace(path)):
        return
    is_source = Path(source).is_file() and path.samefile(source)
    suffixes = {path.suffix.lower(), path.resolve().suffix.lower()}  # They differ for a link.
    if is_source or suffixes & DEFINITION_SUFFIXES:
        raise UsageError(
            f"{path}: this would overwrite what may be a brain or a scenario. Name another file."
        )
