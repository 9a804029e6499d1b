"""The keys, the mouse, and the loop of a window."""

from __future__ import annotations

import math
import time

from volition.view.scene.scene_layout import contains
from volition.view.screen import Window
from volition.view.viewer import Viewer
from volition.world.navigation.floor import Point

_DRAG_THRESHOLD = 5
"""Pixels that a click may move before it is a drag."""
_SHORTEST_FRAME, _LONGEST_FRAME = 1 / 60, 0.25
_LONGEST_NAME = 60


class Controls:
    def __init__(self, viewer: Viewer, window: Window) -> None:
        self._viewer, self._window = viewer, window
        self._held: set[str] = set()
        self._pressed_at: Point | None = None  # None once the press has become a drag.
        self._pointer: Point | None = None
        self.quit = False
        window.set_title(viewer.hud.title)

    def run(self) -> None:
        last = time.monotonic()
        while not (self.quit or self._window.closed):
            time.sleep(max(last + _SHORTEST_FRAME - time.monotonic(), 0))
            now = time.monotonic()
            self.frame(min(now - last, _LONGEST_FRAME))
            last = now

    def frame(self, seconds: float) -> None:
        camera, held = self._viewer.camera, self._held
        self._move(self._window.pointer)
        for kind, name in self._window.events():
            if kind == "typed" and self._viewer.hud.draft is not None:
                self._type(name)
            elif kind == "typed":
                self._key(name)
            elif kind == "down":
                self._press(name)
            else:
                self._release(name)
        across = ("arrow_right" in held) - ("arrow_left" in held)
        up = ("arrow_up" in held) - ("arrow_down" in held)
        camera.turn(90 * seconds * across, 60 * seconds * up)
        self._viewer.update(seconds, self._pointer)
        self._viewer.draw()

    def _move(self, to: Point | None) -> None:
        before, self._pointer = self._pointer, to
        if before is None or to is None:
            return
        if self._pressed_at is not None and math.dist(self._pressed_at, to) > _DRAG_THRESHOLD:
            self._pressed_at = None
        right, down = to[0] - before[0], to[1] - before[1]
        if "mouse1" in self._held and self._pressed_at is None:
            self._viewer.camera.turn(-0.3 * right, 0.3 * down)
        elif self._held & {"mouse2", "mouse3"}:
            self._viewer.camera.pan(right, down)

    def _press(self, button: str) -> None:
        viewer, hud = self._viewer, self._viewer.hud
        self._held.add(button)
        if button == "mouse1":
            self._pressed_at = self._pointer
        elif button in ("wheel_up", "wheel_down"):
            viewer.camera.zoom(1 if button == "wheel_up" else -1)
        elif hud.draft is not None:
            if button in ("enter", "escape"):
                self._end_typing(keep=button == "enter")
        elif button == "escape":
            hud.help = False
            viewer.playback.select(None)
        elif button == "tab" and (names := list(viewer.scene.figures)):
            selected = viewer.playback.selected
            viewer.select(names[(names.index(selected) + 1) % len(names) if selected else 0])

    def _release(self, button: str) -> None:
        self._held.discard(button)
        if button != "mouse1" or (at := self._pressed_at) is None:
            return
        hud, self._pressed_at = self._viewer.hud, None
        if hud.draft is not None:
            self._end_typing(keep=True)
        elif hud.name_field is not None and contains(hud.name_field, at):
            hud.draft = hud.title
        else:
            self._viewer.click(at)

    def _type(self, letter: str) -> None:
        hud = self._viewer.hud
        draft = hud.draft or ""
        if letter in "\b\x7f":
            hud.draft = draft[:-1]
        elif letter.isprintable():
            hud.draft = (draft + letter)[:_LONGEST_NAME]

    def _end_typing(self, *, keep: bool) -> None:
        hud = self._viewer.hud
        if keep and hud.draft and hud.draft.strip():
            hud.title = hud.draft.strip()
            self._window.set_title(hud.title)
        hud.draft = None

    def _key(self, letter: str) -> None:
        """Handle a shortcut. It goes by the character typed, so it is the same on every keyboard layout."""
        viewer = self._viewer
        playback, names = viewer.playback, list(viewer.scene.figures)
        match letter.lower():
            case " ":
                playback.paused = not playback.paused
            case ".":
                playback.paused = True
                playback.step()
            case "+" | "=" | "-":
                playback.change_speed(-1 if letter == "-" else 1)
            case "0":
                viewer.camera.overview()
            case digit if digit in "123456789" and int(digit) <= len(names):
                viewer.select(names[int(digit) - 1], follow=True)
            case "f" if names:
                viewer.select(playback.selected or names[0], follow=True)
            case "z" | "x":
                viewer.camera.zoom(1 if letter in "zZ" else -1)
            case "c":
                playback.cancel()
            case "l":
                viewer.bubbles.all_labels = not viewer.bubbles.all_labels
            case "h" | "?":
                viewer.hud.help = not viewer.hud.help
            case "r":
                viewer.restart()
            case "q":
                self.quit = True
