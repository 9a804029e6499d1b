"""`volition import`."""

from __future__ import annotations

from typing import Annotated

import typer

import volition
from volition.cli import common


def import_(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Unity's .asset, .prefab, .unity or .curves; Godot's .tres or .tscn."
        ),
    ],
    fit: Annotated[bool, typer.Option("--fit", help="Squeeze curves drawn outside 0..1 into it.")] = False,
    as_json: common.AsJson = False,
) -> None:
    """Read the curves drawn in Unity or Godot, as keyframes to paste."""
    curves = volition.import_curves(file, fit=fit)
    if as_json:
        for name, each in curves.items():
            for note in each.notes:
                common.warn(f"{_on_one_line(name)}: {note}")
        common.print_json({name: curves[name].to_dict() for name in (*curves, *curves.aliases)})
    else:
        common.show("\n\n".join(_block(name, each) for name, each in curves.items()))


def _block(name: str, imported: volition.ImportedCurve) -> str:
    rows = [f"[{', '.join(repr(n).removesuffix('.0') for n in point)}]" for point in imported.curve.points]
    points = f"points: [{', '.join(rows)}]"
    if len(points) > 80:
        points = "points:" + "".join(f"\n  - {row}" for row in rows)
    comments = [f"{_on_one_line(name)} (line {imported.line})", *imported.notes]
    return "\n".join([*(f"# {each}" for each in comments), "curve: keyframes", points])


def _on_one_line(name: str) -> str:
    return name if name.isprintable() else ascii(name)
