"""The Tune tab: goals, examples and locks on one side, and the search and its result on the other."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from volition.files.read import keys
from volition.files.trace_files import read_trace
from volition.model.goals import OUTCOMES
from volition.recording.record import Record
from volition.studio.state.session import Session
from volition.studio.state.tune_job import TuneJob
from volition.studio.views.tuning.examples_card import examples_card
from volition.studio.views.tuning.locks_card import locks_card, locks_of
from volition.studio.views.tuning.result_card import result_card
from volition.studio.views.widgets.form_controls import button, checkbox
from volition.studio.views.widgets.formatting import plural
from volition.studio.views.widgets.forms import form, key_field, option_field
from volition.studio.views.widgets.markup import Element, card, error_text, h, hint, refusal_area

_LOCKS = ("lock", "only")
_GROW_HELP = "The search may also add, remove and reshape considerations. It takes a few times as long."


def tune_tab(session: Session) -> Element:
    asked = h(".stack", _goals(session), examples_card(session), locks_card(session))
    return h(".columns", h("main", h(".halves", asked, h(".stack", _search(session), result_card(session)))))


def _goals(session: Session) -> Element:
    scenario = session.version.scenario
    if scenario is None:
        note = hint("A brain is tuned towards its examples, or to imitate a trace.")
        needing_a_world = ["seconds", *(key for key in OUTCOMES if key != "switches")]
        fields = form(session, ("goals",), keys.GOALS, without=[*needing_a_world, *_LOCKS])
        return card("Goals", note, fields, classes=".explained")
    aim = "to be as happy as it can"
    alive = None
    if any(need.fatal for need in scenario.needs.values()):
        aim = f"to stay alive, and {aim}"
        alive = h(".row", key_field(session, ("goals", "alive"), keys.GOALS["alive"]._replace(default=True)))
    fields = form(session, ("goals",), keys.GOALS, without=["alive", *_LOCKS])
    return card("Goals", hint(f"With none set, it aims {aim}."), alive, fields, classes=".explained")


def _search(session: Session) -> Element:
    job, view, follower = session.tune_job, session.view, session.follower

    def start() -> None:
        session.tune_job = TuneJob(
            session.version,
            effort=view.effort,
            seed=view.seed,
            examples=_recorded_play(session),
            grow=view.grow,
            unlock=sorted(locks_of(session).unlocked),
        )
        view.all_changes = False

    def start_if_agreed() -> None:
        losses = ["the last result, which you have not accepted"] if job and job.has_changes else []
        session.ask_first("Start again? This drops:", losses, "Start again", start)

    if job is not None and job.running:
        progress = f"{job.progress.done:.0%}, {plural(job.progress.candidates, 'candidate')} tried"
        status = h("span", "Stopping\u2026" if job.cancel.is_set() else progress, role="status")
        bar = h("progress", value=job.progress.done, aria_label="Tuning")
        return card("Search", h(".row", bar, status, button("Cancel", "cancel tuning", job.cancel.set)))
    imitate = follower and checkbox(
        f"Imitate {follower.path.name}", "imitate", view.imitate, partial(setattr, view, "imitate")
    )
    row = (
        option_field(session, "effort", above=0),
        option_field(session, "seed", whole=True),
        checkbox("Grow the brain", "grow", view.grow, partial(setattr, view, "grow"), title=_GROW_HELP),
        imitate,
        button("Start tuning", "tune", start_if_agreed, ".primary"),
    )
    note = hint("An effort of 1 is about a minute on two cores. Nothing changes until you accept the result.")
    return card(
        "Search",
        refusal_area(".row", row),
        view.grow and hint(_GROW_HELP),
        note,
        job and error_text(job.error),
    )


def _recorded_play(session: Session) -> Iterable[Record | Path]:
    """Return the trace to imitate, if any. After a rename, its records are given under the new names."""
    follower = session.follower
    if follower is None or not session.view.imitate:
        return []
    names, path = follower.log.new_names, follower.path
    return map(names.record, read_trace(path)) if any(names) else [path]
