"""How each agent fared in a run, beside how it fared in the run of the saved version."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from volition.report.clock import exact_moment, moment
from volition.studio.state.session import Session
from volition.studio.state.timelines.playhead import Playhead
from volition.studio.state.timelines.run_differences import first_parting
from volition.studio.state.timelines.runs import StudioRun
from volition.studio.views.widgets.colours import DECLINED, action_colour
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, h, swatch, table
from volition.world.simulation.snapshots import Event


def survival_text(run: StudioRun, name: str) -> str:
    summary = run.summaries[name]
    if summary["alive"]:
        return f"alive at {moment(run.end, run.scenario.clock)}"
    return f"died of {summary['cause']} at {moment(summary['died_at'], run.scenario.clock)}"


def happiness_text(run: StudioRun, name: str) -> str:
    return f"{run.summaries[name]['mean_happiness']:.1f}"


def parting_text(session: Session, now: StudioRun, saved: StudioRun) -> str:
    """Return where the run with the edits first differs from the saved version's."""
    if (parting := session.memo("parting", (saved, now), lambda: first_parting(saved, now))) is None:
        return "Everyone begins the same things at the same times as in the saved version."

    def begun(event: Event | None) -> str:
        if event is None or event.time > parting.time:
            return "nothing new"
        target = event.item or event.partner
        return f"{event.action} [{target}]" if target else event.action or ""

    when = exact_moment(round(parting.time, 2), now.scenario.clock)
    edited, as_saved = begun(parting.edited), begun(parting.saved)
    return f"The runs part at {when}: {parting.agent} begins {edited}. As saved, it began {as_saved}."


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

        colour = action_colour(session, action if action in session.brain.actions else None)
        return h("span", swatch(colour), f"{action} ", compared(now, saved, name, count))

    def declined_count(run: StudioRun, name: str) -> str:
        return str(sum(run.summaries[name]["declined"].values()))

    def row(name: str) -> tuple[Any, ...]:
        summaries = [run.summaries[name] for run in (now, saved) if run and name in run.summaries]
        actions = sorted({action for each in summaries for action in each["actions"]})
        fate = compared(now, saved, name, survival_text, survival)
        happiness = compared(now, saved, name, happiness_text)
        declined = any(each["declined"] for each in summaries) and h(
            "span", swatch(DECLINED), "declined invitations ", compared(now, saved, name, declined_count)
        )
        return name, fate, happiness, h(".legend", (starts(name, action) for action in actions), declined)

    return table(("agent", "fate", "mean happiness", "times started"), map(row, now.summaries))
