"""What ruamel.yaml's round-trip mode cannot do. Each test names the code in `files/edit` that does it.

If a release of the library makes one of these fail, see whether that code can go.
"""

import io
import json
import textwrap

import pytest
from ruamel.yaml import YAML

import volition
from volition import Action, Brain


def round_trip(text, edit=lambda data: None):
    """The text after the library loads it, `edit` changes the data, and the library writes it."""
    yaml, out = YAML(), io.StringIO()
    yaml.preserve_quotes = True
    yaml.width = 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    data = yaml.load(text)
    edit(data)
    yaml.dump(data, out)
    return out.getvalue()


def set_weight(data):
    data["actions"]["a"]["weight"] = 3


@pytest.fixture
def save_like(tmp_path, load_text):
    """The text after `volition.save` edits it to mean what `wanted` does."""

    def save_like(text, wanted, name="a.yaml"):
        (path := tmp_path / name).write_text(text)
        volition.save(load_text(wanted, f"wanted-{name}"), path, like=path)
        return path.read_text()

    return save_like


UNTOUCHED = {
    "values aligned in columns": "  b:    {hold: 1,   rank: 1}\n",
    "spaces in braces": "  b: { hold: 1 }\n",
    "braces in a list": "  b: {consider: [{input: x}]}\n",
    "flow style over lines": "  b: {\n    hold: 1,  # one\n    rank: 1\n  }\n",
    "a value on the next line": "  b:\n    hold:  # seconds\n      1\n",
    "an empty value": "  b: {consider: }\n",
    "an anchor with no alias": "  b: &spare {hold: 1}\n",
    "two styles of list": "  b:\n    requires:\n    - x\n  c:\n    requires:\n      - x\n",
}


@pytest.mark.parametrize("rest", UNTOUCHED.values(), ids=UNTOUCHED)
def test_the_library_rewrites_lines_that_were_not_edited_so_splice_writes_the_file(save_like, rest):
    before, wanted = (f"inputs: {{x: {{}}}}\nactions:\n  a: {{weight: {n}}}\n{rest}" for n in (2, 3))

    assert round_trip(before, set_weight) != wanted
    assert save_like(before, wanted) == wanted


def test_the_library_can_change_what_a_file_means_so_editing_loads_the_result(save_like):
    before, wanted = (f"actions:\n  ? a  # odd\n  : {{weight: {n}}}\ntop: 1\n" for n in (2, 3))

    assert YAML().load(round_trip(before)) != YAML().load(before)
    assert save_like(before, wanted) == wanted


@pytest.mark.parametrize(
    ("before", "after"), [("*x", "{weight: 2}"), ("{<<: *x}", "{<<: *x, weight: 2}")], ids=["alias", "merge"]
)
def test_the_library_changes_every_use_of_an_anchor_so_splice_tracks_anchors(save_like, before, after):
    text = f"actions:\n  a: &x {{weight: 2}}\n  b: {before}\n"
    wanted = f"actions:\n  a: &x {{weight: 3}}\n  b: {after}\n"

    assert YAML().load(round_trip(text, set_weight))["actions"]["b"]["weight"] == 3
    assert save_like(text, wanted) == wanted


def test_the_library_gives_an_alias_no_position_so_text_positions_reads_the_parsers_events():
    (_, anchored), (_, alias) = YAML().compose("a: &x 1\nb: *x\n").value

    assert alias.start_mark.index == anchored.start_mark.index


def test_the_library_ties_a_comment_to_the_entry_above_so_entry_joining_moves_comments(save_like):
    a, b = "  # About a\n  a:\n    hold: 1\n", "  # About b\n  b:\n    hold: 2\n"
    before = "actions:\n" + a + b

    assert "# About b" not in round_trip(before, lambda data: data["actions"].pop("a"))
    assert "# About a\n  b:" in round_trip(before, lambda data: data["actions"].move_to_end("a"))
    assert "# About b\n  b:" in save_like(before, "actions:\n" + b)
    assert save_like(before, "actions:\n" + b + a) == "actions:\n" + b + a


def test_the_library_does_not_write_json_so_file_style_does(save_like):
    before = json.dumps({"actions": {"a": {"hold": 1}}}, indent=4)
    wanted = json.dumps({"actions": {"a": {"weight": 3, "hold": 1}}}, indent=4)

    with pytest.raises(json.JSONDecodeError):
        json.loads(round_trip(before, set_weight))
    assert save_like(before, wanted, "a.json") == wanted


def test_the_library_does_not_indent_moved_comments_so_inlining_copies_the_text(tmp_path):
    scenario, brain = "needs: {n: {}}\nbrain: b.yaml\n", "# Picky\ntop: 2\n# Lazy\nthreshold: 0.5\n"
    wanted = "needs: {n: {}}\nbrain:\n" + textwrap.indent(brain, "  ")
    (like := tmp_path / "s.yaml").write_text(scenario)
    (tmp_path / "b.yaml").write_text(brain)

    volition.save(volition.load(like), out := tmp_path / "out.yaml", like=like)

    assert "\n# Lazy" in round_trip(scenario, lambda data: data.update(brain=YAML().load(brain)))
    assert out.read_text() == wanted


def test_the_library_does_not_know_the_formats_spellings_so_changes_maps_the_keys(tmp_path):
    (path := tmp_path / "a.yaml").write_text(text := "params: {p: 1}\nactions:\n  a: {WEIGHT: 2}\n")

    volition.save(Brain(params=volition.load(path).params, actions={"a": Action(weight=3)}), path, like=path)

    assert "{WEIGHT: 2, weight: 3}" in round_trip(text, set_weight)
    assert path.read_text() == text.replace("2", "3")
