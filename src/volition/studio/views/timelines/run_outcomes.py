"""How each agent fared in a run, beside how it fared in the run of the saved version."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from volition.report.clock import moment
from volition.studio.state.playhead import Playhead
from volition.studio.state.runs import StudioRun
from volition.studio.state.session import Session
from volition.studio.views.widgets.colours import action_colour
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, h, swatch, table
from volition.world.definition.parts import IDLE


def survival_text(run: StudioRun, name: str) -> str:
    summary = run.summaries[name]
    if summary["alive"]:
        return f"alive at {moment(run.end, run.scenario.clock)}"
    return f"died of {summary['cause']} at {moment(summary['died_at'], run.scenario.clock)}"


def happiness_text(run: StudioRun, name: str) -> str:
    return f"{run.summaries[name]['mean_happiness']:.1f}"


def compared(
    now: StudioRun,
    saved: StudioRun | None,
    name: str,
    measure: Callable[[StudioRun, str], str],
    show: Callable[[StudioRun, str], Any] | None = None,
) -> Iterator[Any]:
    """Yield an agent's figure, after that of the saved version when it differs."""
    if saved is not None and name in saved.summaries and measure(saved, name) != measure(now, name):
        yield h("span.was", (show or measure)(saved, name), " \u2192 ")
    yield (show or measure)(now, name)


def outcomes(session: Session, head: Playhead, now: StudioRun, saved: StudioRun | None) -> Element:
    def go_to_death(run: StudioRun, name: str) -> None:
        head.go_to(run.log, run.log.lanes[name][-1])
        head.on_saved = run is saved
        head.playing = False

    def survival(run: StudioRun, name: str) -> Element:
        text = survival_text(run, name)
        if run.summaries[name]["alive"]:
            return h("b.good", text)
        go = partial(go_to_death, run, name)
        return button(
            text, ("death", name, run is saved), go, ".small.grave", title="Go to its last decision."
        )

    def starts(name: str, action: str) -> Element:
        def count(run: StudioRun, name: str) -> str:
            return str(run.summaries[name]["actions"].get(action, 0))

        colour = action_colour(session, None if action == IDLE else action)
        return h("span", swatch(colour), f"{action} ", compared(now, saved, name, count))

    def row(name: str) -> tuple[Any, ...]:
        summaries = [run.summaries[name] for run in (now, saved) if run and name in run.summaries]
        actions = sorted({action for each in summaries for action in each["actions"]})
        fate = compared(now, saved, name, survival_text, survival)
        happiness = compared(now, saved, name, happiness_text)
        return name, fate, happiness, h(".legend", (starts(name, action) for action in actions))

    return table(("agent", "fate", "mean happiness", "times started"), map(row, now.summaries))
