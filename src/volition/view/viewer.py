"""`Viewer` ties the playback, the scene, the camera and the panels to a screen."""

from __future__ import annotations

import io
import os

from panda3d.core import ScissorAttrib
from PIL.PngImagePlugin import PngInfo

from volition.backups import back_up_unless_marked
from volition.errors import UsageError, VolitionError
from volition.faults import unknown
from volition.files.syntax.atomic_write import write_atomically
from volition.files.syntax.disk import PathLike
from volition.view.overlay.bubbles import Bubbles
from volition.view.overlay.cards import PlacedCard
from volition.view.overlay.hud import Hud, Notice
from volition.view.overlay.panels import GAP
from volition.view.playback import Playback
from volition.view.scene.camera import Camera
from volition.view.scene.model_assignment import Prop
from volition.view.scene.scene import Scene
from volition.view.scene.scene_layout import contains
from volition.view.screen import Canvas, Window
from volition.world.definition.scenario import run_steps
from volition.world.navigation.floor import Point
from volition.world.simulation.snapshots import Event

_SUCCESS = "#1f6b47"
_WARNING = "#7a5a16"

_SOFTWARE = "Volition view"
"""Marks a screenshot as one that may be replaced."""


class Viewer:
    def __init__(self, playback: Playback, screen: Canvas | Window) -> None:
        self.playback, self.screen = playback, screen
        self.scene, self.hud = Scene(playback), Hud(playback)
        self.camera = Camera(self.scene.root)
        self.bubbles = Bubbles(playback, self.scene, self.camera)
        self.shown: list[PlacedCard] = []
        self._panels: list[PlacedCard] = []
        self._toast: tuple[Notice, float] | None = None
        screen.look_through(self.camera.node)
        playback.world.subscribe(self._on_event)

    def update(self, seconds: float, pointer: Point | None = None) -> None:
        """Advance by `seconds` of wall time, and lay out the next frame."""
        playback, camera = self.playback, self.camera
        if playback.reload():
            self.scene.rebuild()
            self.bubbles.clear()
            self.notify(f"Reloaded {playback.reloader.path.name}", _SUCCESS)
        playback.advance(seconds)
        self.scene.update()
        if camera.following not in self.scene.figures:
            camera.following = None
        size, notices = self.screen.size, self._notices(seconds)
        self._panels, room = self.hud.arrange(size, self.scene.palette, camera.following, notices)
        subject = None if camera.following is None else self.scene.figures[camera.following].at
        camera.update(size, room, self.scene.layout.bounds, subject, seconds)
        self.scene.look_from(camera.node.get_pos())
        left = (room[0] - GAP) / size[0]
        top = (room[1] - GAP) / size[1]
        bottom = (room[1] + room[3]) / size[1]
        self.scene.root.set_attrib(ScissorAttrib.make(left, 1, min(1 - bottom, 1 - top), 1 - top))
        pointed = None if pointer is None else self._pick(pointer)
        taken = [each.area for each in self._panels]
        hovered = pointed if isinstance(pointed, Prop) else None
        self.shown = self._panels + self.bubbles.shown(room, taken, hovered)

    def draw(self) -> None:
        self.screen.draw(self.shown)

    def skip_to(self, seconds: float) -> None:
        """Run ahead at once. The last moments are played, to bring figures and bubbles up to date."""
        playback, paused = self.playback, self.playback.paused
        steps = run_steps(playback.world.scenario, seconds)
        last = min(steps, playback.world.scenario.steps_in(3), 60)
        if steps > last:
            playback.step(steps - last)
        playback.paused = True
        self.update(1.0)
        for _ in range(last):
            playback.step()
            self.update(1.0)
        playback.paused = paused
        self.update(0.0)

    def save_picture(self, path: PathLike) -> None:
        self.draw()
        data = io.BytesIO()
        metadata = PngInfo()
        metadata.add_text("Software", _SOFTWARE)
        self.screen.picture().save(data, "PNG", optimize=True, pnginfo=metadata)
        back_up_unless_marked(path, _SOFTWARE.encode())
        write_atomically(path, data.getvalue())

    def select(self, name: str, *, follow: bool = False) -> None:
        if name not in self.scene.figures:
            raise UsageError(unknown("agent", name, self.scene.figures))
        self.playback.select(name)
        if follow or self.camera.following is not None:
            self.camera.following = name

    def restart(self) -> None:
        self.playback.reloader.detach(self.playback.world)
        self.playback.restart()
        self.bubbles.clear()
        self.playback.world.subscribe(self._on_event)
        self.scene.rebuild()

    def click(self, pixel: Point) -> None:
        target, playback = self._pick(pixel), self.playback
        try:
            if isinstance(target, str):
                self.select(target)
            elif target is not None and playback.selected is None:
                self.notify("Click a character first, and then where it should go.")
            elif isinstance(target, Prop) and target.spec.is_item:
                playback.order(use=target.spec.id)
            elif isinstance(target, tuple):
                playback.order(go=(round(target[0], 2), round(target[1], 2)))
        except VolitionError as error:
            self.notify(str(error))

    def notify(self, text: str, colour: str = _WARNING) -> None:
        """Show a line of text for three seconds."""
        self._toast = Notice(text, colour=colour), 3.0

    def _pick(self, pixel: Point) -> str | Prop | Point | None:
        for each in self.shown:
            if contains(each.area, pixel) and (each.agent is not None or each in self._panels):
                return each.agent
        return self.scene.pick(*self.camera.ray(pixel))

    def _on_event(self, event: Event) -> None:
        if event.agent == self.playback.selected and event.reason == "unreachable":
            self.notify(f"{event.agent} cannot get there.")

    def _notices(self, seconds: float) -> list[Notice]:
        notices, reloader = [], self.playback.reloader
        if reloader.error is not None:
            lines = str(reloader.error).replace(f"{reloader.path.parent}{os.sep}", "").splitlines()
            notices.append(Notice("Not reloaded: the last good version is still running", tuple(lines)))
        if self.scene.problems:
            notices.append(Notice("Shown as a crate", tuple(self.scene.problems), _WARNING))
        if self._toast is not None:
            toast, left = self._toast
            notices.append(toast)
            self._toast = (toast, left - seconds) if left > 0 else None
        return notices
