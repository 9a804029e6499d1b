"""The colour of the light at each hour of a scenario's clock."""

from __future__ import annotations

from typing import Any

import numpy as np

from volition.view.models.mesh import Mesh
from volition.view.scene.scene_layout import Layout, is_indoors

_NIGHT, _TWILIGHT, _NOON = (0.36, 0.42, 0.68), (0.95, 0.72, 0.62), (1.0, 1.0, 1.0)
_TINTS = {0: _NIGHT, 5: _NIGHT, 6.5: _TWILIGHT, 8: _NOON, 18: _NOON, 19.5: _TWILIGHT, 21: _NIGHT, 24: _NIGHT}
_LAMPLIGHT, _LAMP_OPACITY = "#ffc46b", 0.34


def tint(hour: float) -> tuple[float, float, float]:
    """Return what the scene's red, green and blue are multiplied by."""
    red, green, blue = (
        float(np.interp(hour, list(_TINTS), levels)) for levels in zip(*_TINTS.values(), strict=True)
    )
    return red, green, blue


def darkness(hour: float) -> float:
    """Return 0 by day and 1 at night."""
    return (_NOON[1] - tint(hour)[1]) / (_NOON[1] - _NIGHT[1])


def lamplight(layout: Layout) -> Any:
    """Return a node that lays warm light on the indoor floors. `shine` turns it up."""
    m = Mesh()
    for kind, (x, y, width, height) in layout.ground:
        if is_indoors(kind):
            m.patch(x, y, x + width, y + height, 0, _LAMPLIGHT)
    node = m.node()
    node.set_light_off()
    node.set_color_scale_off()
    node.set_transparency(True)
    node.set_bin("background", 1)  # Over the floor, and under all else.
    node.set_depth_test(False)
    node.set_depth_write(False)
    return node


def shine(root: Any, lamps: Any, hour: float | None) -> None:
    """Light the scene for this hour. With no hour it is always day."""
    dark = 0.0 if hour is None else darkness(hour)
    if hour is not None and dark:
        root.set_color_scale(*tint(hour), 1)
        lamps.set_alpha_scale(_LAMP_OPACITY * dark)
        lamps.show()
    else:
        root.clear_color_scale()
        lamps.hide()
