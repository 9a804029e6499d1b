"""Name tags and fading bubbles. They are pinned to points of the scene, and kept from covering each other."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from volition.decide.candidate import Candidate
from volition.view import theme
from volition.view.models.mesh import Vector
from volition.view.overlay.cards import Card, Shown, measure
from volition.view.playback import Playback
from volition.view.scene.camera import Camera
from volition.view.scene.model_assignment import Furniture
from volition.view.scene.scene import Scene
from volition.view.scene.scene_layout import holds, overlap
from volition.world.definition.adverts import gain_of
from volition.world.definition.map import Area
from volition.world.definition.scenario import chain_legs

_STAYS, _FADES = 3.0, 1.0
"""Seconds of wall time."""
_TOP_FEW, _MOST = 3, 48


class _Look(NamedTuple):
    text: str
    colour: str
    style: str
    """`"tag"`, or a bubble that is `"plain"` or `"filled"`."""


class _Wish(NamedTuple):
    key: object
    look: _Look
    at: Vector
    opacity: float = 1.0
    agent: str | None = None
    on: object = None
    """The key of a tag that it stands on, if that shows."""


class Bubbles:
    def __init__(self, playback: Playback, scene: Scene, camera: Camera) -> None:
        self._playback, self._scene, self._camera = playback, scene, camera
        self._uses: dict[str, tuple[_Look, float]] = {}
        self._offered: dict[str, tuple[object, list[tuple[Furniture, _Wish]]]] = {}
        self.all_labels = False

    def forget(self) -> None:
        """Call when the scenario or the world is another one."""
        self._uses.clear()
        self._offered.clear()

    def shown(self, room: Area, taken: list[Area], pointed: Furniture | None) -> list[Shown]:
        """The most important come first. One with no free place by its point is left out."""
        shown: dict[object, Shown] = {}
        taken = list(taken)
        for key, look, at, opacity, agent, on in self._wishes(pointed):
            if key in shown or (pixel := self._camera.pixel(at)) is None or not holds(room, pixel):
                continue
            if (tag := shown.get(on)) is not None:
                pixel = tag.x + tag.card.width / 2, tag.y - 1
            for rise, lean in product((0, 20, 40) if agent else (0, -14, 8), (0.0, 1.0, -1.0)):
                card = _card(look, lean)
                x = round(min(max(pixel[0] - _tail(card, lean), room[0]), room[0] + room[2] - card.width))
                y = round(max(pixel[1] - card.height - rise, room[1]))
                if not any(overlap(each, (x, y, card.width, card.height)) for each in taken):
                    taken.append((x - 1, y - 1, card.width + 2, card.height + 2))
                    shown[key] = Shown(key, card, x, y, opacity, agent)
                    break
            if len(shown) >= _MOST:
                break
        return list(shown.values())

    def _wishes(self, pointed: Furniture | None) -> Iterator[_Wish]:
        playback, scene = self._playback, self._scene
        for name in sorted(playback.snapshot.agents, key=lambda name: name != playback.selected):
            crown = scene.figures[name].crown()
            yield _Wish(("name", name), _Look(name, scene.palette.agents[name], "tag"), crown, agent=name)
            if use := self._use(name):
                yield _Wish(("use", name), use[0], crown, use[1], name, ("name", name))
        for piece in scene.pieces.values():
            if piece is pointed or piece.labelled or self.all_labels:
                yield _Wish(
                    ("label", piece.thing[:3]), _Look(piece.thing.id, theme.PANEL, "tag"), piece.crown
                )
        newest = sorted(
            playback.decisions, key=lambda n: (n != playback.selected, -playback.decisions[n].time)
        )
        for name in newest:
            decision = playback.decisions[name]
            if opacity := self._opacity(decision.time, _STAYS):
                for piece, wish in self._offers(name):
                    if not self._is_in_use(piece):
                        yield wish._replace(opacity=opacity)

    def _opacity(self, since: float, stays: float) -> float:
        age = (self._playback.time - since) / max(self._playback.speed, 1.0)
        return min(max((stays + _FADES - age) / _FADES, 0.0), 1.0)

    def _offers(self, name: str) -> list[tuple[Furniture, _Wish]]:
        """Those of an agent's last decision. They are worked out once for a spell of idling."""
        decision, selected = self._playback.decisions[name], name == self._playback.selected
        if name not in self._offered or self._offered[name][0] != (decision.time, selected):
            ranked = decision.trace.ranked()[: None if selected else _TOP_FEW]
            self._offered[name] = (decision.time, selected), [e for each in ranked for e in self._offer(each)]
        return self._offered[name][1]

    def _offer(self, candidate: Candidate) -> Iterator[tuple[Furniture, _Wish]]:
        """Over an item that was evaluated. A chain's is over its first item."""
        scenario, target = self._playback.world.scenario, candidate.target
        if target is None or candidate.action in scenario.socials:
            return
        text = theme.gains_text({need: target.get(gain_of(need), 0.0) for need in scenario.needs}, scenario)
        piece = self._scene.pieces.get((True, target["id"]))
        if legs := chain_legs(scenario).get(target["id"]):
            text = f"{target['id']}: {text}"
            pieces = self._scene.pieces.values()
            piece = next((e for e in pieces if e.thing.is_item and e.thing.name == legs[0].item), None)
        if piece is not None and text:
            style = "filled" if candidate.verdict == "chosen" else "plain"
            look = _Look(text, self._scene.palette.action(candidate.action), style)
            yield piece, _Wish(("offer", target["id"]), look, piece.crown, on=("label", piece.thing[:3]))

    def _is_in_use(self, piece: Furniture) -> bool:
        """Then its user's bubble stands where its own would."""
        snapshot = self._playback.snapshot
        return any(snapshot.agents[user].phase == "acting" for user in snapshot.items[piece.thing.id].users)

    def _use(self, name: str) -> tuple[_Look, float] | None:
        """Over a character while it acts, and for a moment after."""
        playback = self._playback
        agent, scenario = playback.snapshot.agents[name], playback.world.scenario
        if agent.phase == "acting":
            item, action = playback.snapshot.items.get(agent.item or ""), agent.action or ""
            gains = theme.gains_text(item.gives, scenario) if item else ""
            text = f"{action} with {agent.partner}" if agent.partner else item.name if item else action
            look = _Look(f"{text}  {gains}".strip(), self._scene.palette.action(action), "filled")
            self._uses[name] = look, playback.time
        if name not in self._uses:
            return None
        look, seen = self._uses[name]
        return (look, opacity) if (opacity := self._opacity(seen, 0.0)) else None


def _tail(card: Card, lean: float) -> float:
    """Where along a card its point is."""
    return card.width / 2 - lean * max(card.width / 2 - 13, 0)


@lru_cache(maxsize=1024)
def _card(look: _Look, lean: float) -> Card:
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
