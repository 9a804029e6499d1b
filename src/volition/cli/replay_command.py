"""`volition replay`."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

import volition
from volition.backups import has_content
from volition.cli import common
from volition.cli.common import option
from volition.errors import UsageError
from volition.faults import unknown
from volition.printable import printable

_LISTED = 20


def replay(
    file: common.File,
    trace: Annotated[Path, typer.Argument(metavar="TRACE.jsonl", help="Recorded decisions.")],
    mind: Annotated[str | None, option("NAME", "Only this mind or agent.")] = None,
    limit: Annotated[
        int | None,
        option("N", "List so many changes. All are counted.", show_default="20; all with --json"),
    ] = None,
    fail_on_change: Annotated[
        bool, typer.Option("--fail-on-change", help="Exit with 1 if any decision changes.")
    ] = False,
    as_json: common.AsJson = False,
    curves: common.CurveModules = None,
) -> None:
    """Make recorded decisions again with an edited brain, and list those that change."""
    from volition.world.definition.scenario import brain_of

    if limit is not None and limit < 0:
        raise UsageError(f"--limit must be a whole number from 0, not {limit}.")
    if Path(file).suffix.lower() == ".jsonl":
        raise UsageError(f"{file}: the brain comes first, as in: volition replay FILE {file}")
    definition = common.load(file, curves)
    brain = brain_of(definition)
    if limit is None and not as_json:
        limit = _LISTED
    with closing(_read_with_progress(trace)) as records:
        changes = volition.replay(records if mind is None else _of_mind(records, mind), brain)
        kept = (each for each in changes if limit is None or changes.changed <= limit)
        listed = [each.to_dict() if as_json else str(each) for each in kept]
    if as_json:
        tally = [{"old": old, "new": new, "count": n} for (old, new), n in changes.tally.most_common()]
        counts = {"decisions": changes.decisions, "changed": changes.changed}
        common.print_json({**counts, "unrecorded": changes.unrecorded, "tally": tally, "changes": listed})
    else:
        common.show(*_lines(changes, listed))
    if fail_on_change:
        _require_no_change(changes, trace)


def _require_no_change(changes: volition.Replay, trace: Path) -> None:
    """Exit with 1 if a decision changed. Raise `UsageError` if the trace cannot show that none would."""
    if changes.changed:
        raise typer.Exit(1)
    if not changes.decisions:
        raise UsageError(f"{trace}: this holds no decisions, so it guards nothing. Record it again.")
    if names := ", ".join(map(repr, changes.unrecorded)):
        raise UsageError(f"{trace}: this lacks {names}, so it cannot show that nothing changes.")


def _lines(changes: volition.Replay, listed: Sequence[object]) -> Iterator[object]:
    if not changes.decisions:
        yield "The trace holds no decisions."
        return
    share = f" ({changes.changed / changes.decisions:.1%})" if changes.changed else ""
    yield f"{changes.changed:,} of {changes.decisions:,} decisions changed{share}."
    width = len(f"{max(changes.tally.values(), default=0):,}")
    for (old, new), count in changes.tally.most_common():
        instead = "another target" if old == new else new or "nothing"
        yield printable(f"  {count:{width},}  {old or 'nothing'} -> {instead}")
    if listed:
        yield from ("", *listed)
        if more := changes.changed - len(listed):
            yield f"... and {more:,} more. Raise --limit to see them."


def _of_mind(records: Iterable[volition.Record], name: str) -> Iterator[volition.Record]:
    seen: dict[str, None] = {}
    for record in records:
        seen[record.mind] = None
        if record.mind == name:
            yield record
    if name not in seen:
        raise UsageError(f"--mind: in this trace, {unknown('mind', name, seen)}")


def _read_with_progress(path: Path) -> Generator[volition.Record]:
    from volition.cli.progress_bar import progress_bar
    from volition.files.trace_files import parse_records, read_lines

    size = path.stat().st_size if has_content(path) else None
    with progress_bar("Replaying", size) as show, closing(read_lines(path)) as lines:

        def counted() -> Iterator[str]:
            done = 0
            for number, line in enumerate(lines):
                done += len(line)
                if number % 100 == 0:
                    show(done)
                yield line

        yield from parse_records(path, counted())
