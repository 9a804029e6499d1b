"""The Run tab: play the scenario, and see what the unsaved edits change in it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from volition.studio.state.session import Session
from volition.studio.state.timelines.playhead import Playhead, TimeWindow
from volition.studio.state.timelines.replaying import ReplayChanges
from volition.studio.state.timelines.run_differences import first_parting
from volition.studio.state.timelines.runs import StudioRun
from volition.studio.views.panels.findings_panel import findings_on
from volition.studio.views.panels.floor_plan import FloorPlanView
from volition.studio.views.panels.item_use import item_use_table
from volition.studio.views.timelines.lane_bars import Lane
from volition.studio.views.timelines.level_strips import Level, LevelSamples, level_pictures, level_strips
from volition.studio.views.timelines.recorded_decisions import (
    blind_spots,
    change_stepper,
    change_summary,
    change_tally,
    decision_at,
    memory_at,
)
from volition.studio.views.timelines.run_outcomes import outcomes, parting_text
from volition.studio.views.timelines.timeline import timeline
from volition.studio.views.timelines.transport import transport_controls
from volition.studio.views.widgets.colours import need_colours
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.forms import option_field
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint, refusal_area

_MOST_POINTS = 400


def run_tab(session: Session) -> Element:
    analyses, head = session.analyses, session.playheads["Run"]
    now, saved = analyses.run(), analyses.saved_run()
    options = (option_field(session, "seconds", above=0), option_field(session, "seed", whole=True))
    state = h("span.hint", "Running\u2026" if analyses.is_running else "", role="status")
    if now is None or not len(now.log):
        note = error_text(analyses.run_task.error) or (now and hint("Nobody decided anything. Add an agent."))
        return h(".columns", h("main", card("Timeline", note, tools=(state, options))))
    saved = saved if saved and len(saved.log) else None
    head.on_saved = head.on_saved and saved is not None
    run, other = (saved, now) if head.on_saved and saved else (now, saved)
    whole = TimeWindow(0.0, max(now.end, saved.end if saved else 0))
    if head.time >= whole.end:
        head.time = whole.end
        head.playing = False
    mind = head.mind_in(run.log)
    lanes = [
        _lane(each, name, each is saved)
        for name in {**now.summaries, **(saved.summaries if saved else {})}
        for each in (now, saved)
        if each and name in each.summaries
    ]
    replayed = analyses.replayed(saved.log) if saved and not blind_spots(session) else None
    doing = run.observed.activities[mind].doing_at(head.time)
    top = card(
        "Timeline",
        transport_controls(session, head, run.log, whole.end),
        timeline(session, head, lanes, whole, replayed),
        saved and _differences(session, head, now, saved, replayed),
        h("p.doing", h("b", mind), f" \u2013 {doing.text}", aria_label="Doing"),
        _needs(session, head, run, other, mind, head.window(*whole)),
        other and hint(f"Dashed lines are {'with your edits' if head.on_saved else 'the saved version'}."),
        tools=(state, options),
    )
    plan = run.scenario.map and card("Plan", FloorPlanView(session, run.scenario).draw(run, head.time))
    summaries = card("Outcomes", outcomes(session, head, now, saved), findings_on(session, ("agents", mind)))
    uses = now.scenario.items and card("Use of items", item_use_table(session))
    more = h(".stack", memory_at(session, head, run.log), replayed and change_tally(session, head, replayed))
    stage = h(".stage", top, plan, summaries, uses, more, is_mapped=plan, is_stale=analyses.is_running)
    return h(".columns", h("main", stage), decision_at(session, head, run.log, run))


def _differences(
    session: Session, head: Playhead, now: StudioRun, saved: StudioRun, replayed: ReplayChanges | None
) -> Iterator[Element]:
    parting = first_parting(saved, now)

    def go_there() -> None:
        assert parting is not None
        head.seek(parting.time, parting.agent)
        head.on_saved, head.playing = parting.edited is None, False

    go = parting and button("Go there", "parting", go_there, ".small")
    yield refusal_area(".row.stepper", h("p.count", parting_text(session, now, saved)), go)
    if replayed is not None:
        yield change_stepper(session, head, replayed, change_summary(replayed, "the saved run's"))


def _lane(run: StudioRun, name: str, on_saved: bool) -> Lane:
    summary = run.summaries[name]
    end = run.end if summary["alive"] else summary["died_at"]
    return Lane(run.log, name, end, on_saved, not summary["alive"], run.observed.activities[name])


def _needs(
    session: Session, head: Playhead, run: StudioRun, other: StudioRun | None, mind: str, window: TimeWindow
) -> Iterator[Element]:
    colours = need_colours(session)
    levels = [Level(name, each.range, colours.get(name, "#444")) for name, each in run.scenario.needs.items()]

    def samples(run: StudioRun | None) -> LevelSamples:
        if run is None or mind not in run.summaries:
            return ()
        frames, until = run.observed.frames, min(window.end, _lane(run, mind, False).end)
        first = bisect_left(frames, window.start, key=lambda each: each.time)
        last = bisect_left(frames, until, key=lambda each: each.time)
        frames = frames[max(first - 1, 0) : last + 1]
        frames = frames[:: len(frames) // _MOST_POINTS + 1] + frames[-1:]
        return [(each.time, each.agents[mind].needs) for each in frames]

    key = (run, other, mind, window, levels)
    drawn = session.memo("needs", key, lambda: level_pictures(levels, window, samples(run), samples(other)))
    number, frame = head.number_in(run.log) or 0, run.frame_at(head.time)
    later = frame.agents[mind].needs if frame.time > run.log.times[number] else None
    yield level_strips(
        head, _lane(run, mind, head.on_saved), window, levels, drawn, run.log.inputs(number), later
    )
    yield hint("Levels are as the decision saw them, and after \u2192 as they are at the playhead.")
