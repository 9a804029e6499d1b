"""`volition export`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import volition
from volition.cli import common
from volition.cli.common import option


class Language(StrEnum):
    CSHARP = "csharp"


def export(
    file: common.File,
    output: Annotated[Path, option("DIR", "The package's folder.", "--output", "-o")],
    to: Annotated[Language, typer.Option(case_sensitive=False, help="The language.")] = Language.CSHARP,
    name: Annotated[
        str | None, typer.Option(help="Gives the namespace Volition.NAME. The default is the file's name.")
    ] = None,
    curves: common.CurveModules = None,
) -> None:
    """Write the brain as C#, for Unity, Godot .NET and MonoGame."""
    subject = common.load(file, curves)
    namespace = volition.export_csharp(subject, output, name=Path(file).stem if name is None else name)
    if isinstance(subject, volition.Scenario) and (left_out := [*subject.chains, *subject.socials]):
        names = ", ".join(map(repr, left_out))
        common.warn(f"chains and social actions need a World, so C# does not offer {names}.")
    common.show(f"Wrote {namespace} to {output}")
