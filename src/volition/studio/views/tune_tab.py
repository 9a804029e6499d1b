"""The Tune tab: goals and examples, the search, and what it would change."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import Any

from volition.check.cases import cases_of
from volition.errors import KeyPath
from volition.files.read import keys
from volition.studio.state.data_paths import get, goals_at
from volition.studio.state.draft import Version
from volition.studio.state.session import Session
from volition.studio.state.try_inputs import record_at, when_of
from volition.studio.state.tune_job import TuneJob
from volition.studio.views.charts import GREY, chart, drawing, line, ticks
from volition.studio.views.colours import need_colours
from volition.studio.views.forms import entry, form
from volition.studio.views.markup import (
    Element,
    brief,
    button,
    card,
    checkbox,
    counted,
    h,
    hint,
    problem,
    swatch,
    table,
    tool,
)
from volition.studio.views.studio_options import option
from volition.tune.result import Tuning

_MOST_EXAMPLES, _MOST_CURVES, _MOST_MOVES = 100, 12, 60
_VERDICTS = {True: h("b.good", "met"), False: h("b.bad", "not met"), None: ""}


def tune_tab(session: Session) -> Element:
    wishes = h(".stack", _goals(session), _examples(session))
    return h(".columns", h("main", h(".halves", wishes, h(".stack", _search(session), _result(session)))))


def _goals(session: Session) -> Element:
    scenario = session.version.scenario
    if scenario is None:
        note = hint("A brain is tuned towards its examples, or to imitate a trace.")
        return card(
            "Goals",
            note,
            form(session, ("goals",), keys.GOALS, ("switches", "lock", "only")),
            look=".explained",
        )
    mortal = any(need.fatal for need in scenario.needs.values())
    alive = mortal and entry(session, ("goals", "alive"), keys.GOALS["alive"]._replace(default=True))
    rest = form(
        session,
        ("goals",),
        keys.GOALS,
        ("happiness", "switches", "seconds", "lock", "only", "above", "share"),
    )
    return card(
        "Goals",
        hint(f"With none set, it aims {'to stay alive, and ' * mortal}to be as happy as it can."),
        alive and h(".row", alive),
        rest,
        look=".explained",
    )


def _examples(session: Session) -> Element:
    version = session.version
    paths = [
        (*at, "examples", i)
        for at in goals_at(version.data)
        for i in range(len(get(version.data, (*at, "examples"), ())))
    ]

    def judged() -> dict[KeyPath, bool]:
        cases = zip(paths[:_MOST_EXAMPLES], cases_of(version.definition), strict=False)
        return {path: case.holds(case.trace(version.brain)) for path, case in cases}

    holds = session.examples.want(version, lambda: asyncio.to_thread(judged), at_once=True) or {}

    def row(path: KeyPath) -> tuple[Any, ...]:
        example = get(version.data, path)
        action = example.get("choose") or example["avoid"]
        wish = f"{'avoid ' * ('avoid' in example)}{action}" + (
            f" [{example['target']}]" if "target" in example else ""
        )
        verdict = {True: h("b.good", "holds"), False: h("b.bad", "fails"), None: ""}[
            None if session.examples.busy else holds.get(path)
        ]
        tools = (
            tool("tune", "Try this example", (*path, "try"), partial(show, example["when"])),
            tool("delete", "Remove example", (*path, "remove"), partial(session.set, path, None)),
        )
        return (
            (swatch(session.draft.colour(action)), wish),
            _situation(example["when"]),
            verdict,
            h(".row.tight", tools),
        )

    def show(when: dict[str, Any]) -> None:
        session.given, session.view.tab = when_of(version.brain, record_at(version, when)), "Try"

    if not paths:
        return card(
            "Examples",
            hint('None yet. Open a candidate in any decision, and press "It should do \u2026 here".'),
        )
    more = len(paths) > _MOST_EXAMPLES and hint(f"And {len(paths) - _MOST_EXAMPLES:,} more, in the file.")
    rows = table(("it should do", "when", "now", ""), map(row, paths[:_MOST_EXAMPLES]))
    return card("Examples", problem(session.examples.error), rows, more)


def _situation(when: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}: {'; '.join(map(_situation, value)) or 'none'}"
        if isinstance(value, list)
        else f"{name} {brief(value)}"
        for name, value in when.items()
        if name != "id"
    )


def _search(session: Session) -> Element:
    job, view, follower = session.tuning, session.view, session.follower

    def start() -> None:
        examples = [follower.path] if follower and view.imitate else []
        session.tuning = TuneJob(session.version, effort=view.effort, seed=view.seed, examples=examples)

    if job is not None and job.running:
        words = (
            "Stopping\u2026"
            if job.cancel.is_set()
            else f"{job.progress.done:.0%}, {counted(job.progress.candidates, 'candidate')} tried"
        )
        bar = h("progress", value=job.progress.done, aria_label="Tuning")
        return card(
            "Search",
            h(".row", bar, h("span", words, role="status"), button("Cancel", "tune", job.cancel.set)),
        )
    imitate = follower and checkbox(
        f"Imitate {follower.path.name}", "imitate", view.imitate, partial(setattr, view, "imitate")
    )
    row = (
        option(session, "effort", above=0),
        option(session, "seed", whole=True),
        imitate,
        button("Start tuning", "tune", start, ".primary"),
    )
    note = hint("An effort of 1 is about a minute on two cores. Nothing changes until you accept the result.")
    return card("Search", h(".row", row, data_tells=""), note, job and problem(job.error))


def _result(session: Session) -> Iterator[Element]:
    job = session.tuning
    if job is None or job.running or (result := job.result) is None:
        return

    def close(accept: bool) -> None:
        if accept:
            session.draft.take(Version.of(result.after))
            session.notice = "Accepted the tuned numbers. Undo takes them back, and Save keeps them."
        session.tuning = None

    tools = (
        button("Accept", "accept", partial(close, True), ".primary", disabled=not result.moves),
        button("Discard", "discard", partial(close, False)),
    )
    outcomes = table(
        ("goal", "before", "after", ""),
        (
            (
                h("span", o.goal, title=f"Measured on {o.basis}"),
                o._shown(o.before),
                o._shown(o.after),
                _VERDICTS[o.met],
            )
            for o in result.outcomes
        ),
    )
    edited = job.version.definition != session.version.definition
    yield card(
        "Before and after",
        result.interrupted and hint("It was cancelled, so this is the best so far."),
        edited
        and h(
            "p.changed",
            "You have edited since this search began. Accepting drops those edits; Undo brings them back.",
        ),
        outcomes,
        session.memo("tuned curves", (job, len(job.curves)), lambda: _curves(session, job)),
        _moves(result),
        tools=tools,
    )


def _curves(session: Session, job: TuneJob) -> Element:
    def picture(pair: Any) -> Element:
        old, new = pair.before, pair.after
        top = max(1.0, *old.scores, *new.scores)
        need = (
            need_colours(session).get(new.owner.removesuffix(" urgency"))
            if pair.measure == "urgency"
            else None
        )
        colour = need or session.draft.colour(new.owner)
        lines = (
            line((y / top for y in each.scores[:: len(each.scores) // 100 or 1]), *look)
            for each, look in ((old, (GREY, ".other")), (new, (colour, ".own")))
        )
        across = ticks(new.values[0], new.values[-1], 3) if new.input else ()
        return h(
            "figure",
            h("figcaption", swatch(colour), new.owner),
            chart(
                across,
                ticks(0, top, 2),
                (new.input or "", pair.measure.partition(",")[0]),
                drawing(lines),
                look=".small",
            ),
        )

    note = job.curves and hint(
        f"Dashed is before.{' These are the largest changes.' * (len(job.curves) > _MOST_CURVES)}"
    )
    return h(".stack", h(".multiples", map(picture, job.curves[:_MOST_CURVES])), note or None)


def _moves(result: Tuning[Any]) -> Element:
    rows = ((each.where, f"{each.before:g}", f"{each.after:g}") for each in result.moves[:_MOST_MOVES])
    more = len(result.moves) > _MOST_MOVES and hint(f"And {len(result.moves) - _MOST_MOVES} more.")
    return h(
        "details",
        h("summary", f"{counted(len(result.moves), 'number')} changed"),
        table(("number", "before", "after"), rows),
        more,
    )
