"""`volition view`."""

from __future__ import annotations

import math
import re
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import volition
from volition import limits
from volition.cli import common
from volition.cli.common import option
from volition.errors import MissingExtraError, UsageError


def view(
    file: common.File,
    seed: common.Seed = 0,
    at: Annotated[float, option("SECONDS", "Run this far ahead first.")] = 0,
    select: Annotated[str | None, option("NAME", "Select this character.")] = None,
    follow: Annotated[str | None, option("NAME", "Select and follow this one.")] = None,
    size: Annotated[str, option("WxH", "In pixels.")] = "1280x720",
    screenshot: Annotated[Path | None, option("OUT.png", "Draw one picture, with no window.")] = None,
    curves: common.CurveModules = None,
) -> None:
    """Play a scenario in 3D. Save the file to change it while it runs."""
    for module, package in (("panda3d", "Panda3D"), ("PIL", "Pillow"), ("font_roboto", "font-roboto")):
        if find_spec(module) is None:
            raise MissingExtraError.of("view", package)
    from volition.view.controls import Controls
    from volition.view.playback import Playback
    from volition.view.screen import Canvas, Window
    from volition.view.viewer import Viewer

    if not 0 <= at < math.inf:
        raise UsageError(f"--at must be a finite number of seconds from 0, not {at:g}.")
    if select is not None and follow is not None:
        raise UsageError("--follow selects the character too. Leave out --select.")
    if screenshot is not None and screenshot.suffix.lower() != ".png":
        raise UsageError(f"{screenshot}: a screenshot is a PNG, so end its name with .png.")
    common.check_output(screenshot, file)
    pixels = _pixels(size)
    playback = Playback(volition.Reloader(file, curves=common.own_curves(curves)), seed)

    with closing(Window(pixels) if screenshot is None else Canvas(pixels)) as screen:
        viewer = Viewer(playback, screen)
        for problem in viewer.scene.problems:
            common.warn(problem)
        if (name := follow or select) is not None:
            viewer.select(name, follow=follow is not None)
        viewer.skip_to(at)
        if isinstance(screen, Window):
            with suppress(KeyboardInterrupt):
                Controls(viewer, screen).run()
        elif screenshot is not None:
            viewer.save_picture(screenshot)
            common.show(f"Wrote {screenshot}")


def _pixels(size: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,5})\s*[xX]\s*(\d{1,5})\s*", size)
    most = limits.VIEW_PIXELS
    if found is None or not (640 <= int(found[1]) <= most and 400 <= int(found[2]) <= most):
        raise UsageError(f"--size must be like 1280x720, from 640x400 to {most}x{most}, not {size!r}.")
    return int(found[1]), int(found[2])
