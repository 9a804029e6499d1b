"""`volition replay`."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import volition
from volition.cli import common
from volition.errors import UsageError
from volition.faults import unknown

if TYPE_CHECKING:
    from volition.recording.record import Record
    from volition.recording.replay import Change, Replay

_LISTED = 20
_QUIET_SECONDS = 0.5


def replay(
    file: common.File,
    trace: Annotated[Path, typer.Argument(metavar="TRACE.jsonl", help="Recorded decisions.")],
    mind: Annotated[str | None, typer.Option(metavar="NAME", help="Only this mind or agent.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="List so many changes. All are counted.", show_default="20; all with --json"
        ),
    ] = None,
    as_json: common.AsJson = False,
    curves: common.CurveModules = None,
) -> None:
    """Make recorded decisions again with an edited brain, and list those that change."""
    from volition.recording.replay import replay
    from volition.world.definition.scenario import brain_of

    if limit is not None and limit < 0:
        raise UsageError(f"--limit must be a whole number from 0, not {limit}.")
    if Path(file).suffix.lower() == ".jsonl":
        raise UsageError(f"{file}: the brain comes first, as in: volition replay FILE {file}")
    definition = common.load(file, curves)
    brain = brain_of(definition)
    if limit is None and not as_json:
        limit = _LISTED
    with closing(_with_progress(trace)) as records:
        changes = replay(records if mind is None else _of_mind(records, mind), brain)
        listed = [_shown(each, as_json) for each in changes if limit is None or changes.changed <= limit]
    if as_json:
        tally = [{"old": old, "new": new, "count": n} for (old, new), n in changes.tally.most_common()]
        counts = {"decisions": changes.decisions, "changed": changes.changed}
        common.print_json({**counts, "unrecorded": changes.unrecorded, "tally": tally, "changes": listed})
    else:
        print(*_lines(changes, listed), sep="\n")


def _shown(change: Change, as_json: bool) -> object:
    return change.to_dict() if as_json else str(change)


def _lines(changes: Replay, listed: list[object]) -> Iterator[object]:
    if not changes.decisions:
        yield "The trace holds no decisions."
        return
    share = f" ({changes.changed / changes.decisions:.1%})" * bool(changes.changed)
    yield f"{changes.changed:,} of {changes.decisions:,} decisions changed{share}."
    width = len(f"{max(changes.tally.values(), default=0):,}")
    for (old, new), count in changes.tally.most_common():
        instead = "another target" if old == new else new or "nothing"
        yield f"  {count:{width},}  {old or 'nothing'} -> {instead}"
    if listed:
        yield from ("", *listed)
        if more := changes.changed - len(listed):
            yield f"... and {more:,} more. Raise --limit to see them."


def _of_mind(records: Iterable[Record], name: str) -> Iterator[Record]:
    seen: dict[str, None] = {}
    for record in records:
        seen[record.mind] = None
        if record.mind == name:
            yield record
    if name not in seen:
        raise UsageError(f"--mind: in this trace, {unknown('mind', name, seen)}")


def _with_progress(path: Path) -> Generator[Record]:
    """The records of a file, with a progress bar on a terminal once they prove slow."""
    from rich.console import Console
    from rich.progress import Progress

    console, began = Console(stderr=True), time.monotonic()
    progress, task = Progress(console=console, transient=True), None
    try:
        for done, record in enumerate(volition.read_trace(path)):
            if done % 100 == 0 and console.is_terminal and time.monotonic() - began > _QUIET_SECONDS:
                if task is None:
                    task = progress.add_task("Replaying", total=_count_lines(path))
                    progress.start()
                progress.update(task, completed=done)
            yield record
    finally:
        if task is not None:
            progress.stop()


def _count_lines(path: Path) -> int | None:
    if not path.is_file():  # A pipe can be read only once.
        return None
    with path.open("rb") as stream:
        return sum(block.count(b"\n") for block in iter(lambda: stream.read(1 << 20), b""))
