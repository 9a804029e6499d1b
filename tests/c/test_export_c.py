"""`export_c` and `volition export --to c`: the files, and that they build as the docs say."""

import re
import subprocess
import sys

import pytest
from c.toolchains import WARNINGS, build, run
from support import ROOT, program

import volition
from volition import Action, Brain, Consider, FileError, Input, Param, UsageError, export_c

AS_CPP = ["-x", "c++", "-std=c++11"]


def command(folder, *arguments):
    words = [sys.executable, "-m", "volition", *map(str, arguments)]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def guard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    assert command(folder, "export", "guard", "--to", "c", "-o", ".").returncode == 0
    run(folder, program("cc"), "-std=c99", *WARNINGS, "example.c", "volition.c", "-lm", "-o", "example")
    return folder


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [
        ("health=100", "patrol"),
        ("health=40 potions=1", "heal"),  # 0.6 squared is above patrol's 0.2.
        ("health=40 potions=1 enemies.0.distance=25 enemies.1.distance=1", "attack"),
        ("health=10 enemies.0.distance=1", "flee"),
        ("health=10 enemies.0.distance=1 panic=0.9", "flee"),
        ("", "patrol"),
    ],
)
def test_the_example_prints_the_choice_first(guard, arguments, chosen):
    assert run(guard, "./example", "guard.brain", *arguments.split()).splitlines()[0] == chosen


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("helth=3", "takes: health potions enemies.0.distance panic"),
        ("health=0,5", "health: its value must be a number"),
        ("health", "NAME=VALUE"),
        ("enemies.1000.distance=1", "from 0 to 999"),
    ],
)
def test_the_example_names_a_mistake(guard, argument, message):
    done = subprocess.run(["./example", "guard.brain", argument], cwd=guard, capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_it_builds_as_cpp(guard, compiler):
    example = build(guard, compiler, *AS_CPP, "-include", "guard.h", "example.c")

    assert run(guard, example, "guard.brain", "health=40", "potions=1").startswith("heal\n")


def test_cmake_builds_it_alone_and_inside_a_game_with_the_loop_from_the_docs(tmp_path):
    page = (ROOT / "docs" / "c.md").read_text(encoding="utf-8")
    blocks = {kind: re.search(f"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("c", "cmake", "text")}
    export_c(volition.load("guard"), tmp_path / "ai", name="guard")
    (tmp_path / "game.c").write_text(blocks["c"], encoding="utf-8")
    (tmp_path / "CMakeLists.txt").write_text(blocks["cmake"], encoding="utf-8")
    for source, built in ((".", "game_build"), ("ai", "ai_build")):
        run(tmp_path, program("cmake"), "-S", source, "-B", built)
        run(tmp_path, "cmake", "--build", built)

    assert run(tmp_path, "game_build/game") == blocks["text"]
    assert run(tmp_path, "ai_build/example", "ai/guard.brain").startswith("patrol\n")


def test_a_scenarios_brain_runs_in_the_program_from_the_docs(tmp_path):
    page = (ROOT / "docs" / "c.md").read_text(encoding="utf-8").split("## Scenarios")[1]
    blocks = {kind: re.search(f"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("yaml", "c", "text")}
    (tmp_path / "mine.yaml").write_text(blocks["yaml"], encoding="utf-8")
    export_c(volition.load(tmp_path / "mine.yaml"), tmp_path / "ai", name="mine")
    (tmp_path / "ai" / "game.c").write_text(blocks["c"], encoding="utf-8")

    assert run(tmp_path, build(tmp_path / "ai", "cc", "-std=c99", "game.c")) == blocks["text"]
    header = (tmp_path / "ai" / "mine.h").read_text(encoding="utf-8")
    assert "Left to the game: the needs' levels; the clock;" in header
    assert 'double hour; /* "$hour": fmod(8.0 + now * 24 / 1440.0, 24) */' in header


@pytest.mark.parametrize("now", [6, 40, 55, 80])
def test_a_scenarios_brain_chooses_among_a_markets_offers_as_python_does(tmp_path, guard, now):
    scenario = volition.load(ROOT / "tests" / "export" / "port.yaml")
    brain, needs = scenario.full_brain, volition.Needs(scenario, start={"coin": 9, "food": 100 - now})
    context = volition.Market(scenario).context(needs, now, distance=lambda item: len(item.id))
    arguments = [f"{name}={context[name]!r}" for name in brain.inputs if isinstance(context.get(name), float)]
    for name, declared in brain.inputs.items():
        for among in declared.lists:
            arguments += [
                f"{among}.{i}.{name}={float(each[name])!r}" for i, each in enumerate(context[among])
            ]
    export_c(scenario, tmp_path, name="port")

    printed = run(tmp_path, guard / "example", "port.brain", *arguments)

    assert printed.splitlines()[0] == brain.mind().decide(context, now).action


def test_any_names_give_a_header_that_compiles(tmp_path):
    names = [
        "int",
        "class",
        "near",
        "id",
        "a b",
        "a_b",
        "A-B",
        "2nd",
        "*/ x /*",
        "??/",
        "日本",
        "é\n\\",
        "count",
    ]
    lists = ["load", "int", "*/"]
    inputs = {name: Input(one_of=names) for name in names[:3]} | {name: Input() for name in names[3:]}
    inputs = {f"{name}!": each for name, each in inputs.items()} | {
        name + "?": Input(of=lists) for name in names
    }
    actions = {name: Action(Consider("id!"), Consider("id?"), targets=lists[len(name) % 3]) for name in names}
    odd = Brain(inputs=inputs, params={f"{name}~": Param(1, from_="x") for name in names}, actions=actions)
    export_c({"string": odd, "volition": Brain(actions={"a": Action()}), "1": odd}, tmp_path)
    headers = ["brain_1.h", "string_brain.h", "volition.h", "volition_brain.h"]
    (tmp_path / "all.c").write_text("".join(f'#include "{each}"\n' for each in headers), encoding="utf-8")

    assert sorted(path.name for path in tmp_path.glob("*.h")) == headers
    for words in (["gcc", "-std=c99"], ["g++", *AS_CPP]):
        run(tmp_path, program(words[0]), *words[1:], *WARNINGS, "-I.", "-c", "all.c", "example.c")


def test_a_function_becomes_a_reader(tmp_path, guard):
    def danger(context):
        raise AssertionError("an export calls no function")

    export_c(Brain(actions={"hide": Action(danger), "rest": Action(weight=0.5)}), tmp_path, name="shy")

    assert "SHY_READER_DANGER" in (tmp_path / "shy.h").read_text(encoding="utf-8")
    assert run(tmp_path, guard / "example", "shy.brain", "danger=0.6").startswith("hide\n")
    assert run(tmp_path, guard / "example", "shy.brain", "danger=0.4").startswith("rest\n")


def test_a_folder_of_brains_shares_one_runtime(tmp_path):
    assert command(tmp_path, "export", "squad", "--to", "C", "-o", "ai").returncode == 0

    assert {path.stem for path in tmp_path.glob("ai/*.brain")} == {"brawler", "medic", "sniper", "soldier"}


def test_a_changed_file_is_never_replaced(tmp_path):
    brain = volition.load("guard")
    export_c(brain, tmp_path, name="guard")
    export_c(brain.replace(threshold=0.1), tmp_path, name="guard")
    (tmp_path / "example.c").write_text("my own game", encoding="utf-8")

    with pytest.raises(FileError, match="example.c.*changed after it was exported"):
        export_c(brain, tmp_path, name="guard")


def test_each_language_needs_its_own_folder(guard):
    with pytest.raises(FileError, match="holds an export to C. Give each language"):
        volition.export_csharp(volition.load("guard"), guard, name="guard")


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        ("house", {"readers": ["$gain.hungr"]}, "Did you mean '.gain.hunger'"),
        ("guard", {"readers": ["helth"]}, "Did you mean 'health'"),
        ("guard", {"name": " "}, "must be a name"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, subject, options, message):
    with pytest.raises(UsageError, match=message):
        export_c(volition.load(subject), tmp_path / "out", **options)

    assert list(tmp_path.iterdir()) == []
