"""The row of ready-made shapes above a curve."""

from __future__ import annotations

from functools import partial
from typing import Any

from volition.files.edit.plain_data import consideration_to_data
from volition.files.read import keys
from volition.formulas.curve import is_built_in
from volition.model.considerations import Consider
from volition.studio.state.data_paths import Data
from volition.studio.state.editing.consideration_edits import OpenConsideration
from volition.studio.state.sampling import ConsiderationRef
from volition.studio.state.session import Session
from volition.studio.views.editor.curve_editor import colour_of
from volition.studio.views.widgets.charts import thumbnail
from volition.studio.views.widgets.form_controls import button
from volition.studio.views.widgets.markup import Element, h

PRESETS: dict[str, Data] = {
    "Straight": {},
    "Slow start": {"curve": "power"},
    "Fast start": {"curve": "power", "exponent": 0.5},
    "Late surge": {"curve": "exponential"},
    "S-curve": {"curve": "logistic"},
    "Plateau": {"curve": "logit"},
    "Bell": {"curve": "bell"},
    "Wave": {"curve": "sine"},
    "Step": {"curve": "step"},
    "Drawn": {"curve": "keyframes", "points": [[0, 0], [0.3, 0.6], [0.6, 0.4], [1, 1]]},
    "Pieces": {"curve": "piecewise", "pieces": [{"until": 0.5, "curve": "constant", "value": 0}, {}]},
    "Constant": {"curve": "constant", "value": 0.5},
}
_KEPT_BY_PRESETS = [key for key in (*keys.PIECE, *keys.CONSIDER, *keys.GROUP) if key != "curve"]


def preset_buttons(session: Session, ref: ConsiderationRef, opened: OpenConsideration) -> Element:
    presets = dict(PRESETS)
    for kind in session.draft.curves.values():
        if not is_built_in(kind):
            required = {name: 0.5 for name, key in keys.own_keys(kind).items() if key.required}
            presets[kind.name] = {"curve": kind.name, "with": required}

    def sample_presets() -> dict[str, Any]:
        xs = [i / 30 for i in range(31)]
        if ref.consider.invert:
            xs.reverse()
        return {label: list(map(session.draft.curve(shape), xs)) for label, shape in presets.items()}

    def choose(shape: Data) -> None:
        if _preset_kind(shape) == current:
            session.notice = "It has that shape already, so its numbers stay."
            return
        kept = {key: each for key, each in opened.whole.items() if key in _KEPT_BY_PRESETS}
        opened.set(opened.path, kept | shape)

    samples = session.memo("presets", ref.consider.invert, sample_presets)
    current = _preset_kind(consideration_to_data(Consider(curve=ref.consider.curve)))
    buttons = (
        button(
            (thumbnail(samples[label], colour_of(session, ref)), label),
            ("preset", label),
            partial(choose, shape),
            ".preset",
            title=shape.get("curve", "linear"),
            aria_pressed=str(_preset_kind(shape) == current).lower(),
        )
        for label, shape in presets.items()
    )
    return h(".presets", buttons, role="group", aria_label="Shapes")


def _preset_kind(shape: Data) -> tuple[str, bool]:
    exponent = shape.get("exponent")
    return shape.get("curve", "linear"), isinstance(exponent, (int, float)) and exponent < 1
