"""The 3D scene graph: the static scenery, a figure for each agent, and the selected agent's markers."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from panda3d.core import ColorAttrib, NodePath

from volition.view.models.mesh import Mesh, Vector, set_visible
from volition.view.playback import Playback
from volition.view.scene import daylight, scenery, shadows
from volition.view.scene.figure import Figure
from volition.view.scene.figure_placement import FigurePlacer
from volition.view.scene.model_assignment import Prop, PropFactory
from volition.view.scene.scene_layout import Layout, contains, lay_out
from volition.view.theme import PAPER, Palette
from volition.world.navigation.floor import Point, remaining_route, route_length
from volition.world.simulation.snapshots import AgentSnapshot

_DOTS_APART, _MOST_DOTS = 0.42, 150


class Scene:
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self.root = NodePath("scene")
        self.root.set_attrib(ColorAttrib.make_vertex())
        shadows.light(self.root)
        self._static = self.root.attach_new_node("static")
        self._figure_root = self.root.attach_new_node("figures")
        self._marks = self.root.attach_new_node("marks")
        self._marks.set_light_off()
        self._marks.set_color_scale_off()
        self._shadow = shadows.blob()
        self.rebuild()

    def rebuild(self) -> None:
        """Rebuild the scene. Call it when the scenario or the world is replaced."""
        playback = self._playback
        scenario, snapshot = playback.world.scenario, playback.snapshot
        self.palette = Palette(scenario, snapshot.agents)
        layout = lay_out(scenario, snapshot)
        uses_model_files = any("." in (each.model or "") for each in layout.specs)
        if uses_model_files or layout != getattr(self, "layout", None):
            self._build_static(layout)
        self._figure_root.node().remove_all_children()
        self.figures = {
            name: Figure(self._figure_root, i, self.palette.agents[name], self._shadow)
            for i, name in enumerate(snapshot.agents)
        }
        self._placer = FigurePlacer(playback, layout, self.props)
        self._marked: object = None
        self._time = playback.time

    def _build_static(self, layout: Layout) -> None:
        self.layout = layout
        factory = PropFactory(self._playback.reloader.path.parent)
        self.props = {(spec.is_item, spec.id): factory.make(spec) for spec in layout.specs}
        self.problems = factory.problems
        self._static.node().remove_all_children()
        walls, solid = scenery.walls(layout), self._static.attach_new_node("solid")
        for node in (walls.node(), scenery.base(layout).node(), *(e.node for e in self.props.values())):
            node.reparent_to(solid)
        solid.flatten_strong()
        casters = [walls.triangles(), *(each.triangles for each in self.props.values())]
        shadows.shaded_floor(layout.bounds, scenery.tiles(layout), casters).reparent_to(self._static)
        self._lamps = daylight.lamplight(layout)
        self._lamps.reparent_to(self._static)
        self._backdrops = {side: scenery.backdrop(layout, side).node() for side in scenery.OUTWARD}
        for node in self._backdrops.values():
            node.reparent_to(self._static)

    def update(self) -> None:
        playback = self._playback
        seconds, self._time = playback.time - self._time, playback.time
        for number, (name, figure) in enumerate(self.figures.items()):
            figure.follow(self._placer.target(name, number), seconds, partial(self._placer.way, name))
        clock = playback.world.scenario.clock
        daylight.shine(self.root, self._lamps, None if clock is None else clock.hour_at(playback.time))
        self._mark(playback.selected)

    def look_from(self, eye: Vector) -> None:
        """Raise the outer walls that are behind the map, and lower those in the way."""
        x, y, width, height = self.layout.bounds
        for (across, up), node in self._backdrops.items():
            outward = across * (eye[0] - x - width / 2) + up * (eye[1] - y - height / 2)
            set_visible(node, outward < (height if up else width) / 2 - 0.5)

    def _mark(self, name: str | None) -> None:
        """Draw a ring under the selected character, dots along its path, and rings at its orders' goals."""
        playback = self._playback
        agent = None if name is None else playback.snapshot.agents[name]
        route = [agent.position, *agent.path] if agent and agent.position else []
        dots = min(int(route_length(route) / _DOTS_APART) + 1, _MOST_DOTS) if len(route) > 1 else 0
        marked = (name, dots, agent and (agent.action, route[1:], agent.orders))
        if marked != self._marked:
            self._marked = marked
            self._marks.node().remove_all_children()
            if name is not None and agent is not None:
                self._draw_marks(name, agent, route, dots)
        if name is not None:
            self._ring.set_pos(self.figures[name].root.get_pos())

    def _draw_marks(self, name: str, agent: AgentSnapshot, route: list[Point], dots: int) -> None:
        m, colour = Mesh(), self.palette.action(agent.action)
        metres = route_length(route)
        for i in range(dots):
            at = remaining_route(route, metres - (int(metres / _DOTS_APART) - i) * _DOTS_APART)[0]
            m.hoop((*at, 0.04), 0.1, 0.135, PAPER, 10)
            m.disc((*at, 0.04), 0.1, colour)
        for order in agent.orders:
            prop = self.props.get((True, order.use or ""))
            if (goal := order.go or (prop.spec.at if prop else None)) is not None:
                radius = 0.3 if order.go else 0.95
                m.hoop((*goal, 0.05), radius, radius + 0.1, self.palette.agents[name])
        m.node().reparent_to(self._marks)
        m = Mesh()
        m.hoop((0, 0, 0.05), 0.46, 0.56, self.palette.agents[name])
        m.hoop((0, 0, 0.05), 0.56, 0.61, PAPER)
        self._ring: Any = m.node()
        self._ring.reparent_to(self._marks)

    def pick(self, start: Vector, along: Vector) -> str | Prop | Point | None:
        """Return what a ray hits first: an agent's name, a prop, a point of the floor, or None."""
        hits: list[tuple[float, str | Prop]] = []
        for name, figure in self.figures.items():
            (x, y), top = figure.at or (0, 0), figure.top()[2]
            hits.append((_ray_to_box(start, along, (x - 0.4, y - 0.4, 0), (x + 0.4, y + 0.4, top)), name))
        hits += [(_ray_to_box(start, along, each.low, each.high), each) for each in self.props.values()]
        hits = [each for each in hits if each[0] < math.inf]
        if hits:  # A character can be picked out of the bed that it lies in.
            return min(hits, key=lambda each: each[0] - 2.0 if isinstance(each[1], str) else each[0])[1]
        if along[2] >= 0:
            return None
        x, y, _ = (np.array(start) - np.array(along) * start[2] / along[2]).tolist()
        return (x, y) if contains(self.layout.bounds, (x, y)) else None


def _ray_to_box(start: Vector, along: Vector, low: Vector, high: Vector) -> float:
    """Return the distance at which a ray enters a box, or infinity if it misses."""
    near, far = 0.0, math.inf
    for origin, step, least, most in zip(start, along, low, high, strict=True):
        a, b = (least - origin) / (step or 1e-12), (most - origin) / (step or 1e-12)
        near, far = max(near, min(a, b)), min(far, max(a, b))
    return near if near <= far else math.inf
