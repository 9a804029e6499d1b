"""`volition export`."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import volition
from volition.cli import common
from volition.cli.common import option
from volition.errors import DefinitionError, Fault, FileError, UsageError


class Language(StrEnum):
    CSHARP = "csharp"
    C = "c"


def export(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Paths, or the names of bundled examples.")
    ],
    output: Annotated[Path, option("DIR", "The package's folder.", "--output", "-o")],
    to: Annotated[Language, typer.Option(case_sensitive=False, help="The language.")] = Language.CSHARP,
    name: Annotated[
        str | None,
        typer.Option(
            help="Gives Volition.NAME in C#, and NAME.h in C. The default is the file's name, or DIR's."
        ),
    ] = None,
    reader: Annotated[
        list[str] | None, option("INPUT", "In C: ask a callback for this input, and only when it is needed.")
    ] = None,
    curves: common.CurveModules = None,
) -> None:
    """Write one brain or several as C# (Unity, Godot .NET, MonoGame) or as C (any engine)."""
    files = common.expand_folders(files)
    if to is Language.C:
        written = _export_to_c(files, output, name, reader or [], curves)
    elif reader:
        raise UsageError("--reader is for --to c.")
    elif len(files) == 1:
        written = _export_one(files[0], output, name, curves)
    else:
        written = _export_several(files, output, name, curves)
    common.show(f"Wrote {written} to {output}")


def _export_to_c(
    files: list[str], output: Path, name: str | None, readers: list[str], curves: list[str] | None
) -> str:
    brains = _load_all(_by_stem(files), curves)
    if len(files) > 1:
        volition.export_c(brains, output, name=name, readers=readers)
        return f"{len(brains)} brains and the C runtime"
    ((stem, brain),) = brains.items()
    name = volition.export_c(brain, output, name=stem if name is None else name, readers=readers)
    _note_what_is_left(brain, Language.C)
    return f"{name}.brain, {name}.h and the C runtime"


def _export_one(file: str, output: Path, name: str | None, curves: list[str] | None) -> str:
    subject = common.load(file, curves)
    namespace = volition.export_csharp(subject, output, name=Path(file).stem if name is None else name)
    if isinstance(subject, volition.Scenario) and (left_out := [*subject.chains, *subject.socials]):
        names = ", ".join(map(repr, left_out))
        common.warn(f"chains and social actions need a World, so C# does not offer {names}.")
    _note_what_is_left(subject, Language.CSHARP)
    return namespace


def _note_what_is_left(subject: volition.Brain | volition.Scenario, language: Language) -> None:
    from volition.export import left_to_game  # Here, so that other commands start quickly.

    if isinstance(subject, volition.Scenario):
        left = left_to_game.left_by_c if language is Language.C else left_to_game.left_by_csharp
        common.show(f"note: left to the game: {'; '.join(left(subject))}.", error=True)


def _export_several(files: list[str], output: Path, name: str | None, curves: list[str] | None) -> str:
    by_name = _by_stem(files)
    brains = _load_all(by_name, curves)
    try:
        return volition.export_csharp(brains, output, name=name)
    except FileError:
        raise
    except DefinitionError as error:
        raise FileError(_with_line(fault, by_name) for fault in error.faults) from error


def _by_stem(files: list[str]) -> dict[str, str]:
    by_name: dict[str, str] = {}
    for file in files:
        if (stem := Path(file).stem) in by_name:
            raise UsageError(f"{by_name[stem]} and {file} would both be the brain {stem!r}. Rename one.")
        by_name[stem] = file
    return by_name


def _load_all(files: Mapping[str, str], curves: list[str] | None) -> dict[str, Any]:
    return {name: common.load(file, curves) for name, file in files.items()}


def _with_line(fault: Fault, files: Mapping[str, str]) -> Fault:
    """Return a fault that names a brain with that brain's file and line instead."""
    from volition.check.source_locator import SourceLocator  # Here, so that other commands start quickly.

    if fault.file is None:
        return fault
    file, line = SourceLocator(files[fault.file]).locate(fault.path)
    return fault._replace(file=file, line=line)
