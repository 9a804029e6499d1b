"""What a search found: its figures with their intervals, a picture of each change, and accepting it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from volition.check.finding import join_words
from volition.errors import Fault
from volition.report.comparison import CurvePair
from volition.report.curve_samples import CurveSamples
from volition.studio.state.draft import Version
from volition.studio.state.editing.merging import Merge, merged
from volition.studio.state.editing.rename_history import renames_between
from volition.studio.state.editing.renaming import with_renames
from volition.studio.state.session import Session
from volition.studio.state.tune_job import TuneJob
from volition.studio.views.widgets.charts import GREY, chart, drawing, line, ticks
from volition.studio.views.widgets.colours import need_colours
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.markup import Element, card, h, hint, swatch, table
from volition.studio.views.widgets.messages import in_studio_words
from volition.tune.result import Outcome, Tuning, before_and_after, intervals_of

_MOST_CURVES, _MOST_MOVES = 12, 200
_GOAL_VERDICTS = {True: h("b.good", "met"), False: h("b.bad", "not met"), None: ""}


def result_card(session: Session) -> Element | None:
    job = session.tune_job
    if job is None or job.running or (result := job.result) is None:
        return None

    def accept() -> None:
        session.edit(_merge(session, job, result).data)
        session.tune_job = None
        session.notice = "Accepted the result. Undo takes it back, and Save keeps it."

    def discard() -> None:
        losses = ["the result of this search"] if job.has_changes else []
        session.ask_first(
            "Discard it? This drops:", losses, "Discard it", lambda: setattr(session, "tune_job", None)
        )

    tools = (
        button("Accept", "accept", accept, ".primary", disabled=not job.has_changes),
        button("Discard", "discard", discard),
    )
    is_edited = not job.version.is_same_as(session.version)
    key = (job, len(job.curves), session.view.all_changes)
    return card(
        "Before and after",
        result.interrupted and hint("It was cancelled, so this is the best so far."),
        is_edited and _edited_note(_merge(session, job, result)),
        _outcomes("goal", [each for each in result.outcomes if each not in result.side_effects]),
        _outcomes("side effect", result.side_effects),
        (h("p", in_studio_words(remark)) for remark in result.remarks),
        result.changes and h("ul.changes", (h("li", each.text) for each in result.changes)),
        session.memo("tuned curves", key, lambda: _curves(session, job)),
        result.moves and _moves(result),
        tools=tools,
    )


def _merge(session: Session, job: TuneJob, result: Tuning[Any]) -> Merge:
    def merge() -> Merge:
        renames = renames_between(job.version.renames, session.version.renames)
        start, tuned = (with_renames(each.data, renames) for each in (job.version, Version.of(result.after)))
        return merged(start, session.data, tuned)

    return session.memo("merge", (job, session.version), merge)


def _edited_note(merge: Merge) -> Element:
    words = "These figures are without your edits since the search began. Accepting keeps those edits."
    if merge.clashes:
        places = (Fault(path[1:] if path[0] == "brain" else path, "").where for path in merge.clashes)
        words += f" The search also changed {join_words(places)}, and there your edit stays."
    return h("p.changed", words)


def _outcomes(heading: str, outcomes: Sequence[Outcome]) -> Element | None:
    def row(outcome: Outcome) -> tuple[Any, ...]:
        figures = (
            (figure, h("div", h("small", interval)) if interval else None)
            for figure, interval in zip(before_and_after(outcome), intervals_of(outcome), strict=True)
        )
        return (
            (outcome.goal, h("div", h("small", f"on {outcome.basis}"))),
            *figures,
            _GOAL_VERDICTS[outcome.met],
        )

    if not outcomes:
        return None
    note = " (95% interval)" if any(any(intervals_of(each)) for each in outcomes) else ""
    return table((heading, f"before{note}", f"after{note}", ""), map(row, outcomes))


def _curves(session: Session, job: TuneJob) -> Element:
    shown = job.curves if session.view.all_changes else job.curves[:_MOST_CURVES]
    more = len(shown) < len(job.curves) and button(
        f"Show all {len(job.curves)} changes", "all changes", session.navigator(all_changes=True)
    )
    note = job.curves and hint("Dashed is before. A consideration that is not there counts as 1.")
    return h(".stack", h(".multiples", (_figure(session, each) for each in shown)), note, more)


def _figure(session: Session, pair: CurvePair) -> Element:
    old, new, top = pair.before, pair.after, pair.top

    def heights(curve: CurveSamples) -> Iterator[float]:
        if curve.labels:  # Each name gets a level stretch.
            return (y / top for y in curve.scores for _ in range(50))
        return (y / top for y in curve.scores[:: len(curve.scores) // 100 or 1])

    need = new.owner.removesuffix(" urgency") if pair.measure == "urgency" else ""
    colour = need_colours(session).get(need) or session.draft.colour(new.owner)
    lines = drawing(line(heights(old), GREY, ".other"), line(heights(new), colour, ".own"))
    x_ticks = ticks(new.values[0], new.values[-1], 3) if new.input else ()
    if new.labels:
        x_ticks = [((i + 0.5) / len(new.labels), label) for i, label in enumerate(new.labels)]
    titles = (new.input or "", pair.measure.partition(",")[0])
    note = new.note in ("added", "removed") and h("b", f" {new.note}")
    caption = h("figcaption", swatch(colour), new.owner, new.use and f" ({new.use})", note)
    return h("figure", caption, chart(x_ticks, ticks(0, top, 2), titles, lines, classes=".small"))


def _moves(result: Tuning[Any]) -> Element:
    rows = ((each.where, f"{each.before:g}", f"{each.after:g}") for each in result.moves[:_MOST_MOVES])
    more = len(result.moves) > _MOST_MOVES and hint(f"And {len(result.moves) - _MOST_MOVES} more.")
    summary = h("summary", f"{plural(len(result.moves), 'number')} changed")
    return h("details", summary, table(("number", "before", "after"), rows), more)
