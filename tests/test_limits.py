"""The table of limits is true, and input past one is refused before any work."""

import csv
import json
import os
import re
import tracemalloc
from pathlib import Path

import pytest
from support import ROOT

import volition
from volition import limits

DECLARED = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"}


def sparse_file(name, start, size):
    Path(name).write_bytes(start)
    os.truncate(name, size)


@pytest.fixture
def peak_megabytes(command):
    """Gives the most memory that Python has held since the modules were loaded."""
    command("run", "life", "--seconds", 0)
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1] / limits.MB
    tracemalloc.stop()


def test_the_docs_state_every_limit():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \| `(\w+)` \|", page)

    stated = {name: int(n.replace(",", "")) * (2**20 if unit == "MB" else 1) for n, unit, name in rows}

    assert stated == DECLARED
    assert csv.field_size_limit() == limits.CSV_CELL_CHARACTERS


def test_every_limit_is_used():
    source = "".join(each.read_text(encoding="utf-8") for each in (ROOT / "src").rglob("*.py"))

    assert set(re.findall(r"\blimits\.([A-Z_]+)", source)) - {"MB"} == set(DECLARED)


def test_a_small_json_file_takes_little_memory(command, peak_megabytes):
    command("new", "life", "life.json")

    assert command("run", "life.json", "--seconds", 1, "--save", "saved.json")[0] == 0
    assert command("run", "saved.json", "--seconds", 1)[0] == 0
    assert peak_megabytes() < 50


@pytest.mark.parametrize(
    ("arguments", "start", "message"),
    [
        ("run big.json", b'{"needs": ', "limit of 8 MB"),
        ("run big.json", b'{"saved_world": true', "limit of 1,024 MB"),
        ("decide guard --context big.json", b"{", "limit of 8 MB"),
        ("check guard --examples big.json", b"health,choose\n", "limit of 8 MB"),
        ("import big.json", b"%YAML", "limit of 256 MB"),
        ("replay guard big.json", b'{"volition":1', "big.json:1: this line is over the limit"),
        ("check guard --examples big.json", b'{"volition":1', "big.json:1: this line is over the limit"),
    ],
)
def test_a_huge_file_is_refused_unread(command, peak_megabytes, monkeypatch, arguments, start, message):
    monkeypatch.setattr(limits, "TRACE_LINE_CHARACTERS", 100_000)
    sparse_file("big.json", start, 1025 * limits.MB)

    status, _, err = command(*arguments.split())

    assert status == 2 and message in err
    assert peak_megabytes() < 100


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs a device that never ends")
def test_a_stream_that_never_ends_is_refused():
    with pytest.raises(volition.FileError, match="limit of 8 MB"):
        volition.load("/dev/zero")


def test_a_large_saved_world_is_known_by_either_end(command, monkeypatch):
    command("run", "life", "--seconds", 1, "--save", "saved.json")
    saved = json.loads(Path("saved.json").read_text())
    Path("saved.json").write_text(json.dumps(dict(reversed(saved.items()))))
    monkeypatch.setattr(limits, "FILE_BYTES", 100)

    assert json.loads(command("run", "saved.json", "--seconds", 1, "--json")[1])["seconds"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run house --seconds 1e308 --trace t.jsonl", "limit of 10,000,000,000 steps"),
        ("run house --seconds 1e308 --runs 2", "limit of 10,000,000,000 steps"),
        ("check life --seconds 1e308", "limit of 10,000,000,000 steps"),
        ("run life --runs 10000000000", "from 1 to 1,000,000"),
        ("run life --runs 2 --workers 100000", "from 1 to 1,024"),
        ("tune life -o out.yaml --effort 1e7", "up to 1,000,000"),
    ],
)
def test_endless_work_is_refused_before_it_starts(command, arguments, message):
    status, _, err = command(*arguments.split())

    assert status == 2 and message in err and not list(Path().iterdir())


def test_a_world_refuses_an_endless_run_and_takes_a_long_one():
    world = volition.World(volition.load("life"))

    with pytest.raises(volition.UsageError, match="over the limit"):
        world.run(1e308)
    with pytest.raises(volition.UsageError, match="over the limit"):
        world.step(10**400)
    world.run(1e9)

    assert world.time == 301


def test_a_cell_over_the_limit_is_named(command):
    Path("e.csv").write_text(f"choose,note\npatrol,{'x' * 131_073}\n")

    assert "e.csv:2: a cell is over the limit" in command("check", "guard", "--examples", "e.csv")[2]


def test_running_out_of_memory_is_a_message(command, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(volition.World, "step", exhaust)

    status, _, err = command("run", "life")

    assert status == 2 and "not enough memory" in err
