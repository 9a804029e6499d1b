"""Fields for the numbers that belong to the studio, not to the file."""

from __future__ import annotations

from volition.errors import UsageError
from volition.faults import Faults
from volition.files.syntax.scalars import parse_number
from volition.studio.state.session import Session
from volition.studio.views.markup import Element, h, shown, text


def option(session: Session, name: str, *, above: float | None = None, whole: bool = False) -> Element:
    def change(typed: str) -> None:
        faults = Faults()
        try:
            number = parse_number(typed)
        except ValueError as error:
            raise UsageError(f"{name}: {error}") from error
        given = typed if number is None else number
        value = faults.whole(name, given, at_least=0) if whole else faults.number(name, given, above=above)
        faults.raise_any()
        setattr(session.view, name, value)

    return h("label.option", name, text(name, ("option", name), shown(getattr(session.view, name)), change))
