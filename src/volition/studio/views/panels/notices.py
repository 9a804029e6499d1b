"""What the page tells or asks on top of any tab: conflicts, refused text, and what an edit would lose."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from volition.studio.state.page_state import Refusal
from volition.studio.state.session import Session
from volition.studio.state.store import Store
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, h


def notices(session: Session) -> Iterator[Element]:
    disk = session.disk
    if disk.conflict:
        overwrite = partial(disk.save_in_background, overwrite=True)
        yield _banner(
            disk.conflict,
            button("Load it from disk", "load", disk.load, title="Undo brings your edits back."),
            button(
                "Overwrite it with mine", "overwrite", overwrite, title="The other is kept as a .bak file."
            ),
        )
    if disk.error:
        yield _banner(disk.error, button("Try again", "save again", disk.save_in_background))
    if session.store.is_earlier_copy and not session.store.is_new:
        yield _earlier_copy(session)
    for id, refusal in session.refusals.items():
        if refusal.typed is not None and refusal.place != session.view.place:
            yield _refused_elsewhere(session, id, refusal)
    if session.notice:
        yield h(".notice", session.notice, role="status")


def question_dialog(session: Session) -> Element | None:
    if (question := session.question) is None:
        return None
    buttons = h(
        ".row.answers",
        button("Cancel", "cancel question", lambda: None),  # Any event closes it.
        button(question.answer, "answer", question.proceed, ".primary"),
    )
    losses = h("ul", (h("li", each) for each in question.losses))
    return h("dialog", h("h2", question.text), losses, buttons, role="alertdialog", aria_label=question.text)


def _banner(text: str, *buttons: Element, role: str = "alert") -> Element:
    return h(".banner", h("span", text), buttons, role=role)


def _refused_elsewhere(session: Session, id: str, refusal: Refusal) -> Element:
    place = refusal.place
    where = place.part[1] if place.part else place.tab
    return _banner(
        f"{refusal.typed!r} for {refusal.label} in {where} was not taken: {refusal.why}",
        button("Show it", ("show refused", id), session.navigator(**place._asdict())),
        button("Drop it", ("drop refused", id), lambda: session.refusals.pop(id, None)),
    )


def _earlier_copy(session: Session) -> Element:
    store = session.store

    def start_afresh() -> None:
        fresh = Store(str(store.example), store.curves, afresh=True)
        text = (
            f"Start {fresh.path.name} from the example? {store.path.name} stays as it was saved. This drops:"
        )
        session.ask_first(text, session.work_at_stake(), "Start afresh", lambda: session.open(fresh))

    return _banner(
        f"This is {store.path.name} from your folder, and not the example as it is bundled.",
        button("Go on with it", "keep copy", partial(setattr, store, "is_earlier_copy", False)),
        button("Start afresh from the example", "afresh", start_afresh),
        role="status",
    )
