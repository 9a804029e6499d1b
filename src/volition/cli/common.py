"""The arguments that commands share, and loading what they name."""

from __future__ import annotations

import json
import runpy
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import volition
from volition.curves import Curve
from volition.errors import UsageError
from volition.formulas.curve import is_built_in

if TYPE_CHECKING:
    from volition import Brain, Scenario

File = Annotated[str, typer.Argument(metavar="FILE", help="A path, or the name of a bundled example.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="N", help="Processes to use.", show_default="every core")
]
ClusterOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler's cluster.")
]
CurveModules = Annotated[
    list[str] | None,
    typer.Option("--curves", metavar="MODULE", help="A module or .py file with your own curves."),
]


def load(file: str, modules: list[str] | None) -> Brain | Scenario:
    return volition.load(file, curves=own_curves(modules))


def own_curves(modules: list[str] | None) -> list[type[Curve]]:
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


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def check_output(
    path: Path | None, source: str = "", may_replace: Callable[[Path], bool] | None = None
) -> None:
    """Before any work is done, refuse a path that cannot be written or may hold a brain or a scenario."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else "its folder does not exist"
        raise UsageError(f"{path}: cannot be written: {cause}.")
    if not path.is_file() or not path.stat().st_size or (may_replace is not None and may_replace(path)):
        return
    if path.suffix.lower() in (".yaml", ".yml", ".json") or (
        Path(source).is_file() and path.samefile(source)
    ):
        raise UsageError(
            f"{path}: this would overwrite what may be a brain or a scenario. Name another file."
        )
