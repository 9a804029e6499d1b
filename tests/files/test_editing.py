"""Saving like the file that a definition came from."""

import dataclasses
import io
import json
import random
import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from strategies import brains
from support import FIXTURES, Ramp
from worlds import random_scenario

import volition
from volition import Action, Brain, Consider, FileError, Need, Scenario, UsageError, World, curves
from volition.examples import bundled
from volition.files.edit import editing
from volition.files.saving import to_data

STANDALONE = {name: path for name, path in bundled().items() if "/" not in name}  # The others have a base.
SAMPLES = [*STANDALONE.values(), *sorted(FIXTURES.glob("*.yaml"))]
X = "inputs: {x: {}, y: {}}\n"
MAP = "needs: {n: }\nagents: {a: {at: [19, 19]}}\nmap:\n  size: [20, 20]\n  walls:\n"


@pytest.fixture
def resave(tmp_path, load_text):
    """The text of a file after it is saved over with what `meaning`, a YAML file, holds."""

    def resave(text, meaning, name="a.yaml"):
        (tmp_path / name).write_bytes(text.encode())
        definition = load_text(meaning, "meaning.yaml", curves=[Ramp])
        volition.save(definition, tmp_path / name, like=tmp_path / name)
        assert volition.load(tmp_path / name, curves=[Ramp]) == definition
        return (tmp_path / name).read_bytes().decode()

    return resave


def versions(case):
    """Both texts of a case, in which `«old|new»` marks what changes."""
    return (re.sub(r"«([^|]*)\|([^»]*)»", side, case) for side in (r"\1", r"\2"))


def considering(entry):
    return f"{X}actions:\n  a:\n    consider:\n      - {entry}\n"


EDITS = {
    "a number": "# Top\nactions:\n\n  a: {weight:   «0.20|0.35», hold: 1.50 }\n# End\n",
    "no final newline": "actions:\n  a:\n    weight: «2|3\n    hold: 1»",
    "other letter case": "PARAMS: {Fear: 1}\nActions:\n  a: {WEIGHT: «2|3», Hold: fear«|, cooldown: 1»}\n",
    "quoted numbers": "actions:\n  a: {weight: '«2|3»', hold: \"«1|0.5»\"}\n",
    "a document's marks": "%YAML 1.2\n---\ntop: «2|3»\n«|threshold: 0.5\n»...\n",
    "a folded name": "actions: {a: , b: }\nfallback: «>-\n  a|b»\n\ntop: 1\n",
    "a pair without braces": X + "actions:\n  a: {consider: [«input: x|{input: x, scale: 2}», input: y]}\n",
    "a list level with its key": X + "actions:\n  a:\n    requires:\n    - x\n«|    - y\n»    hold: 1\n",
    "a value on the next line": "top:  # how many\n  «2|3»\n",
    "an anchor on nothing": "actions:\n  a: &x«| {hold: 1}»\n  b:\n",
    "a merge of several": "actions:\n  a: &x {hold: 1}\n  b: &y {rank: 1}\n  c: {<<: [*x, *y]«|, rank: 2»}\n",
    "a merge in place": "actions:\n  a: {<<: &x {hold: 1}«|, hold: 2»}\n  b: {<<: *x}\n",
    "an explicit key": "actions:\n  ? a  # odd\n  : {weight: «2|3»}\n«|  b: {}\n»",
    "a tag": "actions:\n  a: {weight: !!float «2|3»}\n",
    "a short param": "params:\n  panic: «0.7|0.75»\n",
    "a short param that grows": "params:\n  panic: «0.7|{value: 0.7, range: [0, 1]}»\n",
    "a short input": "inputs:\n  health: [0.0, «100|80»]\n",
    "an input becomes a flag": "inputs:\n  x: {«range: [0, 5]|type: bool»}  # x\n",
    "a short requirement": X + "actions:\n  a: {requires: «x|{input: x, above: 0.5}»}\n",
    "a lone entry": X + "actions:\n  a:\n    consider: {input: x«|, scale: 0.5»}\n",
    "a lone block that gains another": X
    + "actions:\n  a:\n    consider:\n      «|- »input: x\n      «|  »# Why\n      «|  »invert: yes\n"
    + "«|      - input: y\n»",
    "an empty value": "actions:\n  idle:«| {weight: 0.5}»\n  b:\n",
    "an empty value with a comment": "actions:\n  idle:«                  | {weight: 0.5}    »# rest\n",
    "an empty mapping": "actions:\n  idle: {«|weight: 0.5»}\n",
    "a key with no colon": "actions: {idle«|: {weight: 0.5}», b}\n",
    "a key before the considerations": X + "actions:\n  a:\n«|    weight: 2\n»    consider: [{input: x}]\n",
    "back to a default": "actions:\n  a: {«weight: 2, linger: true|»}  # a\n",
    "a block back to its defaults": "actions:\n  a:«  # a\n    weight: 2| {}  # a»\n",
    "a default with a comment": "actions:\n  a:\n    weight: «2|1»  # why\n    # Why\n    hold: «2|0»\n",
    "a default written on purpose": "actions:\n  a: {weight: 1, hold: «1|2»}\n",
    "a default that overrides a merge": "actions:\n  a: &x {hold: 1}\n  b: {<<: *x, hold: «2|0»}\n",
    "a range of 0..1 that is not its need's": "needs: {n: }\nbrain:\n  inputs: {n: {range: [0, «5|1»]}}\n",
    "a range that is its need's, on purpose": "needs: {n: }\nbrain:\n  inputs: {n: {range: [0, 100]}}\n"
    + "«|  top: 2\n»",
    "a range that its need leaves behind": "needs: {n: {range: [0, «5|9»]}}\n"
    + "brain:\n  inputs: {n: {«|range: [0, 5]»}}\n",
    "a brain back to its defaults": "needs: {n: }\n«brain:\n  threshold: 0.1\n|»",
    "a key with no default": "«top: 2  # few\n|»select: random\n",
    "through, untouched": considering("{input: «x|y», curve: logistic, through: [[0.2, 0.1], [0.8, 0.9]]}"),
    "through, changed": considering(
        "{input: x, curve: logistic, «through: [[0.2, 0.1], [0.8, 0.9]]|midpoint: 0.4, steepness: 7»}"
    ),
    "another curve": considering("{input: x, curve: «logistic, midpoint: 0.3|exponential», steepness: 10}"),
    "a user's curve": considering("{input: x, curve: ramp, with: {start: «0.5|0.3»}}"),
    "a user's curve back to its default": considering("{input: x, curve: ramp«, with: {start: 0.5}|»}"),
    "a user's curve gains a number": considering("{input: x, curve: ramp«|, with: {start: 0.3}»}"),
    "a user's curve goes": considering("{input: x, curve: «ramp, with: {start: 0.3}|step»}"),
    "a point": considering("{input: x, curve: keyframes, points: [[0, 0.0], «|[0.5, 0.2], »[1.0, 1]]}"),
    "a list of one name": "inputs:\n  x: {of: [foes«|, loot»]}\n",
    "a list of one place": "needs: {n: }\nitems:\n  i: {at: [[1.0, «2|3»]]}\n",
    "no urgency": "needs:\n  n: {rate: -1«|, urgency: {invert: true, scale: 0.5}»}\n",
    "urgency back to its default": "needs:\n  n: {«urgency: {invert: true, scale: 0.5}|»}\n",
    "urgency not inverted": "needs:\n  n: {rate: -1«|, urgency: {}»}\n",
    "no brain": "needs: {n: }\n«|brain:\n  threshold: 0.1\n»",
    "no actions": "needs: {n: }\nitems: {i: {action: a, gives: {n: 1}}}\nbrain:\n  top: 2\n"
    + "«|  actions:\n    a: {weight: 2}\n»",
    "a need's range": "needs:\n  n: {range: [0, «10|20»]}\nbrain:\n  inputs: {N: {from: m}}\n",
    "goals": X + "actions: {a: }\ngoals:\n  examples:\n    - {when: {x: «1|0.5», y: }, choose: A}\n",
    "a comment keeps its column": "actions:\n  a: {weight: «0.2}      |0.125}    »# one\n  b: {}  # two\n",
    "a comment with no room": "actions:\n  a: {weight: «2|0.125»}  # one\n",
    "a hash in a name": "actions:\n  'a #1': {weight: «2|0.125»}\n",
    "an entry goes": X + "actions:\n  a:\n    consider:\n«    - input: x  # 1\n|»    - input: y  # 2\n",
    "the first key of an entry goes": considering("«range: [0, 2]\n        |»input: x"),
    "a comment outlives its entry": "actions:\n  a:\n  # Rare ones\n«  b: {weight: 2}\n|»  c:\n",
    "a comment goes with its entry": "actions:\n«  # A\n  a:\n|»  # B\n  b:\n«  # C\n  c:\n|»top: 1\n",
    "a comment that stands apart stays": "actions:\n  a:\n  # Rare\n\n«  # B\n  b:\n|»  # C\n  c:\n",
    "a comment inside an entry": "actions:\n«|  b:\n»  a:\n    rank: 1\n    # hold: 2\n«  b:\n|»",
    "a comment of two lines": "actions:\n«|  b:\n»  a:  # one\n      # two\n«  b:\n|»",
    "an action goes and another comes": "actions:\n  «a: {weight: 2}  # a|b: {weight: 3}»\n",
    "an empty action goes and another comes": "actions:\n«  a: {}  # a\n|»  b: {}\n«|  c: {}\n»",
    "a consideration goes and another comes": considering("{input: «x, invert: true}  # x|y, invert: true}»"),
    "an input goes and another comes": "inputs:\n«  x: {range: [0, 9]}  # x\n|»  y: {}\n"
    + "«|  z: {range: [0, 9]}\n»actions:\n  a: {«requires: [x]|»}\n",
    "considerations renamed and reordered": "inputs: {«x|p»: {}, «y|q»: {}}\nactions:\n  a:\n    consider:\n"
    + "    - {input: «x}  # 1|q}  # 2»\n    - {input: «y}  # 2|p}  # 1»\n",
    "inputs told apart by their uses": "inputs:\n  «x: {}  # 1|q: {}  # 2»\n  «y: {}  # 2|p: {}  # 1»\n"
    + "actions:\n  a: {requires: «x|p»}\n  b: {requires: «y|q»}\n",
    "a need renamed with its input": "needs: {«n|m»: }\nbrain:\n  inputs:\n    «n|m»: {}  # kept\n",
    "a wall goes and another comes": MAP
    + "  - [1, 1, 0.2, 2]  # 1\n  - «[3, 1, 0.2, 2]  # 2|[5, 6, 0.2, 1]»\n",
    "a wall like the others comes": MAP
    + "«  - [1, 1, 2, 1]  # 1\n|»  - [1, 3, 2, 1]  # 2\n«|  - [1, 5, 3, 1]\n»",
    "a wall moves": MAP + "  - [«1, 1|2, 3», 0.2, 2]  # 1\n  - [5, 1, 0.2, 2]  # 2\n",
    "all walls move but one, which is replaced": MAP
    + "  - [«1|2», 1, 1, 3]  # 1\n  - [«4|5», 2, 1, 4]  # 2\n  - «[7, 3, 1, 5]  # 3|[9, 9, 2, 2]»\n",
    "every wall is scaled": MAP
    + "".join(f"  - [«{n}, 1, 1, 1|{2 * n}, 2, 2, 2»]  # {n}\n" for n in (1, 2, 3)),
    "a point is dragged": considering(
        "input: x\n        curve: keyframes\n        points:\n"
        "        - [0, 0]\n        - [«0.5, 0.2|0.6, 0.3»]  # knee\n        - [1, 1]"
    ),
    "the last entry goes": "top: 1\n«actions:\n  a: {weight: 2}\n|»",
    "a new name": "actions:\n  «a|b»: {weight: 2.0}  # kept\n",
    "a new action like its neighbours": "actions:\n    a:\n        hold: 1\n\n    b:\n        hold: 2\n"
    + "«|\n    c:\n        hold: 3\n»",
    "a new order": "actions:\n«  # A\n  a: {}  # aa\n|»  # B\n  b: {}\n«|  # A\n  a: {}  # aa\n»",
    "flow over lines": "actions: {\n  a: {},  # one\n  b: {}«   |,  »# two\n«|  c: {}\n»}\n",
    "an anchor's aliases stay behind": "actions:\n  a: &x {weight: «2|3»}\n  b: «*x|{weight: 2}»\n",
    "an alias changes alone": "actions:\n  a: &x {weight: 2}\n  b: «*x|{weight: 3}»\n  c: *x\n",
    "all uses change alike": "actions:\n  a: {weight: &w «2|3»}\n  b: {weight: *w}\n",
    "an anchor goes": "actions:\n«  a: &x {weight: 2}\n|»  b: «*x|{weight: 2}»\n",
    "a merged key changes": "actions:\n  a: &x {weight: 2}\n  b: {<<: *x, hold: 1«|, weight: 3»}\n",
    "a merge's source changes": "actions:\n  a: &x\n    weight: «2|3\n    hold: 1»\n  b:\n    <<: *x\n"
    + "«|    weight: 2\n    hold: 0\n»",
    "an action named like a merge": "actions:\n  '<<': {hold: «1|2»}  # odd\n  hold: {}\n",
    "a merge that cannot stay": "actions:\n  a: &x {«|targets: t, »hold: 1}\n  b: {«<<: *x|hold: 1»}\n",
}


@pytest.mark.parametrize("case", EDITS.values(), ids=EDITS)
def test_only_what_changed_is_touched(resave, case):
    before, after = versions(case)

    assert resave(before, after) == after


@pytest.mark.parametrize("style", [{"indent": 4}, {"indent": "\t"}, {}, {"separators": (",", ":")}])
def test_json_keeps_its_indentation(resave, style):
    before = {"top": 2, "inputs": {"x": [0, 5]}, "actions": {"a": {"weight": 2}, "b": {}}}
    actions = {"a": {"weight": 0.5, "hold": 1}, "b": {"consider": [{"input": "x", "range": [1, 2]}]}}
    after = {"inputs": {"x": [0, 6]}, "actions": actions}

    assert resave(json.dumps(before, **style), json.dumps(after), "a.json") == json.dumps(after, **style)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("ends", [("\n", "\n"), ("\r\n", "\r\n"), ("\r", "\r"), ("\n", "\r\n")])
def test_the_encoding_and_line_endings_stay(tmp_path, encoding, ends):
    case = "\ufeff# é😀{0}actions:{1}  a:{1}    weight: «2|3{1}    hold: 1»{1}".format(*ends)
    before, after = (text.encode(encoding) for text in versions(case))
    (path := tmp_path / "a.yaml").write_bytes(before)

    volition.save(Brain(actions={"a": Action(weight=3, hold=1)}), path, like=path)

    assert path.read_bytes() == after


@pytest.mark.parametrize("name", STANDALONE)
def test_an_unchanged_example_is_copied_byte_for_byte(tmp_path, name):
    volition.save(volition.load(name), tmp_path / "a.yaml", like=name)

    assert (tmp_path / "a.yaml").read_bytes() == bundled()[name].read_bytes()


def test_the_other_syntax_is_written_plainly(tmp_path):
    volition.save(Brain(top=2), tmp_path / "a.json", like="guard")

    assert (tmp_path / "a.json").read_text() == '{\n  "volition": 1,\n  "top": 2\n}\n'


def test_where_a_splice_fails_only_the_part_around_it_is_rewritten(resave):
    # Once there is an input named X, the file's X no longer means x.
    before, after = versions(
        "inputs: {x: {}«|, X: {range: [0, 1]}»}\nactions:\n  a: {hold: 1.0, consider: {input: «X|x»}}  # a\n"
    )

    assert resave(before, after) == after


SCENARIOS = {
    "yaml": "needs: {n: }\nactivities: {a: }\nbrain: b.{}  # shared\nstep: 2\n",
    "json": '{\n  "needs": {"n": {}},\n  "activities": {"a": {}},\n  "brain": "b.{}"\n}\n',
}
BRAINS = {
    "yaml": "---\n# Lazy\nactions:\n  a: {weight: 2}  # often\n",
    "json": '{\n  "actions": {"a": {"weight": 2}}\n}\n',
}


@pytest.mark.parametrize(
    ("outer", "inner", "old", "new"),
    [
        (
            "yaml",
            "yaml",
            " b.yaml  # shared",
            "         # shared\n  # Lazy\n  actions:\n    a: {weight: 3}  # often",
        ),
        ("yaml", "json", " b.json  # shared", "  # shared\n  actions:\n    a: {weight: 3}"),
        ("json", "json", '"b.json"', '{\n    "actions": {"a": {"weight": 3}}\n  }'),
        ("json", "yaml", '"b.yaml"', '{"actions": {"a": {"weight": 3}}}'),
    ],
)
def test_a_brain_given_by_path_is_written_inline(tmp_path, outer, inner, old, new):
    text = SCENARIOS[outer].replace("b.{}", f"b.{inner}")
    (like := tmp_path / f"s.{outer}").write_text(text)
    (brain := tmp_path / f"b.{inner}").write_text(BRAINS[inner])
    scenario = volition.load(like)
    tuned = scenario.replace(brain=scenario.brain.with_action("a", Action(weight=3)))

    volition.save(tuned, tmp_path / f"out.{outer}", like=like)
    volition.save(scenario, like, like=like)
    with pytest.raises(FileError, match="it is the brain of"):
        volition.save(tuned, brain, like=like)

    assert (tmp_path / f"out.{outer}").read_text() == text.replace(old, new)
    assert (like.read_text(), brain.read_text()) == (text, BRAINS[inner])


def test_saving_in_place_keeps_the_path_of_an_unchanged_brain(tmp_path, resave):
    (tmp_path / "b.yaml").write_text("top: 3\n")
    before, after = versions("needs: {n: &x {rate: 1}, m: {<<: *x}}\nstep: «2|3»\nbrain: b.yaml\n")

    assert resave(before, after) == after


@pytest.mark.parametrize(
    "naming", ["<<: {brain: b.yaml}", "<<: [{step: 2}, {BRAIN: b.yaml}]", "$schema: &b b.yaml\nbrain: *b"]
)
def test_a_brains_path_may_come_through_a_merge_or_an_alias(tmp_path, naming):
    (like := tmp_path / "s.yaml").write_text(text := f"needs: {{n: }}\n{naming}\n")
    (tmp_path / "b.yaml").write_text("top: 3  # few\n")
    scenario = volition.load(like)

    volition.save(scenario, out := tmp_path / "out.yaml", like=like)
    volition.save(scenario.replace(pause=1), like, like=like)

    assert volition.load(out) == scenario
    assert "\n  top: 3  # few\n" in out.read_text()
    assert like.read_text().replace("pause: 1\n", "") == text


def test_an_inlined_brains_anchors_do_not_capture_the_scenarios_aliases(tmp_path):
    (like := tmp_path / "s.yaml").write_text("needs: {n: }\nstep: &x 2\nbrain: b.yaml\npause: *x\n")
    (tmp_path / "b.yaml").write_text("top: &x 3\n")

    volition.save(volition.load(like), out := tmp_path / "out.yaml", like=like)

    assert out.read_text() == "needs: {n: }\nstep: &x 2\nbrain:\n  top: &x 3\npause: 2\n"


def test_a_like_that_cannot_serve_is_refused_and_nothing_is_written(tmp_path):
    (bad := tmp_path / "bad.yaml").write_text("actions: {a: {wieght: 1}}")
    out = tmp_path / "out.yaml"

    for like, message in [(bad, "'weight'"), (out, "no such file"), ("life", "holds a scenario")]:
        with pytest.raises(FileError, match=message):
            volition.save(Brain(), out, like=like)
    with pytest.raises(UsageError, match="Leave 'like' out"):
        volition.save(World(volition.load("life")), out, like="life")
    assert not out.exists()


def test_an_urgency_that_is_not_inverted_survives_a_plain_save(tmp_path):
    scenario = Scenario(needs={"n": Need(urgency=Consider(curve=curves.Linear()))})
    volition.save(scenario, tmp_path / "a.yaml")

    assert volition.load(tmp_path / "a.yaml") == scenario


def shared(data, seen):
    """Equal parts become one object, which YAML writes as an anchor and its aliases."""
    if isinstance(data, dict):
        data = {key: shared(each, seen) for key, each in data.items()}
    elif isinstance(data, list):
        data = [shared(each, seen) for each in data]
    return seen.setdefault(json.dumps(data), data)


def styled(definition, rng):
    """A file's name and text, in a style drawn at random. Its YAML has a numbered comment on most lines."""
    data = to_data(definition)
    if rng.random() < 0.25:
        return "a.json", json.dumps(data, indent=rng.choice([None, 1, 4, "\t"]))
    yaml, out = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = rng.choice([False, False, None, None, True])
    yaml.sort_base_mapping_type_on_output = yaml.representer.sort_base_mapping_type_on_output = False
    yaml.width = rng.choice([60, 1000])
    yaml.indent(*rng.choice([(2, 2, 0), (2, 4, 2), (4, 6, 3)]))
    yaml.dump(shared(data, {}) if rng.random() < 0.4 else data, out)
    text = re.sub(
        r"\b(weight|input|curve|takes):", lambda key: rng.choice([key[0], key[0].upper()]), out.getvalue()
    )
    ends = ["", "  # c{}", "  # c{}", "\n# c{}", "\n"]
    return "a.yaml", "\n".join(line + rng.choice(ends).format(i) for i, line in enumerate(text.splitlines()))


def tuned(part, rng):
    """The same definition with some of its numbers moved."""
    if isinstance(part, Scenario):
        needs = {n: dataclasses.replace(e, rate=rng.choice([e.rate, 0, -1.5])) for n, e in part.needs.items()}
        return part.replace(needs=needs, brain=tuned(part.brain, rng))
    if isinstance(part, Brain):
        return part.replace(actions={name: tuned(each, rng) for name, each in part.actions.items()})
    if isinstance(part, Action):
        parts = [tuned(each, rng) for each in part.consider]
        return part.replace(consider=parts, weight=rng.choice([part.weight, 1, 0.125]))
    if isinstance(part, Consider):
        scale = rng.choice([part.curve.scale, 1, 1e-7])
        return dataclasses.replace(part, curve=dataclasses.replace(part.curve, scale=scale))
    return part


def check_edits(folder, first, second, rng):
    name, text = styled(first, rng)
    (like := folder / name).write_text(text)
    out, moved = like.with_stem("out"), tuned(first, rng)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(editing, "_least_rewritten", lambda *_: pytest.fail(f"a splice failed in:\n{text}"))
        volition.save(moved, out, like=like)
        assert volition.load(out, curves=[Ramp]) == moved
        assert re.findall(r"# c\d+", out.read_text()) == re.findall(r"# c\d+", text)
        volition.save(second, out, like=like)
        assert volition.load(out, curves=[Ramp]) == second


@settings(max_examples=30, phases=[Phase.generate])  # Shrinking two brains takes minutes.
@given(brains(with_functions=False), brains(with_functions=False), st.integers(0, 2**32))
def test_any_brain_can_be_edited_into_any_other(tmp_path_factory, first, second, seed):
    check_edits(tmp_path_factory.getbasetemp(), first, second, random.Random(seed))


@pytest.mark.parametrize("seed", range(5))
def test_any_scenario_can_be_edited_into_any_other(tmp_path, seed):
    rng = random.Random(seed)
    check_edits(tmp_path, random_scenario(rng), random_scenario(rng), rng)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_tuning_a_sample_keeps_every_comment(tmp_path, sample):
    moved = tuned(volition.load(sample, curves=[Ramp]), random.Random(1))

    volition.save(moved, out := tmp_path / "a.yaml", like=sample)

    assert volition.load(out, curves=[Ramp]) == moved
    comments = [re.findall("#.*", each.read_text(encoding="utf-8")) for each in (sample, out)]
    assert comments[0] == comments[1]
