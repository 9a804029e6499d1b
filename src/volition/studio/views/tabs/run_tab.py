"""The Run tab: play the scenario, and see what the unsaved edits change in it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping

from volition.studio.state.playhead import Playhead, TimeWindow
from volition.studio.state.runs import StudioRun
from volition.studio.state.session import Session
from volition.studio.views.panels.findings_panel import findings_on
from volition.studio.views.panels.floor_plan import floor_plan
from volition.studio.views.timelines.level_strips import Level, LevelSamples, level_pictures, level_strips
from volition.studio.views.timelines.recorded_decisions import (
    change_stepper,
    change_tally,
    decision_at,
    memory_at,
)
from volition.studio.views.timelines.run_outcomes import outcomes
from volition.studio.views.timelines.timeline import Lane, timeline, transport_controls
from volition.studio.views.widgets.colours import need_colours
from volition.studio.views.widgets.forms import option_field
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint

_MOST_POINTS = 400


def run_tab(session: Session) -> Element:
    now, saved = session.runs()
    head = session.playheads["Run"]
    task = session.run_task if session.draft.unsaved else session.saved_run_task
    options = (option_field(session, "seconds", above=0), option_field(session, "seed", whole=True))
    state = h("span.hint", "Running\u2026" if task.busy else "", role="status")
    if now is None or not len(now.log):
        note = error_text(task.error) or (now and hint("Nobody decided anything. Add an agent."))
        return h(".columns", h("main", card("Timeline", note, tools=(state, options))))
    saved = saved if saved and len(saved.log) else None
    head.on_saved = head.on_saved and saved is not None
    run, other = (saved, now) if head.on_saved and saved else (now, saved)
    end = max(now.end, saved.end if saved else 0)
    if head.time >= end:
        head.time = end
        head.playing = False
    window = head.window(0.0, end)
    mind = head.mind_in(run.log)
    lanes = [
        _lane(each, name, each is saved)
        for name in {**now.log.lanes, **run.log.lanes}
        for each in (now, saved)
        if each and name in each.log.lanes
    ]
    replayed = session.replayed(saved.log) if saved else None
    frame = run.frames[max(bisect_right(run.frames, head.time, key=lambda each: each.time) - 1, 0)]
    picture = floor_plan(session, run.scenario, frame)
    top = card(
        "Timeline",
        transport_controls(session, head, run.log, end),
        timeline(session, head, lanes, window, replayed),
        replayed and change_stepper(session, head, replayed, "the saved run's"),
        _needs(session, head, run, other, mind, window, frame.agents[mind].needs),
        other and hint(f"Dashed lines are {'with your edits' if head.on_saved else 'the saved version'}."),
        tools=(state, options),
    )
    summaries = card("Outcomes", outcomes(session, head, now, saved), findings_on(session, ("agents", mind)))
    tally = replayed and change_tally(session, head, replayed)
    if memory := memory_at(session, head, run.log):
        tally = h(".stack", memory, tally)
    parts = (h(".stack", card("Plan", picture), tally), summaries) if picture else (summaries, tally)
    main = h("main", h(".stage", top, parts, is_mapped=picture, is_stale=task.busy))
    return h(".columns", main, decision_at(session, head, run.log))


def _lane(run: StudioRun, name: str, on_saved: bool) -> Lane:
    summary = run.summaries[name]
    return Lane(
        run.log, name, run.end if summary["alive"] else summary["died_at"], on_saved, not summary["alive"]
    )


def _needs(
    session: Session,
    head: Playhead,
    run: StudioRun,
    other: StudioRun | None,
    mind: str,
    window: TimeWindow,
    needs: Mapping[str, float | None],
) -> Element:
    colours = need_colours(session)
    levels = [Level(name, each.range, colours.get(name, "#444")) for name, each in run.scenario.needs.items()]

    def samples(run: StudioRun | None) -> LevelSamples:
        if run is None or mind not in run.summaries:
            return ()
        until = min(window.end, _lane(run, mind, False).end)
        first = bisect_left(run.frames, window.start, key=lambda each: each.time)
        last = bisect_left(run.frames, until, key=lambda each: each.time)
        frames = run.frames[max(first - 1, 0) : last + 1]
        frames = frames[:: len(frames) // _MOST_POINTS + 1] + frames[-1:]
        return [(each.time, each.agents[mind].needs) for each in frames]

    key = (run, other, mind, window, levels)
    drawn = session.memo("needs", key, lambda: level_pictures(levels, window, samples(run), samples(other)))
    return level_strips(head, _lane(run, mind, head.on_saved), window, levels, drawn, needs)
