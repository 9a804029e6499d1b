"""What an exported mind does with saved states, odd numbers, odd names and wrong calls."""

import json
import math
import random
import struct

import pytest
from support import FIXTURES, Ramp, dials, foes

import volition
from volition import Action, Activity, Brain, Consider, Input, Item, Need, Param, Scenario, read_trace

NAMES = [
    *(
        "two words",
        "two_words",
        "TwoWords",
        "two-words",
        "TwoWords_2",
        "café",
        "cafe",
        "cafe\u0301",
        "ß",
        "ǅ",
    ),
    *(
        "体力",
        "здоровье",
        "ताकत",
        "\u0301",
        "😀",
        "😈",
        "\U00020000",
        "\ud800",
        "a\0b",
        "1st",
        "Input1st",
        "x" * 600,
    ),
    *(
        'say "hi"',
        "back\\slash\\",
        "new\nline",
        "\r#error",
        "a\u2028b",
        "a\x85b",
        "*/",
        "/*",
        "// {0}",
        "</a>&",
    ),
    *(
        "class",
        "int",
        "@this",
        "null_",
        "value__",
        "\\u0041",
        "Volition.Exported",
        "global",
        "System",
        "Math",
    ),
    *(
        "None",
        "Id",
        "Inputs",
        "Mind",
        "Brain",
        "Reading",
        "Ops",
        "Action",
        "ActionId",
        "Decision",
        "TargetList",
    ),
    *("Equals", "ToString", "GetType", "Finalize", "read", "lists", "Key", "Score", "Target", "I", "ITarget"),
]


def odd_brain():
    return Brain(
        inputs={f"{name}!": Input(of=[*dict.fromkeys([name, "I"])]) for name in NAMES}
        | dict.fromkeys(NAMES, Input()),
        params={name: Param(0.9, (0, 1), from_=f"{name}?") for name in NAMES},
        actions={
            name: Action(
                Consider(f"{name}!"), Consider(name), weight=name, targets=name, requires=name, cooldown=2
            )
            for name in NAMES
        },
    )


def odd_scenario():
    return Scenario(
        needs={name: Need(rate=-1) for name in NAMES},
        brain=Brain(actions={f"{name}!": Action() for name in NAMES}),
        activities={f"{name}!": Activity(gives={name: 1}) for name in NAMES},
        items={name: Item(action=name, gives={name: 5}) for name in NAMES},
    )


def named(twin_of):
    """A list and an input cannot share a key of Python's context, so these inputs have paths."""
    brain, rng = odd_brain(), random.Random(0)
    paths = {name: Input(from_=f"own {i}") for i, name in enumerate(NAMES)}
    twin = twin_of(brain.replace(inputs={**brain.inputs, **paths}))
    for step in range(8):
        context = {each.from_: rng.random() for each in paths.values()} | {f"{name}?": 0.5 for name in NAMES}
        for name in NAMES:
            context[name] = [{"id": rng.choice(NAMES), **{f"{each}!": rng.random() for each in NAMES}}]
        twin.decide(context, step)
        twin.params[NAMES[step]] = 0.25
        twin.restore(twin.state())
    return twin


def numbers(twin_of):
    rng = random.Random(0)
    anything = (struct.unpack("d", rng.randbytes(8))[0] for _ in range(1500))
    values = [*filter(math.isfinite, anything), *(rng.random() for _ in range(6000))]
    values += [
        0.0,
        -0.0,
        5e-324,
        2.2250738585072014e-308,
        1.7976931348623157e308,
        1e16,
        1e-5,
        1e22,
        1e23,
        100.0,
    ]
    twin = twin_of(Brain())
    twin.restore({"seed": 0, "draws": 0, "params": {f"p{i}": each for i, each in enumerate(values)}})
    twin.state()
    return twin


def constants(twin_of):
    rng = random.Random(1)
    twin = twin_of(Brain(params={f"p{i}": Param(rng.random()) for i in range(2000)}))
    twin.call("params", dict(twin.mind.params))
    return twin


def saves(twin_of):
    twin = twin_of(volition.load(FIXTURES / "brain-v1.yaml", curves=[Ramp]))
    saved = json.loads((FIXTURES / "mind-v1.json").read_text())
    context = {"stats": {"hp": 80, "rest": 2}, "armed": 1, "friends": []}
    context["enemies"] = [{"id": id, "distance": 6} for id in (7, "orc", "orc", -(2**63))]
    changes = [{"seed": seed} for seed in (5, 5.0, 2**64 - 1, -(2**70) - 3, 10**30)]
    changes += [{"running": saved["running"] | {"target": id, "row": 2}} for id in ("orc", 7, None, [1, "é"])]
    for change in changes:
        twin.restore(saved | change, indent=2, ensure_ascii=False)
        twin.state()
        for now in (2, 9, 19):
            twin.decide(context, now, select="random")
    return twin


DAMAGED = {
    "": "not valid JSON",
    '{"seed": 1, "draws": 0': "not valid JSON",
    "[" * 1000: "not valid JSON",
    '{"seed": 1, "draws": NaN}': "not valid JSON",
    "[]": "not a saved mind",
    '{"seed": 1, "draws": 0, "volition": 3}': "later format",
    '{"seed": "1", "draws": 0}': '"seed" must be a whole number',
    '{"seed": 1, "draws": -1}': '"draws" must be a whole number from 0',
    '{"seed": 1, "draws": 0, "params": {"p": "high"}}': '"p" must be a finite number',
    '{"seed": 1, "draws": 0, "running": 3}': '"running" must be an object',
    '{"seed": 1, "draws": 0, "running": {"action": "eat", "manner": "odd"}}': '"manner" must be',
}


def wrong_calls(twin_of):
    """Each is noted with a part of the message that it must give."""
    brain = dials(eat={"cooldown": 1, "weight": "p"}, hit={"targets": "foes"}, brain={"params": {"p": 1}})
    twin = twin_of(brain, strict=True)
    bits, now = twin.bits, twin.bits(1)
    twin.decide({"eat": 0.9, "foes": foes(orc=0.5)}, 0)
    twin.call("decide", '"eat" has a cooldown or a timed hold')
    twin.call("finish", "needs the time")
    twin.call("decide", "now must be a finite number", now=bits(math.nan))
    twin.call("decide", "Top must be at least 1", now=now, top=0)
    twin.call("decide", "no action 9", now=now, among=[9])
    twin.call("force", '"hit" needs a target', action=1, now=now)
    twin.call("force", '"eat" has no targets', action=0, target="orc", now=now)
    twin.call("score", "row", action=1, row=1)
    twin.call("param", '"p" cannot be -1.5', param=0, value=bits(-1.5))
    twin.call("param", "p must be a finite number", param=0, value=bits(math.inf))
    for text, message in DAMAGED.items():
        twin.call("restore", message, json=text)
    for context, message in [
        ({"eat": None, "foes": []}, 'input "eat" is missing'),
        ({"eat": 1, "foes": foes(orc=math.nan)}, 'input "hit" is missing'),
        ({"eat": 1, "foes": [{"id": None, "hit": 1}]}, '"foes" has no Id'),
    ]:
        twin.set(context)
        twin.call("decide", message, now=now)
    twin.state()
    return twin


def forgetful(twin_of):
    twin = twin_of(dials(eat={}, nap={}))
    for _ in range(3):
        twin.decide({"eat": 0.5})
    return twin


@pytest.fixture(scope="module")
def played(twin_of, play_in_csharp):
    twins = {each: each(twin_of) for each in (named, numbers, constants, saves, wrong_calls, forgetful)}
    play_in_csharp(*twins.values(), twin_of(odd_scenario()))
    return twins


def test_any_name_compiles_and_stays_data(played):
    played[named].check()


def test_every_number_of_a_saved_mind_comes_back_to_the_bit(played):
    played[numbers].check()


def test_every_number_of_a_brain_is_compiled_to_the_bit(played):
    played[constants].check()


def test_a_mind_that_python_saved_carries_on_alike(played):
    played[saves].check()


def test_python_reads_the_trace_and_replays_it_to_the_same_choices(played, tmp_path):
    twin = played[saves]
    lines = [line for line in twin.output.read_text().splitlines(keepends=True) if '"mind":' in line]
    (tmp_path / "game.jsonl").write_text("".join(lines))

    records = list(read_trace(tmp_path / "game.jsonl"))

    assert len(records) == 27
    assert all(each.replay(twin.brain).choice[:2] == each.choice[:2] for each in records)
    assert lines[0] == json.dumps(json.loads(lines[0]), separators=(",", ":")) + "\n"


def test_a_wrong_call_says_why_and_changes_nothing(played):
    twin = played[wrong_calls]

    for answer, message in zip(twin.answers[1:-1], twin.expected[1:-1], strict=True):
        assert message in answer["error"]
    assert twin.answers[-1] == twin.expected[-1]


def test_an_input_that_was_never_assigned_is_missing_and_warns_once(played):
    twin = played[forgetful]

    assert '"nap" is missing: nothing was assigned' in twin.answers.pop(0)["warning"]
    twin.check()


def test_time_that_goes_back_warns_once(twin_of, play_in_csharp):
    twin = twin_of(Brain(actions={"a": Action(hold=2)}))
    for now in (1000, 0, 500, 7):
        twin.decide({}, now)

    play_in_csharp(twin)

    assert len(twin.time_warnings) == 1 and "from 1000" in twin.time_warnings[0]["warning"]
    twin.check()
