"""Name tags and fading bubbles. They are pinned to points of the scene, and kept from covering each other."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from volition.decide.candidate import Candidate
from volition.model.offer_inputs import OPEN, STOCKED
from volition.view import theme
from volition.view.models.mesh import Vector
from volition.view.overlay.cards import Card, PlacedCard, measure
from volition.view.playback import Playback
from volition.view.scene.camera import Camera
from volition.view.scene.model_assignment import Prop
from volition.view.scene.scene import Scene
from volition.view.scene.scene_layout import contains, overlap
from volition.world.definition.adverts import full_gains, gain_of
from volition.world.definition.map import Area
from volition.world.definition.scenario import chain_legs
from volition.world.navigation.floor import Point

_STAYS, _FADES = 3.0, 1.0
"""Seconds of wall time."""
_TOP_FEW, _MOST = 3, 48
_MOST_STACKED = 5
"""Tags above one point."""


class _LabelLook(NamedTuple):
    text: str
    colour: str
    style: str
    """`"tag"`, or a bubble that is `"plain"` or `"filled"`."""


class _Label(NamedTuple):
    """A tag or bubble to show at a point of the scene, if there is room for it."""

    key: object
    look: _LabelLook
    at: Vector
    opacity: float = 1.0
    agent: str | None = None
    on: object = None
    """The key of a tag to stack it on, if that tag is shown."""


class Bubbles:
    def __init__(self, playback: Playback, scene: Scene, camera: Camera) -> None:
        self._playback, self._scene, self._camera = playback, scene, camera
        self._action_bubbles: dict[str, tuple[_LabelLook, float]] = {}
        self._offered: dict[str, tuple[object, list[tuple[Prop, _Label]]]] = {}
        self.all_labels = False

    def clear(self) -> None:
        """Drop all cached bubbles. Call it when the scenario or the world is replaced."""
        self._action_bubbles.clear()
        self._offered.clear()

    def shown(self, room: Area, taken: list[Area], pointed: Prop | None) -> list[PlacedCard]:
        """Place the labels in order of importance. One with no free space near its point is left out."""
        shown: dict[object, PlacedCard] = {}
        taken = list(taken)
        for key, look, at, opacity, agent, on in self._labels(pointed):
            if key in shown or (pixel := self._camera.pixel(at)) is None or not contains(room, pixel):
                continue
            if (tag := shown.get(on)) is not None:
                pixel = tag.x + tag.card.width / 2, tag.y - 1
            elif agent is not None and on is not None:  # Without its tag, it would seem to be another's.
                continue
            rises = (0, -14, 8) if agent is None else _tag_rises(pixel, look, taken) if on is None else (0,)
            for rise, lean in product(rises, (0.0, 1.0, -1.0)):
                card = _card(look, lean)
                x = round(min(max(pixel[0] - _tail(card, lean), room[0]), room[0] + room[2] - card.width))
                y = round(max(pixel[1] - card.height - rise, room[1]))
                if not any(overlap(each, (x, y, card.width, card.height)) for each in taken):
                    taken.append((x - 1, y - 1, card.width + 2, card.height + 2))
                    shown[key] = PlacedCard(key, card, x, y, opacity, agent)
                    break
            if len(shown) >= _MOST:
                break
        return list(shown.values())

    def _labels(self, pointed: Prop | None) -> Iterator[_Label]:
        playback, scene = self._playback, self._scene
        if playback.selected is not None:
            yield from self._agent_labels([playback.selected])
        yield from self._agent_labels(
            [name for name in playback.snapshot.agents if name != playback.selected]
        )
        for prop in scene.props.values():
            if prop is pointed or prop.labelled or self.all_labels:
                look = _LabelLook(prop.spec.id, theme.PANEL, "tag")
                yield _Label(("label", prop.spec[:3]), look, prop.top)
        decisions = playback.decisions
        for name in sorted(decisions, key=lambda name: (name != playback.selected, -decisions[name].time)):
            if opacity := self._opacity(decisions[name].time, _STAYS):
                for prop, label in self._offers(name):
                    if not self._is_in_use(prop):
                        yield label._replace(opacity=opacity)

    def _agent_labels(self, names: list[str]) -> Iterator[_Label]:
        """Yield all their tags before any of their bubbles, so that a bubble never crowds out a name."""
        figures, colours = self._scene.figures, self._scene.palette.agents
        for name in names:
            yield _Label(
                ("name", name), _LabelLook(name, colours[name], "tag"), figures[name].top(), agent=name
            )
        for name in names:
            if use := self._action_bubble(name):
                yield _Label(("use", name), use[0], figures[name].top(), use[1], name, ("name", name))

    def _opacity(self, since: float, stays: float) -> float:
        age = (self._playback.time - since) / max(self._playback.speed, 1.0)
        return min(max((stays + _FADES - age) / _FADES, 0.0), 1.0)

    def _offers(self, name: str) -> list[tuple[Prop, _Label]]:
        """Return the bubbles of an agent's last decision. They are cached while it stays idle."""
        decision = self._playback.decisions[name]
        selected = name == self._playback.selected
        if name not in self._offered or self._offered[name][0] != (decision.time, selected):
            ranked = decision.trace.ranked()[: None if selected else _TOP_FEW]
            self._offered[name] = (decision.time, selected), [e for each in ranked for e in self._offer(each)]
        return self._offered[name][1]

    def _offer(self, candidate: Candidate) -> Iterator[tuple[Prop, _Label]]:
        """Yield the bubble for a candidate's item, if any. A chain's goes over its first item."""
        scenario, target = self._playback.world.scenario, candidate.target
        if target is None or candidate.action in scenario.socials:
            return
        text = theme.gains_text({need: target.get(gain_of(need), 0.0) for need in scenario.needs}, scenario)
        if not (target.get(OPEN, 1) and target.get(STOCKED, 1)):
            text = "empty" if target.get(OPEN, 1) else "closed"
        prop = self._scene.props.get((True, target["id"]))
        if legs := chain_legs(scenario).get(target["id"]):
            text = f"{target['id']}: {text}"
            props = self._scene.props.values()
            prop = next((e for e in props if e.spec.is_item and e.spec.name == legs[0].item), None)
        if prop is not None and text:
            style = "filled" if candidate.verdict == "chosen" else "plain"
            look = _LabelLook(text, self._scene.palette.action(candidate.action), style)
            yield prop, _Label(("offer", target["id"]), look, prop.top, on=("label", prop.spec[:3]))

    def _is_in_use(self, prop: Prop) -> bool:
        """Return whether an agent is acting at the item, so that its own bubble takes the place."""
        snapshot = self._playback.snapshot
        return any(snapshot.agents[user].phase == "acting" for user in snapshot.items[prop.spec.id].users)

    def _action_bubble(self, name: str) -> tuple[_LabelLook, float] | None:
        """Return the look and opacity of the bubble over an agent that acts, or has just acted."""
        playback = self._playback
        agent, scenario = playback.snapshot.agents[name], playback.world.scenario
        if agent.phase == "acting":
            item = playback.snapshot.items.get(agent.item or "")
            action = agent.action or ""
            gains = ""
            if item is not None:
                worn = dataclasses.replace(scenario.items[item.name], gives=item.gives, at=None)
                gains = theme.gains_text(full_gains(worn), scenario)
            text = item.name if item else action
            if agent.partner:
                text = f"{action} with {agent.partner}"
            look = _LabelLook(f"{text}  {gains}".strip(), self._scene.palette.action(action), "filled")
            self._action_bubbles[name] = look, playback.time
        if name not in self._action_bubbles:
            return None
        look, seen = self._action_bubbles[name]
        return (look, opacity) if (opacity := self._opacity(seen, 0.0)) else None


def _tag_rises(pixel: Point, look: _LabelLook, taken: list[Area]) -> Iterator[float]:
    """Yield the heights above `pixel` to try a tag at: 0, and then just clear of whatever is in its way."""
    card, rise = _card(look, 0.0), 0.0
    for _ in range(_MOST_STACKED):
        yield rise
        area = (
            round(pixel[0] - card.width / 2),
            round(pixel[1] - card.height - rise),
            card.width,
            card.height,
        )
        if (blocker := next((each for each in taken if overlap(each, area)), None)) is None:
            return
        rise = pixel[1] - blocker[1] + 1
        if rise > _MOST_STACKED * (card.height + 2):
            return


def _tail(card: Card, lean: float) -> float:
    """Return the x of a bubble's pointer on its card."""
    return card.width / 2 - lean * max(card.width / 2 - 13, 0)


@lru_cache(maxsize=1024)
def _card(look: _LabelLook, lean: float) -> Card:
    text, colour, style = look
    width = min(measure(text, 12, style != "plain"), 240)
    if style == "tag":
        card = Card(width + 15, 18, colour, 9)
        card.text(8, 9, text, 12, theme.TEXT if colour == theme.PANEL else theme.INK, bold=True, room=240)
        return card
    filled = style == "filled"
    left = 8 if filled else 19
    card = Card(width + left + 9, 26)
    card.box(_tail(card, lean) - 5, 20, 10, 6, theme.PAPER, -1)
    card.box(0, 0, card.width, 21, theme.PAPER, 7)
    card.box(*((1, 1, card.width - 2, 19) if filled else (7, 7, 8, 8)), colour, 6)
    card.text(left, 10, text, 12, theme.ink_on(colour) if filled else theme.INK, bold=filled, room=240)
    return card
