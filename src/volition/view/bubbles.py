"""Name tags and fading bubbles. They are pinned to points of the scene, and kept from covering each other."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from volition.decide.trace import Candidate
from volition.view import theme
from volition.view.camera import Camera
from volition.view.cards import Card, Shown, measure
from volition.view.furnishing import Piece
from volition.view.layout import holds, overlap
from volition.view.mesh import Vector
from volition.view.playback import Playback
from volition.view.scene import Scene
from volition.world.adverts import gain_of
from volition.world.map import Area

_STAYS, _FADES = 3.0, 1.0
"""Seconds of wall time."""
_TOP_FEW, _MOST = 3, 48


class _Wish(NamedTuple):
    key: object
    card: Card
    at: Vector
    opacity: float = 1.0
    agent: str | None = None


class Bubbles:
    def __init__(self, playback: Playback, scene: Scene, camera: Camera) -> None:
        self._playback, self._scene, self._camera = playback, scene, camera
        self._uses: dict[str, tuple[Card, float]] = {}
        self.all_labels = False

    def forget(self) -> None:
        self._uses.clear()

    def shown(self, room: Area, taken: list[Area], pointed: Piece | None) -> list[Shown]:
        """The most important come first. One with no free place at or above its point is left out."""
        shown: list[Shown] = []
        taken, seen = list(taken), set()
        for key, card, at, opacity, agent in self._wishes(pointed):
            if key in seen or (pixel := self._camera.pixel(at)) is None or not holds(room, pixel):
                continue
            seen.add(key)
            x = round(min(max(pixel[0] - card.width / 2, room[0]), room[0] + room[2] - card.width))
            y = round(max(pixel[1] - card.height, room[1]))
            for _ in range(4 if agent else 2):
                area = (x - 1, y - 1, card.width + 2, card.height + 1)
                if (under := next((each for each in taken if overlap(each, area)), None)) is None:
                    taken.append((x, y, card.width, card.height))
                    shown.append(Shown(key, card, x, y, opacity, agent))
                    break
                if (y := round(under[1]) - card.height - 1) < room[1]:
                    break
            if len(shown) >= _MOST:
                break
        return shown

    def _wishes(self, pointed: Piece | None) -> Iterator[_Wish]:
        playback, scene = self._playback, self._scene
        names = sorted(playback.snapshot.agents, key=lambda name: name != playback.selected)
        crowns = {name: scene.figures[name].crown() for name in names}
        for name in names:
            yield _Wish(("name", name), _tag(name, scene.palette.agents[name]), crowns[name], agent=name)
            if use := self._use(name):
                yield _Wish(("use", name), use[0], crowns[name], use[1], name)
        for piece in scene.pieces.values():
            if piece is pointed or piece.labelled or self.all_labels:
                yield _Wish(("label", piece.thing[:3]), _tag(piece.thing.id, theme.PANEL), piece.crown)
        newest = sorted(
            playback.decisions, key=lambda n: (n != playback.selected, -playback.decisions[n].time)
        )
        for name in newest:
            decision = playback.decisions[name]
            if opacity := self._opacity(decision.time, _STAYS):
                for candidate in decision.trace.ranked()[: None if name == playback.selected else _TOP_FEW]:
                    yield from self._offer(candidate, opacity)

    def _opacity(self, since: float, stays: float) -> float:
        age = (self._playback.time - since) / max(self._playback.speed, 1.0)
        return min(max((stays + _FADES - age) / _FADES, 0.0), 1.0)

    def _offer(self, candidate: Candidate, opacity: float) -> Iterator[_Wish]:
        """Over an item that was evaluated. A chain's is over its first item."""
        scenario, target = self._playback.world.scenario, candidate.target
        if target is None or candidate.action in scenario.socials:
            return
        text = theme.gains_text({need: target.get(gain_of(need), 0.0) for need in scenario.needs}, scenario)
        piece = self._scene.pieces.get((True, target["id"]))
        if legs := scenario._legs.get(target["id"]):
            text = f"{target['id']}: {text}"
            piece = next((e for e in self._scene.pieces.values() if e.thing.name == legs[0].item), None)
        if piece is not None and text:
            card = _bubble(text, self._scene.palette.action(candidate.action), candidate.verdict == "chosen")
            yield _Wish(("offer", target["id"]), card, piece.crown, opacity)

    def _use(self, name: str) -> tuple[Card, float] | None:
        """Over a character while it acts, and for a moment after."""
        playback = self._playback
        agent, scenario = playback.snapshot.agents[name], playback.world.scenario
        if agent.phase == "acting":
            item, action = playback.snapshot.items.get(agent.item or ""), agent.action or ""
            gains = theme.gains_text(item.gives, scenario) if item else ""
            text = f"{action} with {agent.partner}" if agent.partner else item.name if item else action
            card = _bubble(f"{text}  {gains}".strip(), self._scene.palette.action(action), True)
            self._uses[name] = card, playback.time
        if name not in self._uses:
            return None
        card, seen = self._uses[name]
        return (card, opacity) if (opacity := self._opacity(seen, 0.0)) else None


@lru_cache(maxsize=512)
def _tag(text: str, colour: str) -> Card:
    card = Card(min(measure(text, 12, True), 150) + 15, 18, colour, 9)
    ink = theme.TEXT if colour == theme.PANEL else theme.INK
    card.text(card.width / 2, 9, text, 12, ink, bold=True, align=0.5, room=150)
    return card


@lru_cache(maxsize=512)
def _bubble(text: str, colour: str, filled: bool) -> Card:
    left = 8 if filled else 19
    card = Card(min(measure(text, 12, filled), 240) + left + 9, 26)
    card.box(card.width / 2 - 5, 20, 10, 6, theme.PAPER, -1)
    card.box(0, 0, card.width, 21, theme.PAPER, 7)
    card.box(*((1, 1, card.width - 2, 19) if filled else (7, 7, 8, 8)), colour, 6)
    card.text(left, 10, text, 12, theme.ink_on(colour) if filled else theme.INK, bold=filled, room=240)
    return card
