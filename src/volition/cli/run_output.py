"""Show a run in the terminal: its progress while it lasts, and a summary of each agent."""

from __future__ import annotations

import signal
import time
from bisect import bisect
from collections.abc import Mapping
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from volition.cli import common
from volition.cli.progress_bar import progress_bar
from volition.printable import printable
from volition.report.clock import duration, moment
from volition.world.definition.time_of_day import Clock
from volition.world.simulation.snapshots import AgentSnapshot
from volition.world.simulation.world import World

_BAR_WIDTH = 24
_MOST_PANELS = 8


def run_with_progress(world: World, total: int) -> bool:
    """Run the world for `total` steps. Return False if Ctrl-C stopped it, which it does between steps."""
    stopped = False
    done, chunk = 0, 1

    def stop(*_: object) -> None:
        nonlocal stopped
        stopped = True

    handler = signal.signal(signal.SIGINT, stop)
    try:
        with progress_bar("Simulating", total) as show:
            while done < total and not world.over and not stopped:
                chunk = min(chunk, total - done)
                began = time.monotonic()
                world.step(chunk)
                done += chunk
                chunk = chunk * 2 if time.monotonic() - began < 0.05 else max(chunk // 2, 1)
                show(done)
    finally:
        signal.signal(signal.SIGINT, handler)
    if stopped:
        common.show(f"Stopped at {moment(world.time, world.scenario.clock)}.", error=True)
    return not stopped


def show_summary(world: World, title: str) -> None:
    console = Console(highlight=False)
    agents = world.summary()["agents"]
    snapshot = world.snapshot().agents
    alive = sum(agent["alive"] for agent in agents.values())
    clock = world.scenario.clock
    until = "" if clock is None else f" (to {moment(world.time, clock)})"
    totals = f": {duration(world.time, clock)} simulated{until}, {alive} of {len(agents)} alive"
    console.print(Text.assemble((printable(title), "bold"), totals))
    if len(agents) > _MOST_PANELS:
        console.print(_agent_table(agents, snapshot, clock))
        return
    for name, agent in agents.items():
        body = _agent_panel(agent, snapshot[name], ascii_only=console.options.ascii_only)
        heading = Text.assemble((printable(name), "bold"), " ", _status(agent, snapshot[name], clock))
        width = min(console.width, 80)
        console.print(Panel(body, title=heading, title_align="left", width=width, border_style="dim"))


def _status(agent: Mapping[str, Any], snapshot: AgentSnapshot, clock: Clock | None) -> Text:
    if agent["alive"]:
        return Text("is alive", "green")
    doing = f", during {snapshot.action}" if snapshot.action else ""
    when = f"{moment(agent['died_at'], clock)} ({agent['died_at']:.10g} s)"
    return Text(printable(f"died at {when} of {agent['cause']}{doing}"), "red")


def _agent_panel(agent: Mapping[str, Any], snapshot: AgentSnapshot, *, ascii_only: bool) -> RenderableType:
    full, empty = "#." if ascii_only else "█░"
    needs = Table.grid(padding=(0, 2))
    for justify in ("left", "left", "right", "left"):
        needs.add_column(justify=justify)
    for name, need in snapshot.needs.items():
        share = (need.value - need.range[0]) / (need.range[1] - need.range[0])
        filled = round(share * _BAR_WIDTH)
        colour = ("red", "yellow", "green")[bisect((0.2, 0.5), share)]
        bar = Text.assemble((full * filled, colour), (empty * (_BAR_WIDTH - filled), "dim"))
        digits = 0 if need.range[1] - need.range[0] >= 20 else 2
        lowest = Text(f"lowest {need.lowest:.{digits}f}", "dim")
        needs.add_row(Text(printable(name)), bar, f"{need.value:.{digits}f}", lowest)
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    facts.add_row(
        "happiness", f"{agent['happiness']:.0f} at the end, {agent['mean_happiness']:.0f} on average"
    )
    for key in ("actions", "declined", "items"):
        if counts := sorted(agent[key].items(), key=lambda entry: -entry[1]):
            facts.add_row(key, Text("  ".join(f"{printable(name)}:{count}" for name, count in counts)))
    if agent["walked"]:
        facts.add_row("walked", f"{agent['walked']:,.0f} m")
    return Group(needs, "", facts)


def _agent_table(
    agents: Mapping[str, Mapping[str, Any]], snapshot: Mapping[str, AgentSnapshot], clock: Clock | None
) -> Table:
    table = Table("agent", "fate", "mean happiness", "most often", box=None)
    for name, agent in agents.items():
        often = max(agent["actions"], key=agent["actions"].get, default="")
        status = _status(agent, snapshot[name], clock)
        table.add_row(Text(printable(name)), status, f"{agent['mean_happiness']:.0f}", Text(printable(often)))
    return table
