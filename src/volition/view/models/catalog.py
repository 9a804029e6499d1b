"""The built-in models, where a character goes to use each, and which one a name suggests."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from volition.view.models import indoors, outdoors
from volition.view.models.mesh import Mesh


class Spot(NamedTuple):
    """Where a user goes, in the model's own metres. Unless it stands, `z` is the height of its hips."""

    x: float
    y: float
    z: float = 0.0
    stance: str = "stand"
    turn: float = 180.0
    """Degrees from the way that the model faces."""


class Model(NamedTuple):
    build: Callable[[Mesh], None]
    motion: str | None
    """What its user is seen to do. None leaves that to the action's name."""
    spots: tuple[Spot, ...] = ()
    words: str = ""
    """Other words that suggest it."""


def _before(y: float, *xs: float) -> tuple[Spot, ...]:
    return tuple(Spot(x, y) for x in xs or (0.0,))


def _seat(y: float, z: float = 0.52, turn: float = 180.0, stance: str = "sit", x: float = 0.0) -> Spot:
    return Spot(x, y, z, stance, turn)


_FIRESIDE = (_seat(1.3, 0.46), _seat(0, 0.46, 90, x=1.3), _seat(0, 0.46, -90, x=-1.3))
_DINERS = tuple(_seat(0.85 * side, turn=90 + 90 * side, x=x) for x in (-0.5, 0.5) for side in (-1, 1))

MODELS: Mapping[str, Model] = {
    "fridge": Model(indoors.fridge, "eat", _before(0.95), "refrigerator freezer"),
    "kitchen": Model(indoors.kitchen, "eat", _before(0.8, 0.4, -0.6), "counter"),
    "stove": Model(indoors.stove, "work", _before(0.8), "oven cooker cook"),
    "food": Model(indoors.food, "eat", (_seat(0.85),), "eat meal snack fruit lunch dinner breakfast"),
    "table": Model(indoors.table, None, _DINERS),
    "bed": Model(indoors.bed, "rest", (_seat(0.15, 0.66, 0, "lie"),), "sleep nap cot"),
    "sofa": Model(
        indoors.sofa, "rest", tuple(_seat(0.08, turn=0, x=x) for x in (0, -0.68, 0.68)), "couch rest"
    ),
    "armchair": Model(indoors.armchair, "rest", (_seat(0.08, turn=0),), "mini_sofa chair relax"),
    "beach_chair": Model(outdoors.beach_chair, "rest", (_seat(-0.1, 0.42, 0, "recline"),), "deckchair"),
    "hammock": Model(outdoors.hammock, "rest", (_seat(0.1, 0.7, 0, "recline"),)),
    "tv": Model(indoors.tv, "play", (_seat(1.45, 0.14, stance="floor", x=0.55),), "television telly"),
    "arcade": Model(indoors.arcade, "play", _before(0.9), "game games"),
    "chess": Model(indoors.chess, "play", (_seat(-0.8, turn=0), _seat(0.8))),
    "laptop": Model(indoors.laptop, "play", (_seat(0.7),), "computer pc desk work study"),
    "bookshelf": Model(indoors.bookshelf, "read", _before(0.8, -0.4, 0.4), "bookcase book books read"),
    "piano": Model(indoors.piano, "play", (_seat(0.8),)),
    "fiddle": Model(indoors.fiddle, "play", _before(0.6, 0.3), "violin cello guitar"),
    "weights": Model(indoors.weights, "exercise", (Spot(0, 0.3, 0.04, turn=0),), "gym exercise workout"),
    "bath": Model(indoors.bath, "wash", (_seat(-0.3, 0.3, 0, "floor"),), "bathtub tub bathe"),
    "shower": Model(indoors.shower, "wash", (Spot(0, 0, 0.12, turn=0),)),
    "sink": Model(indoors.sink, "wash", _before(0.7), "basin wash"),
    "toilet": Model(indoors.toilet, "wait", (_seat(0.1, turn=0),), "wc loo lavatory"),
    "outhouse": Model(outdoors.outhouse, "wait", (_seat(-0.1, turn=0),)),
    "watering_can": Model(outdoors.watering_can, "work", _before(0.6, -0.5), "flowers garden plant"),
    "well": Model(outdoors.well, "wash", _before(1.1), "fountain"),
    "tree": Model(outdoors.tree, "eat", (), "orchard"),
    "campfire": Model(outdoors.campfire, None, _FIRESIDE, "fire bonfire"),
    "jetty": Model(outdoors.jetty, "work", (Spot(-0.4, -1.8, 0.18), Spot(0.4, -1.8, 0.18)), "pier dock"),
    "skittles": Model(outdoors.skittles, "play", _before(1.1, -0.35, 0.35), "bowling"),
    "stall": Model(outdoors.stall, None, _before(0.9, -0.5, 0.5), "shop store market bakery"),
    "workbench": Model(indoors.workbench, "work", _before(0.8, -0.5, 0.5), "workshop"),
    "crate": Model(indoors.crate, None),
}
DEFAULT = "crate"

_MODEL_OF = {word: name for name, model in MODELS.items() for word in (name, *model.words.split())}
_MOTIONS = {
    "eat": "eat drink feed snack dine hunger thirst food fullness",
    "rest": "rest sleep nap doze relax energy awake",
    "wash": "wash clean shower bathe hygiene",
    "play": "play fun game music",
    "talk": "talk chat gossip greet social company",
    "dance": "dance",
    "exercise": "exercise train workout gym",
    "read": "read study",
    "wait": "wait daydream think idle",
}
_MOTION_OF = {word: motion for motion, words in _MOTIONS.items() for word in words.split()}


def model_for(name: str) -> str | None:
    """Return the model that the whole name suggests, else its last known word: `toilet_sink` is a sink."""
    return _suggested(name, _MODEL_OF)


def motion_for(*names: str) -> str | None:
    """Return the motion suggested by the first name that suggests one, or None."""
    return next(filter(None, (_suggested(name, _MOTION_OF) for name in names)), None)


def _suggested(name: str, by_word: Mapping[str, str]) -> str | None:
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return next((by_word[each] for each in ("_".join(words), *reversed(words)) if each in by_word), None)
