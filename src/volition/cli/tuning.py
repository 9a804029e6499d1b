"""Show tuning, and many runs, in the terminal."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from volition.cli.common import print_json
from volition.report.clock import clock
from volition.tune.knobs import Knob
from volition.tune.result import Tuning, before_and_after

_LINE_EVERY = 10.0
_MOST_MOVES = 40
_VERDICTS = {True: Text("met", "green"), False: Text("NOT MET", "bold red"), None: Text("")}


@contextmanager
def progress_bar(title: str, total: float) -> Iterator[Callable[[float, str], None]]:
    """Gives a function of how much is done, and a note. Away from a terminal, it prints a line at times."""
    console, last = Console(stderr=True, highlight=False), time.monotonic()
    columns = (TextColumn(title), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bar = Progress(*columns, TextColumn("{task.description}"), console=console, transient=True)
    task = bar.add_task("", total=total)

    def show(done: float, note: str) -> None:
        nonlocal last
        bar.update(task, completed=done, description=note)
        if not console.is_terminal and time.monotonic() - last > _LINE_EVERY:
            last = time.monotonic()
            console.print(f"{title}: {done / total:.0%}, {note}")

    if not console.is_terminal:
        yield show
        return
    with bar:
        yield show


def _table(*headings: str, right: Sequence[int]) -> Table:
    table = Table(box=None, pad_edge=False)
    for i, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if i in right else "left", overflow="fold")
    return table


def show_knobs(knobs: Sequence[Knob], as_json: bool) -> None:
    if as_json:
        print_json(
            {"numbers": [{"where": k.where, "value": k.value, "range": [k.low, k.high]} for k in knobs]}
        )
        return
    table = _table("number", "value", "from", "to", right=(1, 2, 3))
    for knob in knobs:
        table.add_row(Text(knob.where), *(f"{each:g}" for each in (knob.value, knob.low, knob.high)))
    Console(highlight=False).print(table)


def show_tuning(result: Tuning[Any]) -> None:
    console = Console(highlight=False)
    if result.moves:
        moves = _table("number", "before", "after", right=(1, 2))
        for move in result.moves[:_MOST_MOVES]:
            moves.add_row(Text(move.where), f"{move.before:g}", f"{move.after:g}")
        if len(result.moves) > _MOST_MOVES:
            moves.add_row(f"and {len(result.moves) - _MOST_MOVES} more")
        console.print(moves)
        console.print()
    goals = _table("goal", "before", "after", "", right=(1, 2))
    for each in result.outcomes:
        goals.add_row(Text(each.goal), *before_and_after(each), _VERDICTS[each.met])
    bases = dict.fromkeys(each.basis for each in result.outcomes)
    if bases:
        console.print(goals)
        console.print(Text(f"Measured on {'; '.join(bases)}.\n"), soft_wrap=True)

    changed = f"{len(result.moves)} changed" if result.moves else "none changed"
    console.print(f"Tried {result.candidates:,} candidates. Numbers: {changed}.")
    if missed := [each.goal for each in result.outcomes if each.met is False]:
        advice = (
            "Try a higher --effort or another --seed. --list shows what may move, and how far; "
            "'volition check' finds faults that no numbers can mend."
        )
        console.print(Text(f"Not met: {'; '.join(missed)}.", "bold red"), soft_wrap=True)
        console.print(*[] if result.interrupted else [advice], soft_wrap=True)


def show_survey(survey: Mapping[str, Any], title: str) -> None:
    console, runs, first = Console(highlight=False), survey["runs"], survey["seed"]
    heading = f": {runs:,} runs of {clock(survey['seconds'])}, seeds {first} to {first + runs - 1}"
    console.print(Text.assemble((title, "bold"), heading))
    for name, agent in survey["agents"].items():
        rows = [("alive at the end", agent["alive"], "%")]
        rows += [("died at", agent["died_at"], " s")] if agent["died_at"] else []
        rows += [
            ("mean happiness", agent["mean_happiness"], ""),
            ("switches a minute", agent["switches"], ""),
        ]
        rows += [(f"lowest {need}", each, "") for need, each in agent["lowest"].items()]
        rows += [(f"time on {action}", each, "%") for action, each in agent["shares"].items()]
        table = _table(name, "mean", "95% interval", right=(1, 2))
        for label, interval, unit in rows:
            mean, low, high = (_shown(interval[key], unit) for key in ("mean", "low", "high"))
            table.add_row(Text(label), mean, f"{low} to {high}" if low != high else "")
        console.print()
        console.print(table)
        if agent["causes"]:
            causes = ", ".join(f"{need} ({count})" for need, count in agent["causes"].items())
            console.print(Text(f"Died of {causes}. To see one: --seed {agent['fatal_seeds'][0]}", "red"))


def _shown(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    return f"{value:.1%}" if unit == "%" else f"{value:{',.1f' if abs(value) >= 10 else '.3g'}}{unit}"
