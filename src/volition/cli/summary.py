"""Show a run in the terminal: its progress while it lasts, and how each agent fared."""

from __future__ import annotations

import signal
import time
from collections.abc import Mapping
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from volition.report.clock import clock
from volition.world.simulation.snapshots import AgentSnapshot
from volition.world.simulation.world import World

_BAR = 24
_MOST_PANELS = 8
_QUIET_SECONDS = 0.5


def play(world: World, seconds: float) -> bool:
    """Run, with a progress bar once that proves slow. Ctrl-C stops between steps, and gives False."""
    stopped: list[object] = []
    console, began = Console(stderr=True), time.monotonic()
    progress = Progress(console=console, transient=True, disable=not console.is_terminal)
    task = progress.add_task("Simulating", total=seconds)
    first = world.time
    total, done, chunk = world.scenario.steps_in(seconds), 0, 1
    handler = signal.signal(signal.SIGINT, lambda *_: stopped.append(True))
    try:
        while done < total and not world.over and not stopped:
            before, chunk = time.monotonic(), min(chunk, total - done)
            world.step(chunk)
            done += chunk
            chunk = chunk * 2 if time.monotonic() - before < 0.05 else max(chunk // 2, 1)
            if time.monotonic() - began > _QUIET_SECONDS:
                progress.start()
                progress.update(task, completed=world.time - first)
    finally:
        signal.signal(signal.SIGINT, handler)
        if progress.live.is_started:
            progress.stop()
    if stopped:
        console.print(f"Stopped at {clock(world.time)}.", highlight=False)
    return not stopped


def show(world: World, title: str, console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    agents, seen = world.summary()["agents"], world.snapshot().agents
    alive = sum(agent["alive"] for agent in agents.values())
    console.print(
        Text.assemble((title, "bold"), f": {clock(world.time)} simulated, {alive} of {len(agents)} alive")
    )
    if len(agents) > _MOST_PANELS:
        console.print(_crowd(agents, seen))
        return
    for name, agent in agents.items():
        body = _agent(agent, seen[name], ascii_only=console.options.ascii_only)
        heading = Text.assemble((name, "bold"), " ", _fate(agent, seen[name]))
        console.print(
            Panel(body, title=heading, title_align="left", width=min(console.width, 80), border_style="dim")
        )


def _fate(agent: Mapping[str, Any], seen: AgentSnapshot) -> Text:
    if agent["alive"]:
        return Text("is alive", "green")
    doing = f", during {seen.action}" if seen.action else ""
    return Text(
        f"died at {clock(agent['died_at'])} ({agent['died_at']:.10g} s) of {agent['cause']}{doing}", "red"
    )


def _agent(agent: Mapping[str, Any], seen: AgentSnapshot, *, ascii_only: bool) -> RenderableType:
    full, empty = "#." if ascii_only else "█░"
    needs = Table.grid(padding=(0, 2))
    for justify in ("left", "left", "right", "left"):
        needs.add_column(justify=justify)
    for name, need in seen.needs.items():
        share = (need.value - need.range[0]) / (need.range[1] - need.range[0])
        filled, colour = round(share * _BAR), "red" if share < 0.2 else "yellow" if share < 0.5 else "green"
        bar = Text.assemble((full * filled, colour), (empty * (_BAR - filled), "dim"))
        digits = 0 if need.range[1] - need.range[0] >= 20 else 2
        needs.add_row(
            Text(name), bar, f"{need.value:.{digits}f}", Text(f"lowest {need.lowest:.{digits}f}", "dim")
        )
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    facts.add_row(
        "happiness", f"{agent['happiness']:.0f} at the end, {agent['mean_happiness']:.0f} on average"
    )
    for key in ("actions", "items"):
        if counts := sorted(agent[key].items(), key=lambda entry: -entry[1]):
            facts.add_row(key, Text("  ".join(f"{name}:{count}" for name, count in counts)))
    if agent["walked"]:
        facts.add_row("walked", f"{agent['walked']:,.0f} m")
    return Group(needs, "", facts)


def _crowd(agents: Mapping[str, Mapping[str, Any]], seen: Mapping[str, AgentSnapshot]) -> Table:
    table = Table("agent", "fate", "mean happiness", "most often", box=None)
    for name, agent in agents.items():
        often = max(agent["actions"], key=agent["actions"].get, default="")
        table.add_row(Text(name), _fate(agent, seen[name]), f"{agent['mean_happiness']:.0f}", Text(often))
    return table
