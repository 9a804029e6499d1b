"""`volition tune`."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from volition import limits
from volition.backups import back_up_unless_equal, has_content
from volition.cli import common
from volition.cli.common import option
from volition.cli.quoting import quoted
from volition.errors import Fault, FileError, MissingExtraError, UsageError

if TYPE_CHECKING:
    from volition.tune import Tuning


def tune(
    file: common.File,
    output: Annotated[Path | None, option("OUT", "Where the tuned file goes.", "--output", "-o")] = None,
    examples: Annotated[
        list[Path] | None, option("FILE", "A CSV file of examples, or a trace to imitate.")
    ] = None,
    score: Annotated[
        str | None,
        option("MODULE:FUNCTION", "Your game: a function of a brain and a seed, higher for better."),
    ] = None,
    gym: Annotated[str | None, option("ENV_ID", "A Gymnasium environment with discrete actions.")] = None,
    grow: Annotated[
        bool, typer.Option("--grow", help="Also add, remove and reshape considerations.")
    ] = False,
    lock: Annotated[list[str] | None, option("NAME", "Leave these numbers alone.")] = None,
    only: Annotated[list[str] | None, option("NAME", "Move only these numbers.")] = None,
    unlock: Annotated[
        list[str] | None, option("NAME", "Also move these, such as flee.requires or cooldown.")
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the numbers that may move, and stop.")] = False,
    seed: common.Seed = 0,
    effort: Annotated[float, typer.Option(help="Scales the search. 1 is about a minute on two cores.")] = 1,
    calls: Annotated[
        int | None, option("N", "About how many games to play.", show_default="by effort")
    ] = None,
    timeout: Annotated[
        float, option("SECONDS", "After so long, one game is taken to hang.")
    ] = limits.SCORE_SECONDS,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a run that was stopped.")] = False,
    picture: Annotated[
        Path | None,
        option("OUT.svg", "Where the changed curves go.", show_default="beside OUT"),
    ] = None,
    workers: common.WorkersOption = None,
    cluster: common.ClusterOption = None,
    as_json: common.AsJson = False,
    curves: common.CurveModules = None,
) -> None:
    """Find numbers that meet the file's goals or raise a game's score, or grow a brain that does."""
    from volition.cli import tune_output
    from volition.cli.progress_bar import progress_bar
    from volition.cli.score_option import score_named
    from volition.files.read.loading import locate
    from volition.files.saving import file_content
    from volition.tune import tuner
    from volition.tune.search.checkpoint import discard_checkpoint, read_checkpoint

    definition: Any = common.load(file, curves)
    if list_:
        names = {"lock": lock or [], "only": only or [], "unlock": unlock or []}
        if grow:
            space = tuner.growable(definition, examples=examples or (), **names)
            tune_output.show_knobs(space.own_knobs, definition, as_json, space.sites)
        else:
            tune_output.show_knobs(tuner.movable(definition, **names), definition, as_json)
        return
    if output is None:
        raise UsageError(f"say where the tuned file goes, as in: volition tune {quoted(file)} -o tuned.yaml")
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    _check_paths(output, picture, checkpoint, resume, examples or [])
    stopped_output = None
    if resume:
        stored = read_checkpoint(checkpoint)
        seed, effort, stopped_output = stored.seed, stored.effort, stored.output_digest
    source = Path(locate(file))
    modified_at = source.stat().st_mtime_ns if source.is_file() else None
    if modified_at is not None:
        file_content(definition, output, source)  # An output that cannot be written fails before the search.

    game, failure = score_named(score, gym, definition, for_cluster=cluster is not None), None
    if game is None and calls is not None:
        raise UsageError("--calls counts the games of --score or --gym. For other goals, use --effort.")
    try:
        with progress_bar("Growing" if grow else "Tuning", 1, long_job=True) as show:
            result = tuner.tune(
                definition,
                examples=examples or (),
                lock=lock or (),
                only=only or (),
                unlock=unlock or (),
                score=game,
                grow=grow,
                calls=calls,
                timeout=timeout,
                seed=seed,
                effort=effort,
                workers=workers,
                cluster=cluster,
                checkpoint=checkpoint,
                progress=lambda now: show(now.done, f"{now.candidates:,} candidates"),
            )
    except Exception as error:
        if "tuning" not in vars(error):
            raise
        result, failure = vars(error)["tuning"], _as_reported(error)
        if result.after == definition:
            if not resume:  # It holds no gain, and would bar the next try.
                discard_checkpoint(checkpoint)
            raise failure from error.__cause__
    edited = modified_at is not None and not (source.is_file() and source.stat().st_mtime_ns == modified_at)
    in_place = output.exists() and source.exists() and output.samefile(source)
    if in_place and (edited or result.interrupted):
        output = _spare_name(output)  # The file is still needed as it is.
        in_place = False
    if edited:
        common.warn(f"{file} changed during tuning. {output} lacks that, and its comments.")
    like = None if edited or modified_at is None else source
    content = file_content(result.after, output, like)
    is_stopped_output = stopped_output is not None and stopped_output == _digest(output)
    _write_result(output, content, needs_backup=not (in_place or is_stopped_output))
    if result.interrupted:
        with suppress(FileError):  # Without this, a resumed run makes one backup more.
            stored = read_checkpoint(checkpoint)
            stored.model_copy(update={"output_digest": _digest(output)}).write(checkpoint)
    written = [output, *_draw(result, picture or output.with_suffix(".changes.svg"))]

    if as_json:
        common.print_json(result.to_dict() | {"wrote": list(map(str, written))})
    else:
        tune_output.show_tuning(result)
        common.show("\n".join(f"Wrote {path}" for path in written))
    if result.interrupted:
        more = " To go on, run the same command with --resume." if checkpoint.exists() else ""
        common.show(f"Stopped early, so this is the best so far.{more}", error=True)
        raise failure or typer.Exit(130)


def _as_reported(error: Exception) -> Exception:
    """Return an error of the user's own score function as a `UsageError`, and any other as it is."""
    from volition.tune.objectives.score_calls import blame_note

    if (note := blame_note(error)) is None:
        return error
    return UsageError(f"{type(error).__name__}: {error}\n{note}")


def _check_paths(
    output: Path, picture: Path | None, checkpoint: Path, resume: bool, examples: list[Path]
) -> None:
    from volition.report.plot import format_of

    if output.suffix.lower() not in common.DEFINITION_SUFFIXES:
        raise UsageError(f"{output}: the tuned file's name must end in .yaml or .json.")
    common.check_output(output, may_replace=lambda _: True)
    if output.exists() and any(each.exists() and each.samefile(output) for each in examples):
        raise UsageError(f"{output}: this would overwrite the examples. Name another file.")
    if picture is not None:
        common.check_output(picture)
        format_of(picture)
    if resume and not checkpoint.exists():
        raise UsageError(f"there is no {checkpoint} to resume. Leave out --resume.")
    if checkpoint.exists() and not resume:
        raise UsageError(
            f"{checkpoint} holds a run that was stopped. Go on with --resume, or remove that file."
        )


def _spare_name(output: Path) -> Path:
    """Return where the result goes when `output` must stay as it is."""
    return output.with_stem(f"{output.stem}.tuned")


def _write_result(output: Path, content: str | bytes, *, needs_backup: bool) -> None:
    """Write the tuned file. If that fails, keep the search's result beside it, and raise `FileError`."""
    from volition.files.syntax.atomic_write import write_atomically

    try:
        if needs_backup:
            back_up_unless_equal(output, content)  # Nothing else tells an earlier result from a user's file.
        write_atomically(output, content)
    except FileError as error:
        spare = _spare_name(output)
        back_up_unless_equal(spare, content)
        write_atomically(spare, content)
        raise FileError([*error.faults, Fault((), "the result is here instead.", str(spare))]) from error


def _digest(path: Path) -> str | None:
    if not has_content(path):
        return None
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None  # Writing to it will fail too, and say why.


def _draw(result: Tuning[Any], path: Path) -> list[Path]:
    from volition.report.comparison import differences

    if not differences(result.before, result.after):
        return []
    try:
        result.plot(path)
    except (MissingExtraError, FileError) as error:
        common.show(f"No picture of the changes: {error}", error=True)
        return []
    return [path]
