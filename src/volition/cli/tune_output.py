"""Print the results of tuning, and of `volition run --runs`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from volition.cli.common import print_json
from volition.mind.brain_and_mind import Brain
from volition.printable import printable
from volition.report.clock import duration
from volition.tune.growth.sites import Site
from volition.tune.knobs import Knob
from volition.tune.result import Tuning, before_and_after, intervals_of
from volition.world.definition.scenario import Scenario, brain_of
from volition.world.definition.time_of_day import Clock

_MOST_MOVES = 40
_ADVICE = (
    "Try a higher --effort or another --seed. --list shows what may move, and how far; "
    "'volition check' finds faults that no numbers can mend."
)
_VERDICTS = {True: Text("met", "green"), False: Text("NOT MET", "bold red"), None: Text("")}


def _text(words: str, style: str = "") -> Text:
    """Return words that may hold names as plain text, with no markup and no control characters."""
    return Text(printable(words), style)


def _table(*headings: str, right: Sequence[int]) -> Table:
    table = Table(box=None, pad_edge=False)
    for i, heading in enumerate(headings):
        table.add_column(_text(heading), justify="right" if i in right else "left", overflow="fold")
    return table


def show_knobs(
    knobs: Sequence[Knob], definition: Brain | Scenario, as_json: bool, sites: Sequence[Site] | None = None
) -> None:
    """Print the numbers that may move, and any sites of growth. A shared number comes with its actions."""
    users = {k.where: _actions_using(k, definition) for k in knobs if k.path[0] == "considerations"}
    growth = [
        {
            "action": each.action,
            "input": each.input,
            "may_be": "added" if each.position is None else "reshaped",
        }
        for each in sites or ()
    ]
    if as_json:
        numbers = [
            {"where": k.where, "value": k.value, "range": [k.low, k.high]}
            | ({"used_by": users[k.where]} if k.where in users else {})
            for k in knobs
        ]
        print_json({"numbers": numbers} | ({} if sites is None else {"growth": growth}))
        return
    table = _table("number", "value", "from", "to", *(["used by"] if users else []), right=(1, 2, 3))
    for knob in knobs:
        figures = (f"{each:g}" for each in (knob.value, knob.low, knob.high))
        used_by = [_text(", ".join(users[knob.where]))] if knob.where in users else []
        table.add_row(_text(knob.where), *figures, *used_by)
    Console(highlight=False).print(table)
    if growth:
        table = _table("action", "input", "its consideration may be", right=())
        for row in growth:
            table.add_row(*map(_text, row.values()))
        Console(highlight=False).print("", table)


def _actions_using(knob: Knob, definition: Brain | Scenario) -> list[str]:
    named = {path[1] for path in knob.aliases if path[0] == "actions"}
    return [name for name in brain_of(definition).actions if name in named]


def show_tuning(result: Tuning[Any]) -> None:
    """Print what has changed, how each goal fared, the side effects and the remarks."""
    console = Console(highlight=False)
    _show_sentences(console, [each.text for each in result.changes])
    if result.moves:
        moves = _table("number", "before", "after", right=(1, 2))
        for move in result.moves[:_MOST_MOVES]:
            moves.add_row(_text(move.where), f"{move.before:g}", f"{move.after:g}")
        if len(result.moves) > _MOST_MOVES:
            moves.add_row(f"and {len(result.moves) - _MOST_MOVES} more")
        console.print(moves)
        console.print()
    _show_outcomes(console, result)
    _show_sentences(console, result.remarks)

    counts = f"Numbers: {len(result.moves) or 'none'} changed."
    if kinds := Counter(each.kind for each in result.changes):
        considerations = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
        counts = f"Considerations: {considerations}. Other {counts.lower()}"
    console.print(f"Tried {result.candidates:,} candidates. {counts}")
    if missed := [each.goal for each in result.outcomes if each.met is False]:
        console.print(_text(f"Not met: {'; '.join(missed)}.", "bold red"), soft_wrap=True)
        if not result.interrupted and not result.blockers:
            console.print(_ADVICE)


def _show_sentences(console: Console, sentences: Sequence[str]) -> None:
    """Print a list whose long entries wrap under their first word, and then an empty line."""
    if sentences:
        rows = Table.grid(Column(), Column(overflow="fold"), padding=(0, 1))
        for sentence in sentences:
            rows.add_row("-", _text(sentence))
        console.print(rows)
        console.print()


def _show_outcomes(console: Console, result: Tuning[Any]) -> None:
    if not result.outcomes:
        return
    goals = [each for each in result.outcomes if each not in result.side_effects]
    for heading, outcomes in (("goal", goals), ("side effect", result.side_effects)):
        table = _table(heading, "before", "after", "", right=(1, 2))
        for each in outcomes:
            table.add_row(_text(each.goal), *before_and_after(each), _VERDICTS[each.met])
            if any(intervals := intervals_of(each)):
                table.add_row("  95% interval", *intervals, style="dim")
        if outcomes:
            console.print(table)
            console.print()
    bases = dict.fromkeys(each.basis for each in result.outcomes)
    console.print(_text(f"Measured on {'; '.join(bases)}."))
    console.print()


def show_survey(survey: Mapping[str, Any], title: str, clock: Clock | None) -> None:
    console = Console(highlight=False)
    runs = survey["runs"]
    first = survey["seed"]
    heading = f": {runs:,} runs of {duration(survey['seconds'], clock)}, seeds {first} to {first + runs - 1}"
    console.print(Text.assemble((printable(title), "bold"), heading))
    for name, agent in survey["agents"].items():
        rows = [("alive at the end", agent["alive"], "%")]
        if agent["died_at"]:
            rows.append(("died at", agent["died_at"], " s"))
        rows.append(("mean happiness", agent["mean_happiness"], ""))
        rows.append(("switches a minute", agent["switches"], ""))
        rows += [(f"lowest {need}", each, "") for need, each in agent["lowest"].items()]
        rows += [(f"time on {action}", each, "%") for action, each in agent["shares"].items()]
        table = _table(name, "mean", "95% interval", right=(1, 2))
        for label, interval, unit in rows:
            mean, low, high = (_with_unit(interval[key], unit) for key in ("mean", "low", "high"))
            table.add_row(_text(label), mean, f"{low} to {high}" if low != high else "")
        console.print()
        console.print(table)
        if agent["causes"]:
            causes = ", ".join(f"{need} ({count})" for need, count in agent["causes"].items())
            console.print(_text(f"Died of {causes}. To see one: --seed {agent['fatal_seeds'][0]}", "red"))


def _with_unit(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "%":
        return f"{value:.1%}"
    return f"{value:,.1f}{unit}" if abs(value) >= 10 else f"{value:.3g}{unit}"
