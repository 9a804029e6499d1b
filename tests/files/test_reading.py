"""Files as people save them, and files with faults."""

import json

import pytest
from support import FIXTURES, Ramp

import volition
from volition import Action, Brain, Consider, FileError, Input, Param, Require, UsageError, curves

CLEAN = """\
inputs:
  santé: {range: [0, 100]}
  has key: {}
params:
  panic: 0.7
fallback: wait here
actions:
  wait here: {weight: 0.25}
  flee:
    requires: [has key]
    hold: until_finished
    consider:
      - {input: santé, invert: true, curve: logistic, midpoint: panic, steepness: 12}
"""

EXPECTED = Brain(
    inputs={"santé": Input(0, 100), "has key": Input()},
    params={"panic": 0.7},
    fallback="wait here",
    actions={
        "wait here": Action(weight=0.25),
        "flee": Action(
            Consider("santé", curves.Logistic("panic", 12), invert=True),
            requires="has key",
            hold="until_finished",
        ),
    },
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_unicode_encoding_and_line_ending_reads_alike(load_text, encoding, newline):
    assert load_text(CLEAN.replace("\n", newline).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("0.25", '"0.25"'),
        ("0.25", ".25"),
        ("0.25", "25e-2"),
        ("[0, 100]", "['0', +1e2]"),
        ("[0, 100]", "[0,100]"),
        ("{range: [0, 100]}", "[0, 100]"),
        ("true", "yes"),
        ("true", "'ON'"),
        ("logistic, midpoint: panic", "Logistic, MidPoint: PANIC"),
        ("until_finished", "Until_Finished"),
        ("actions", "ACTIONS"),
        ("input: santé", "input: SANTÉ"),
        ("input: santé", "input: sante\u0301"),
        ("fallback: wait here", "fallback: Wait Here"),
        ("[has key]", "Has Key"),
        ("has key: {}", "has key:"),
        ("inputs:", "---\nvolition: '1'\ntop: ~\ninputs:"),
        ("{weight: 0.25}", "{<<: {weight: 9}, weight: 0.25}"),
    ],
)
def test_another_way_to_write_it_reads_alike(load_text, clean, typed):
    assert clean in CLEAN
    assert load_text(CLEAN.replace(clean, typed)) == EXPECTED


def test_names_that_look_like_other_things_stay_names(load_text):
    brain = load_text("actions: {no: {}, 1: {}, 1.0: {}, null: {}, 2024-01-01: {}}\nfallback: no")

    assert (list(brain.actions), brain.fallback) == (["no", "1", "1.0", "null", "2024-01-01"], "no")


def test_a_name_in_another_case_must_match_only_one(faults_of):
    ((_, where, message),) = faults_of("actions: {Eat: {}, EAT: {}}\nfallback: eat")

    assert where == "fallback" and "no action named 'eat'" in message


@pytest.mark.parametrize("spellings", [("Foes", "foes", "foes"), ("foes", "FOES", "foes")])
def test_a_list_of_targets_is_spelled_as_it_most_often_is(load_text, spellings):
    brain = load_text(
        "inputs: {x: {of: OF}}\nactions: {a: {targets: A}, b: {targets: B}}".replace("OF", spellings[0])
        .replace("A", spellings[1])
        .replace("B", spellings[2])
    )

    assert {brain.inputs["x"].of, *(action.targets for action in brain.actions.values())} == {"foes"}


def test_anchors_share_parts(load_text):
    brain = load_text(
        "inputs: {x: }\nactions:\n  a: &base {rank: 1, consider: [{input: x}]}\n  b: {<<: *base, weight: 2}"
    )

    assert brain.actions["b"] == Action(Consider("x"), rank=1, weight=2)


def test_json_reads_with_tabs_escapes_and_lines(load_text, faults_of):
    data = {"$schema": "s.json", "actions": {'😀 "a" [': {"weight": 2, "linger": True}}}

    assert load_text(json.dumps(data, indent="\t"), "b.JSON") == Brain(
        actions={'😀 "a" [': Action(weight=2, linger=True)}
    )
    faults = faults_of('{"actions": {\n"a": {"weight": NaN},\n"b": {"weight": true},\n"a": {}}}', "b.json")
    assert [fault[:2] for fault in faults] == [
        (2, "actions.a.weight"),
        (3, "actions.b.weight"),
        (4, "actions.a"),
    ]


def test_all_faults_come_together_each_with_line_path_and_fix(faults_of):
    faults = faults_of("""\
volition: 2
inputs:
  health: {range: [5, 5]}
  ammo: {}
  ammo: {}
actions:
  flee:
    wieght: 2
    cooldown: .nan
    consider:
      - {input: helth, curve: bell, width: 0}
      - {input: ammo, curve: keyframes, points: [[1, 0], [0, 1]]}
      - {input: ammo, curve: logistc, midpoint: 0.5}
      - {input: ammo, midpoint: 0.5}
      - input: ammo
        curve: piecewise
        pieces:
          - {until: 0.5}
          - {until: 0.4, scale: zeal}
          - {}
select: bset
""")

    expected = [
        (1, "volition", "Upgrade Volition"),
        (3, "inputs.health.range", "is empty"),
        (5, "inputs.ammo", "already on line 4"),
        (8, "actions.flee.wieght", "Did you mean 'weight'?"),
        (9, "actions.flee.cooldown", "not NaN"),
        (11, "actions.flee.consider[0].width", "above 0"),
        (11, "actions.flee.consider[0].input", "Did you mean 'health'?"),
        (12, "actions.flee.consider[1].points[1]", "Sort the points"),
        (13, "actions.flee.consider[2].curve", "Did you mean 'logistic'?"),
        (14, "actions.flee.consider[3].midpoint", "belongs to 'curve: logistic'"),
        (19, "actions.flee.consider[4].pieces[1].until", "must be above the last"),
        (19, "actions.flee.consider[4].pieces[1].scale", "no param named 'zeal'"),
        (21, "select", "Did you mean 'best'?"),
    ]
    assert [fault[:2] for fault in faults] == [each[:2] for each in expected]
    assert [each[2] for fault, each in zip(faults, expected, strict=True) if each[2] not in fault[2]] == []


@pytest.mark.parametrize(
    ("clean", "typed", "line", "cause"),
    [
        ("midpoint: panic", "midpoint: 0,5", 13, "0,5 looks like one number"),
        ("midpoint: panic", "midpoint:0.5", 13, "space after its colon"),
        ("panic: 0.7", "panic: 0,7", 5, "0,7 looks like one number"),
        ("[0, 100]", "[0,5, 1]", 2, "0,5 looks like one number"),
        (
            "logistic, midpoint: panic, steepness: 12",
            "keyframes, points: [[0,0, 0,5], [1,0, 0,9]]",
            13,
            "one number",
        ),
        ("hold: until_finished", "hold:1", 11, "space after its colon"),
        ("    hold", "\thold", 11, "tab"),
        ("    hold", "\u00a0\u00a0\u00a0\u00a0hold", 11, "no-break space"),
        ("{weight: 0.25}", "{weight: 0.25", 9, "closing brackets from line 8"),
        ("{weight: 0.25}", "{weight: }", 8, "not empty"),
        ("{weight: 0.25}", "{weight: 1, Weight: 2}", 8, "here twice"),
        ("{weight: 0.25}", "{input: santé}", 8, "'consider' list"),
        ("{weight: 0.25}", "!!python/object:os.system {}", 8, "plain data"),
        ("{weight: 0.25}", "&self {consider: [*self]}", 8, "no finished anchor"),
        ("invert: true", "invert: maybe", 13, "true or false"),
        ("input: santé,", "inptu: santé,", 13, "Did you mean 'input'"),
        ("steepness: 12}", "steepness: 12, until: 1}", 13, "unknown here"),
        ("steepness: 12}", "through: [[0.1, 0.1], [0.9, 0.9]]}", 13, "Remove 'midpoint'"),
        ("curve: logistic, midpoint: panic, steepness: 12", "curve: constant", 13, "'value' is missing"),
        ("fallback", "---\nfallback", 7, "one document"),
        ("has key: {}", "has key: {}\n  $x: {}", 4, "reserved"),
        ("panic: 0.7", "panic: 0.7\n  off: 1", 6, "number or a keyword"),
    ],
)
def test_a_slip_gets_a_message_naming_its_cause(faults_of, clean, typed, line, cause):
    assert clean in CLEAN
    faults = faults_of(CLEAN.replace(clean, typed))

    assert faults[0][0] == line and cause in faults[0][2]
    assert {fault[0] for fault in faults} == {line}


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.yaml", "empty"),
        ("# nothing\n", "a.yaml", "empty"),
        (" ", "a.json", "empty"),
        ("- a\n- b", "a.yaml", "must be a mapping"),
        (CLEAN.encode("cp1252"), "a.yaml", "Save the file as UTF-8"),
        ("```yaml\nactions: {}\n```", "a.yaml", "Markdown"),
        ("```json\n{}\n```", "a.json", "Markdown"),
        ("a: \x01", "a.yaml", "control character"),
        ('{"actions": {},}', "a.json", "last comma"),
        ('{"top": 1 // one\n}', "a.json", "no comments"),
        ('{"threshold": 0,5}', "a.json", "point, not a comma"),
        pytest.param("#" * (8 * 2**20 + 1), "a.yaml", "limit of 8 MB", id="large"),
        pytest.param("[" * 100_000, "a.yaml", "limit of 64", id="deep yaml"),
        pytest.param("[" * 100_000, "a.json", "limit of 64", id="deep json"),
        pytest.param(
            "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40)),
            *("a.yaml", "limit of 200,000 values"),
            id="aliases",
        ),
        pytest.param(
            "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(99)),
            *("a.yaml", "limit of 64"),
            id="deep aliases",
        ),
    ],
)
def test_what_is_no_brain_at_all_is_refused(faults_of, content, name, cause):
    ((_, _, message),) = faults_of(content, name)

    assert cause in message


def test_a_flood_of_faults_is_cut_short(faults_of):
    faults = faults_of("".join(f"key{i}: 1\n" for i in range(500)))

    assert len(faults) == 101 and "may be more" in faults[-1][2]


def test_a_path_that_is_not_there_is_named(tmp_path):
    for path, cause in [
        (tmp_path / "no.yaml", "no such file"),
        (tmp_path, "a folder"),
        ("lief", "examples are: .*life"),
    ]:
        with pytest.raises(FileError, match=cause):
            volition.load(path)


def test_two_thousand_actions_load(load_text):
    actions = "".join(f"  a{i}: {{consider: [{{input: x, scale: {i}}}]}}\n" for i in range(2000))

    assert load_text(f"inputs: {{x: }}\nactions:\n{actions}").score("a1000", {"x": 0.0005}) == 0.5


class TestUsersCurves:
    TEXT = "inputs: {x: }\nactions: {a: {consider: [{input: x, curve: ramp, with: {start: 0.5}, scale: 2}]}}"

    def test_its_own_keys_go_under_with(self, load_text, faults_of):
        assert load_text(self.TEXT, curves=[Ramp]).actions["a"] == Action(Consider("x", Ramp(0.5, scale=2)))
        assert (
            "go under 'with'"
            in faults_of(self.TEXT.replace("with: {start: 0.5}", "start: 0.5"), curves=[Ramp])[0][2]
        )

    def test_it_must_be_supplied(self, faults_of):
        ((_, _, message),) = faults_of(self.TEXT)

        assert "no curve named 'ramp'" in message and "--curves" in message

    def test_one_named_sine_comes_before_the_built_in_one(self, load_text):
        class Sine(Ramp):
            pass

        brain = load_text(self.TEXT.replace("ramp", "sine"), curves=[Sine])

        assert brain.actions["a"] == Action(Consider("x", Sine(0.5, scale=2)))

    def test_it_may_not_take_a_built_in_name(self, load_text):
        class Bell(Ramp):
            pass

        with pytest.raises(UsageError, match="two curves are named 'bell'"):
            load_text(self.TEXT, curves=[Bell])


def test_brain_format_version_1_opens_whole():
    brain = volition.load(FIXTURES / "brain-v1.yaml", curves=[Ramp])

    assert (brain.select, brain.top, brain.threshold, brain.fallback) == ("weighted", 2, 0.05, "patrol")
    assert brain.inputs["distance"] == Input(0, 30, of=("enemies", "friends"))
    assert brain.params == {
        "panic": Param(0.7, (0.4, 0.9)),
        "rest": Param(5, from_="stats.rest"),
        "zeal": Param(1.5),
    }
    assert brain.actions["chase"] == Action(
        Consider("distance", curves.Power(1.5, 0.1), invert=True),
        Consider("health", curves.Linear(scale=0.9, offset=0.1), range=(20, 60)),
        targets="enemies",
        requires=["armed", Require("distance", above=1, below=25)],
        weight="zeal",
        inertia=0.25,
        linger=True,
        hold=1,
        combine="compensated",
    )
    group, pieces = brain.actions["greet"].consider
    assert (len(group.consider), group.consider[2].curve(0.25), pieces.curve(0.5)) == (
        8,
        pytest.approx(0.1),
        0.4,
    )
