"""Every key of the file format, declared once for both the reader and the JSON Schema."""

from __future__ import annotations

import keyword
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from volition.faults import fold
from volition.files.syntax import scalars as v
from volition.formulas.builtin_curves import Keyframes
from volition.formulas.combiners import COMBINERS
from volition.formulas.curve import Curve, is_built_in
from volition.formulas.parameters import Parameter
from volition.model.actions import ACTION_NUMBERS
from volition.model.brain_definition import REMEMBERS, SELECTORS
from volition.model.considerations import Piecewise
from volition.model.example import ENDINGS
from volition.model.inputs import INPUT_TYPES
from volition.world.definition.map import GROUNDS
from volition.world.definition.offers import LIKING
from volition.world.definition.parts import EFFECT_RATE, NEED_NUMBERS

FORMAT_VERSION = 1


class Part(NamedTuple):
    """The type of a key whose value is itself a section of the format."""

    section: str
    shape: str = "one"
    """`"one"`, `"list"`, or `"named"` for a mapping from names."""


class Key(NamedTuple):
    """One key of the format. `declared` gives a number's limits, and `nullable` allows an empty value."""

    type: Any
    """A pydantic type, or a `Part`."""
    help: str
    default: Any = None
    required: bool = False
    nullable: bool = False
    choices: Collection[str] = ()
    declared: Parameter | None = None


Section = Mapping[str, Key]


def number_key(declared: Parameter) -> Key:
    return Key(v.NumOrParam, declared.help, declared.default, declared.default is None, declared=declared)


HEADER: Section = {
    "$schema": Key(v.Name, "Where editors find the JSON Schema."),
    "volition": Key(v.Whole, "The format version.", FORMAT_VERSION),
}

INPUT: Section = {
    "range": Key(v.Pair, "[low, high] in game units: the values that count as 0 and as 1.", [0, 1]),
    "from": Key(v.Name, "Its dotted path in the context, when that is not its name."),
    "of": Key(v.Names, "The list of targets that it is read from, or several lists."),
    "type": Key(v.Name, "bool, when it is only ever true or false.", nullable=True, choices=INPUT_TYPES),
    "one_of": Key(v.Scalars, "The names that it can be. The game gives one as text, or as an Enum."),
    "count_of": Key(v.Name, "A list. The input is how many targets it has."),
    "min_of": Key(v.Name, "An input of targets. The input is its lowest value over their list."),
    "max_of": Key(v.Name, "An input of targets. The input is its highest value over their list."),
    "mean_of": Key(v.Name, "An input of targets. The input is its mean over their list."),
    "sum_of": Key(v.Name, "An input of targets. The input is its sum over their list."),
    "where": Key(Part("require", "list"), "Preconditions that pick the targets of a count or an aggregate."),
    "formula": Key(v.Formula, "Arithmetic on inputs and params: + - * / **, min, max, abs, sqrt, hypot."),
}

PARAM: Section = {
    "value": Key(v.Num, "Its value, unless a mind or the context gives another.", required=True),
    "range": Key(v.Pair, "[low, high]: it is held within these."),
    "from": Key(v.Name, "A dotted path in the context to read it from at each decision."),
}

REQUIRE: Section = {
    "input": Key(v.Name, "The input to test. With no limit, it must be true (not 0)."),
    "above": Key(v.NumOrParam, "It must be above this, in game units."),
    "below": Key(v.NumOrParam, "It must be below this, in game units."),
    "at_least": Key(v.NumOrParam, "It must be this or more, in game units."),
    "at_most": Key(v.NumOrParam, "It must be this or less, in game units."),
    "is": Key(v.Scalars, "It must be this value, or one of this list."),
    "not": Key(Part("require"), "A precondition that must be false."),
    "any": Key(Part("require", "list"), "Preconditions of which one must be true."),
    "all": Key(Part("require", "list"), "Preconditions that must all be true."),
}

GROUP: Section = {
    "combine": Key(v.Name, "How the considerations become one score.", "product", choices=COMBINERS),
    "consider": Key(Part("consideration", "list"), "The considerations."),
}

CONSIDER: Section = {
    "input": Key(v.Name, "The input that it reads."),
    "range": Key(v.PairOrParams, "[low, high] in game units, in place of the input's own."),
    "invert": Key(v.Flag, "Makes low values count as high.", False),
    "curve": Key(v.Name, "The shape of the response.", "linear"),
    "scores": Key(v.NumOrParamByName, "For a one_of input: the score of each name. One left out scores 0."),
}

CURVED_GROUP: Section = {
    **GROUP,
    "invert": Key(v.Flag, "Makes a low combined score count as high.", False),
    "curve": Key(v.Name, "A curve that the combined score goes through."),
}

USE: Section = {
    "use": Key(v.Name, "One of the brain's named considerations. Other keys replace its own.", required=True)
}

PIECE: Section = {"until": Key(v.Num, "In a piecewise curve: this piece holds where x is below this.")}

ACTION: Section = {
    **GROUP,
    "targets": Key(v.Name, "A list in the context. The action is scored once for each item.", nullable=True),
    "requires": Key(Part("require", "list"), "Preconditions. They veto, and take no part in the score."),
    "starts_if": Key(Part("require", "list"), "Preconditions that apply only while it is not running."),
    "tags": Key(v.Names, "Kinds of action that it is. They work in among, and in $since.TAG and the like."),
    "data": Key(v.PlainData, "Any plain data of the game's, which comes back as choice.data.", nullable=True),
    "rank": Key(v.Whole, "A higher rank beats any score of a lower one.", 0),
    "linger": Key(v.Flag, "Keeps its inertia after it finishes, until another action is chosen.", False),
    **{key: number_key(declared) for key, declared in ACTION_NUMBERS.items()},
}

_EXPECTATION: Section = {
    "choose": Key(v.Name, "The action that it should choose."),
    "avoid": Key(v.Name, "An action that it should not choose."),
    "target": Key(v.Name, "The id of the target that is meant. Any will do by default."),
}

TEAM_MATE: Section = {
    "action": Key(v.Name, "The action that it is running, or a tag of that action.", required=True),
    "target": Key(v.Name, "The id of its target."),
}
_TEAM = Key(Part("teammate", "list"), "What each of the other minds in its team is running.")

EXAMPLE_STEP: Section = {
    "at": Key(v.Num, "The game time in seconds. That of the step before by default, or 0."),
    "when": Key(Part("values"), "The inputs, params and lists of targets that differ from the step before."),
    "team": _TEAM,
    **_EXPECTATION,
    "then": Key(v.Name, "How the chosen action ends. Without this it goes on.", choices=ENDINGS),
}

EXAMPLE: Section = {
    "name": Key(v.Name, "What the results of tests call it."),
    "when": Key(Part("values"), "Inputs and params in game units, and lists of targets."),
    "team": _TEAM,
    **_EXPECTATION,
    "steps": Key(Part("examplestep", "list"), "In place of one 'when': decisions of one mind, in order."),
}

GOALS: Section = {
    "alive": Key(v.Flag, "Every agent stays alive. This comes first unless it is false."),
    "happiness": Key(v.NumOrParam, "The least mean happiness, from 0 to 100; or max."),
    "above": Key(v.NumByName, "Levels, by need, that it stays above."),
    "share": Key(v.ShareByName, "Shares of the time, by action, such as 0.3 or 30%."),
    "switches": Key(v.Num, "The most changes of action a minute."),
    "seconds": Key(v.Num, "How long a run the goals are judged over."),
    "examples": Key(Part("example", "list"), "Contexts, each with what should be chosen in it."),
    "lock": Key(v.Names, "Numbers that the tuner leaves alone, such as flee.weight."),
    "only": Key(v.Names, "The only numbers that the tuner may move."),
}
_GOALS = Key(Part("goals"), "What the tuner aims at.")
_IGNORE = Key(v.Names, "Findings that check leaves out, such as dithering or never-wins:actions.taunt.")

BRAIN: Section = {
    **HEADER,
    "extends": Key(v.Name, "The path of a brain file to start from, relative to this file."),
    "inputs": Key(Part("input", "named"), "The numbers that are read from the game."),
    "params": Key(Part("param", "named"), "Named numbers that each mind may set for itself."),
    "select": Key(v.Name, "How one of the remaining candidates is picked.", "best", choices=SELECTORS),
    "top": Key(v.Whole, "Keeps only this many of the highest candidates.", nullable=True),
    "threshold": Key(v.Num, "A candidate must score above this.", 0),
    "fallback": Key(v.Name, "The action to choose when nothing is left.", nullable=True),
    "remembers": Key(v.Whole, "How many of the most recent targets a mind keeps a memory of.", REMEMBERS),
    "considerations": Key(Part("consideration", "named"), "Considerations that {use: NAME} stands for."),
    "actions": Key(Part("action", "named"), "What the character can do. Ties go to the earlier."),
    "goals": _GOALS,
    "ignore": _IGNORE,
}

EFFECT: Section = {
    "when": Key(Part("require", "list"), "Preconditions on needs, inputs and the time, which must all hold."),
    "rate": number_key(EFFECT_RATE),
}

NEED: Section = {
    "range": Key(v.Pair, "[minimum, maximum].", [0, 100]),
    **{key: number_key(declared) for key, declared in NEED_NUMBERS.items()},
    "critical": Key(v.Num, "Falling to this level interrupts what the agent is doing.", nullable=True),
    "start": Key(v.NumOrPair, "Its first value, or [low, high] to draw it from. Full by default."),
    "fatal": Key(v.Flag, "Whether an agent dies when it reaches its minimum.", False),
    "urgency": Key(
        Part("consideration"), "How much it matters at each level: a consideration without input."
    ),
    "effects": Key(Part("effect", "list"), "Each adds to its rate while some preconditions hold."),
}

ACTIVITY: Section = {
    "takes": Key(v.Num, "Seconds. It lasts at least one step.", 0),
    "rates": Key(v.NumByName, "Changes a second, by need, that replace the needs' own meanwhile."),
    "gives": Key(v.NumByName, "Amounts, by need, that are added at the end."),
}

_ACTION = Key(v.Name, "The action that it is a target of. Without one, it does not advertise.", nullable=True)
_TAKES = Key(v.Num, "Seconds that it takes.", 0)
_REACH = Key(v.Num, "Metres from which it is done, never through a wall.", 1)
_OFFER: Section = {
    "gives": Key(
        v.NumByName, "Amounts, by need, that are received at the end. Negative ones are hidden costs."
    ),
    "advertises": Key(
        v.NumByName, "What it promises, by need, in place of its gains. Negative ones subtract."
    ),
    "liking": number_key(LIKING),
}

ITEM: Section = {
    "action": _ACTION,
    **_OFFER,
    "takes": _TAKES,
    "rates": Key(v.NumByName, "Changes a second, by need, that replace the needs' own during a use."),
    "requires": Key(Part("require", "list"), "Preconditions on needs, inputs and the time, for using it."),
    "stock": Key(v.Whole, "The uses that each one holds. No limit by default.", nullable=True),
    "restocks": Key(v.Num, "Seconds to regain one use. Never by default.", nullable=True),
    "slots": Key(v.Whole, "How many agents can use it at once.", 1),
    "reach": _REACH,
    "wear": Key(v.Pair, "[low, high]: each use lowers its gains by a draw from this.", nullable=True),
    "recovers": Key(v.Num, "Seconds unused after which it is as new.", 60),
    "at": Key(v.PairOrPairs, "A point [x, y], or a list of points for several of it."),
    "size": Key(v.Pair, "[width, height] in metres, around its point. It is then solid.", nullable=True),
    "model": Key(v.Name, "How the view draws it: a built-in model, or the path of a model file."),
    "facing": Key(v.Num, "Where its front points in the view, in degrees: 0 is along x, and 90 along y."),
}

CHAIN_STEP: Section = {
    "use": Key(v.Name, "An item, or another chain.", required=True),
    "takes": Key(v.Num, "Seconds, in place of the item's own."),
    "gives": Key(v.NumByName, "Amounts, by need, that are received after this step."),
}

CHAIN: Section = {
    "action": _ACTION,
    **_OFFER,
    "steps": Key(Part("chainstep", "list"), "The items to use, in order.", required=True),
}

SOCIAL: Section = {**_OFFER, "takes": _TAKES, "reach": _REACH}

_AREAS = Annotated[dict[str, v.Points], BeforeValidator(v.check_mapping)]

MAP: Section = {
    "size": Key(v.Pair, "[width, height] in metres from the origin.", required=True),
    "walls": Key(v.Points, "Each is [x, y, width, height]."),
    "ground": Key(
        _AREAS, f"How the view draws the floor: [x, y, width, height]s under {', '.join(GROUNDS)}."
    ),
}

AGENT: Section = {
    "at": Key(v.Pair, "Where it starts: [x, y] in metres."),
    "speed": Key(v.Num, "Metres a second.", 1.4),
    "radius": Key(v.Num, "Metres that it keeps from walls.", 0.3),
    "params": Key(v.NumByName, "Its own values of the brain's params."),
    "start": Key(v.NumOrPairByName, "Its own first values, by need."),
}

CLOCK: Section = {
    "day": Key(v.Num, "Seconds in a day.", 1440),
    "starts": Key(v.Num, "The hour at the start, from 0 to below 24.", 0),
}

SCENARIO: Section = {
    **HEADER,
    "step": Key(v.Num, "Seconds a step.", 1),
    "pause": Key(v.Num, "Seconds spent before each action starts.", 0),
    "distance_penalty": Key(v.Num, "An offer counts 1 / (1 + this * metres) times.", 0),
    "sight": Key(v.Num, "Metres within which agents hear of offers. No limit by default.", nullable=True),
    "patience": Key(v.Num, "The longest, in seconds, that an agent waits for a slot or an answer.", 10),
    "clock": Key(Part("clock"), "The length of a day. It gives the inputs $hour and $day."),
    "needs": Key(Part("need", "named"), "The levels that every agent has.", required=True),
    "activities": Key(Part("activity", "named"), "What each of the brain's actions does on the spot."),
    "items": Key(Part("item", "named"), "Things that advertise what they give."),
    "chains": Key(Part("chain", "named"), "Actions of several steps at several items."),
    "socials": Key(Part("social", "named"), "Actions that two agents do together."),
    "map": Key(Part("map"), "The floor plan."),
    "agents": Key(Part("agent", "named"), "The characters."),
    "brain": Key(Part("brain_or_path"), "The brain, or the path of a brain file."),
    "goals": _GOALS,
    "ignore": _IGNORE,
}

SECTIONS: Mapping[str, Section] = {
    "input": INPUT,
    "param": PARAM,
    "require": REQUIRE,
    "action": ACTION,
    "example": EXAMPLE,
    "teammate": TEAM_MATE,
    "examplestep": EXAMPLE_STEP,
    "goals": GOALS,
    "brain": BRAIN,
    "clock": CLOCK,
    "need": NEED,
    "effect": EFFECT,
    "activity": ACTIVITY,
    "item": ITEM,
    "chain": CHAIN,
    "chainstep": CHAIN_STEP,
    "social": SOCIAL,
    "map": MAP,
    "agent": AGENT,
    "scenario": SCENARIO,
}
"""By the name of the class that each describes, in lower case."""

SHORTHANDS = {"input": "range", "param": "value", "require": "input", "chainstep": "use"}
"""By section, the key whose value may be written alone in place of the whole section."""


def field_name(key: str) -> str:
    """Return the Python argument for a key. A word that Python reserves ends in an underscore there."""
    return f"{key}_" if keyword.iskeyword(key) else key


def optional(section: Section) -> Section:
    """Return the keys as they are when they change another section: none is required or has a default."""
    return {name: key._replace(required=False, default=None) for name, key in section.items()}


def use_keys(curves: Iterable[type[Curve]]) -> Section:
    """Return every key that may stand beside `use`, whichever consideration that names."""
    any_curve = {
        name: key._replace(declared=None)
        for each in curves
        for name, key in {**own_keys(each), **curve_keys(each)}.items()
    }
    any_curve["with"] = Key(v.NumOrParamByName, "The numbers of your own curve.")
    return {**USE, **optional({**CURVED_GROUP, **CONSIDER, **any_curve})}


def shorthand_key(section: str, raw: object) -> str:
    """Return the key that a value written alone in place of a section stands for, or "" if there is none."""
    if section == "input" and isinstance(raw, str) and fold(raw) in INPUT_TYPES:
        return "type"
    return SHORTHANDS.get(section, "")


def own_keys(curve: type[Curve]) -> Section:
    """Return the keys of a curve's own numbers, which for a user's curve go under `with`."""
    return {
        key: number_key(each) for key, each in curve.parameters().items() if key not in Curve.parameters()
    }


def curve_keys(curve: type[Curve]) -> Section:
    """Return the keys that a curve adds to a consideration."""
    keys = dict(own_keys(curve))
    if not is_built_in(curve):
        keys = {"with": Key(Part(f"with_{fold(curve.name)}"), "The curve's own numbers.")}
    elif curve is Keyframes:
        keys["points"] = Key(v.Points, "All [x, y], or all [x, y, in_slope, out_slope].", required=True)
    elif curve is Piecewise:
        keys["pieces"] = Key(Part("consideration", "list"), "Each has 'until' but the last.", required=True)
    elif hasattr(curve, "through"):
        keys["through"] = Key(v.Points, "Two points [x, y] to pass through, in place of its numbers.")
    return keys | {key: number_key(each) for key, each in Curve.parameters().items()}
