"""Under `save(like=)`, a comment stays with its item, and an edit that is undone leaves nothing behind."""

import itertools
import json
import random
import re
from dataclasses import dataclass, field

import pytest
from ruamel.yaml import YAML

import volition

TABLES = ("needs", "inputs", "params", "actions")
TUNED = {"walls": 0, "needs": "start", "params": "value", "actions": "hold", "considerations": "scale"}
WORDS = ("hunger", "fear", "rest", "play")


@dataclass(eq=False)
class Item:
    """An entry of a table or a list. Its data may hold other items, which stand for their names."""

    name: str
    data: dict | list
    comment: str = ""
    considerations: list = field(default_factory=list)


class Model:
    """A scenario whose items know their comments. No two items share a number, so each can be recognised."""

    def __init__(self, rng):
        self.rng, self.counter = rng, itertools.count(1)
        self.items = {kind: [] for kind in (*TABLES, "walls")}
        for kind, items in self.items.items():
            items += [self.new_item(kind) for _ in range(rng.randint(2, 5))]
        for i, (_, item) in enumerate(self.paths()):
            item.comment = f"# about {i}"

    def number(self):
        return next(self.counter) / 1000

    def name(self):
        return f"{self.rng.choice(WORDS)}{next(self.counter)}"

    def new_item(self, kind):
        number, pick = self.number, self.rng.choice
        if kind == "walls":
            return Item("", [50 + number(), 50 + number(), 0.2, 1 + number()])
        if kind == "considerations":
            data = {"input": pick(self.items["inputs"]), "scale": number(), "offset": number()}
            return Item("", data | pick([{}, {"invert": True}, {"curve": "power", "exponent": 1 + number()}]))
        data = {
            "needs": lambda: {"rate": -number(), "start": number(), "critical": number()},
            "inputs": lambda: {"range": [0, 1 + number()], "from": self.name()},
            "params": lambda: {"value": number(), "range": [0, 1 + number()], "from": self.name()},
            "actions": lambda: {"weight": number(), "hold": number(), "cooldown": number()},
        }[kind]()
        item = Item(self.name(), data)
        if kind == "actions":
            inputs = self.rng.sample(self.items["inputs"], 2)
            item.considerations = [self.new_item("considerations") for _ in inputs]
            for each, read in zip(item.considerations, inputs, strict=True):
                each.data["input"] = read
        return item

    def edit(self):
        """Rename, tune, remove, add and reorder items of every kind at once."""
        rng = self.rng
        lists = [
            *self.items.items(),
            *(("considerations", each.considerations) for each in self.items["actions"]),
        ]
        in_use = {each.data["input"] for action in self.items["actions"] for each in action.considerations}
        for kind, items in lists:
            inputs_before = {each.data["input"] for each in items} if kind == "considerations" else set()
            fewest = 1 if kind == "considerations" else 2
            for item in list(items):
                change = rng.choice(["none", "rename", "rename", "tune", "remove"])
                if change == "rename" and item.name:
                    item.name = self.name()
                elif change == "tune" and kind in TUNED:
                    item.data[TUNED[kind]] += 0.0005
                elif change == "remove" and len(items) > fewest and item not in in_use:
                    items.remove(item)
            if rng.random() < 0.5:
                added = self.new_item(kind)
                if kind != "considerations" or added.data["input"] not in inputs_before:
                    items.insert(rng.randint(0, len(items)), added)
            if rng.random() < 0.5:
                rng.shuffle(items)

    def paths(self):
        """Yield each item with the keys that lead to it in the file."""
        for kind in TABLES:
            for item in self.items[kind]:
                path = (kind, item.name) if kind == "needs" else ("brain", kind, item.name)
                yield path, item
                yield from (((*path, "consider", i), each) for i, each in enumerate(item.considerations))
        yield from ((("map", "walls", i), each) for i, each in enumerate(self.items["walls"]))

    def text(self):
        """The file, with each comment beside or above its item, and each list in block or flow style."""
        lines = ["needs:", *self.table("needs", "  "), "activities:"]
        lines += [f"  {action.name}: {{}}" for action in self.items["actions"]]
        lines += [
            "agents: {Ann: {at: [1, 1]}}",
            "map:",
            "  size: [99, 99]",
            *self.rows("walls", self.items["walls"], "  "),
            "brain:",
        ]
        for kind in TABLES[1:]:
            lines += [f"  {kind}:", *self.table(kind, "    ")]
        return "\n".join(lines) + "\n"

    def table(self, kind, indent):
        for item in self.items[kind]:
            if kind == "actions":
                yield from self.commented(item, indent, f"{item.name}:")
                yield from (f"{indent}  {key}: {value}" for key, value in item.data.items())
                yield from self.rows("consider", item.considerations, indent + "  ")
            else:
                yield from self.commented(item, indent, f"{item.name}: {flow(item.data)}")

    def rows(self, key, items, indent):
        opening, row, closing = self.rng.choice([("", "- {}", []), (" [", "{},", [f"{indent}]"])])
        yield f"{indent}{key}:{opening}"
        for item in items:
            yield from self.commented(item, indent + "  ", row.format(flow(item.data)))
        yield from closing

    def commented(self, item, indent, line):
        if item.comment and self.rng.random() < 0.5:
            return [indent + item.comment, indent + line]
        return [f"{indent}{line}  {item.comment}".rstrip()]


def flow(data):
    return json.dumps(data, default=lambda item: item.name).replace('"', "")


def comments_by_path(text, paths):
    """The comments on the first line of each path's entry and just above it. ruamel.yaml finds the line."""
    lines, root, found = text.splitlines(), YAML(typ="safe", pure=True).compose(text), {}
    for path in paths:
        node = root
        for step in path:
            if isinstance(step, int):
                start = node = node.value[step]
            else:
                start, node = next(pair for pair in node.value if pair[0].value == step)
        at = start.start_mark.line
        above = itertools.takewhile(lambda line: line.lstrip().startswith("#"), reversed(lines[:at]))
        found[path] = " ".join(re.findall("#.*", "\n".join([*above, lines[at]])))
    return found


@pytest.mark.parametrize("seed", range(40))
def test_each_comment_stays_with_its_item_through_random_edits(tmp_path, load_text, seed):
    model = Model(random.Random(seed))
    (path := tmp_path / "a.yaml").write_text(model.text())
    model.edit()
    edited = load_text(model.text(), "edited.yaml")

    volition.save(edited, path, like=path)

    expected = {keys: item.comment for keys, item in model.paths()}
    assert volition.load(path) == edited
    assert comments_by_path(path.read_text(), expected) == expected
    assert sorted(re.findall("#.*", path.read_text())) == sorted(filter(None, expected.values()))


UNDONE = """\
needs:
  hunger: {rate: -1«|, fatal: true»«|, range: [0, 50]»}  # slowly
  energy:
    rate: -2
«|    urgency: {invert: true, scale: 0.5}
»activities:
  eat: {«|takes: 3»}
  nap: {takes: 0}  # a default, on purpose
«|pause: 2
»«|agents: {Ann: {speed: 2}}
»brain:
  inputs:
    noise: {«|range: [0, 5]»}
  select: best  # on purpose too
«|  threshold: 0.1
»«|  params: {calm: 0.5}
»  actions:
    eat: &plain {hold: 1}
    nap:
      <<: *plain
«|      hold: 2
»«|      weight: 3
»«|      linger: true
»«|      requires: [noise]
»      rank: 0
      consider:
        - {input: noise«|, invert: true»«|, curve: power, exponent: 3»}  # quiet
        - {input: energy, curve: «logistic|exponential, steepness: 10»}
«|        - {input: hunger}
»«|goals: {switches: 2}
»"""


@pytest.mark.parametrize("seed", range(30))
def test_random_edits_that_are_saved_and_undone_leave_the_file_as_it_was(tmp_path, load_text, seed):
    rng, edit = random.Random(seed), re.compile(r"«([^|]*)\|([^»]*)»")
    (path := tmp_path / "a.yaml").write_text(original := edit.sub(r"\1", UNDONE))
    texts = [edit.sub(lambda found: rng.choice(found.groups()), UNDONE) for _ in range(2)]

    for text in (*texts, original):
        volition.save(load_text(text, "edited.yaml"), path, like=path)

    assert path.read_text() == original
