"""The exported folder: what is in it, what it may replace, and several of them in one game."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import FIXTURES, ROOT

import volition
from volition import Action, Brain, Group, export_csharp

HERE = Path(__file__).parent
DOCS = (ROOT / "docs" / "csharp.md").read_text(encoding="utf-8")
GUARD = volition.load("guard")
ODD_NAMES = {"System": "System", "math": "Math", "mind": "Mind", '2 "é"*/\n': "Brain2E", "衛兵": "衛兵"}


def contents(folder):
    return {
        each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("*") if each.is_file()
    }


@pytest.fixture(scope="module")
def game(tmp_path_factory, run_csharp):
    """The folder of a project with many exports, and what it printed."""
    folder = tmp_path_factory.mktemp("game")
    for name in ("guard", "house", "life"):
        export_csharp(volition.load(name), folder / name)
    for text, name in re.findall(r"^```yaml\n(# (\w+)\.yaml.*?)^```", DOCS, flags=re.DOTALL | re.MULTILINE):
        (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
    raiders = {name: volition.load(folder / f"{name}.yaml") for name in ("archer", "brute")}
    export_csharp(raiders, folder / "raiders")
    export_csharp(volition.load(folder / "wolf.yaml"), folder / "wolf")
    export_csharp(volition.load(HERE / "camp.yaml"), folder / "camp")
    for i, name in enumerate(ODD_NAMES):
        export_csharp(GUARD, folder / f"odd{i}", name=name)
    for i, example in enumerate(re.findall(r"^```csharp\n(.*?)^```", DOCS, flags=re.DOTALL | re.MULTILINE)):
        (folder / f"Example{i}.cs").write_text(example, encoding="utf-8")
    for name in ("Game.cs", "Allocations.cs", "PlayMode.cs", "UnityEngine.cs"):
        shutil.copy(HERE / name, folder)
    return folder, run_csharp(folder, define="UNITY_5_3_OR_NEWER")


def test_the_examples_of_the_docs_print_what_they_show(game):
    shown = re.findall(r"^```text\n(.*?)^```", DOCS, flags=re.DOTALL | re.MULTILINE)

    assert shown and game[1].startswith("".join(shown))


def test_python_explains_the_trace_of_the_docs(game):
    (record,) = volition.read_trace(game[0] / "game.jsonl")

    assert (record.mind, record.inputs) == ("gatekeeper", {"health": 20, "potions": 1})
    assert record.choice.action == record.replay(GUARD).choice.action == "heal"
    assert record.choice.score == pytest.approx(0.8**2)


def test_a_decision_allocates_nothing(game):
    assert "\nallocated 0\n" in game[1]


def test_the_samples_of_many_exports_run_in_one_project(game):
    deciding = set(re.findall(r"^Volition\.(\S+) chose ", game[1], flags=re.MULTILINE))

    assert deciding == {"Camp", "Guard", "House", "Life", "Raiders", "Wolf", *ODD_NAMES.values()}
    assert "warning" not in game[1]


def lines_of(session, printed):
    return re.findall(rf"^{session} (.*)", printed, flags=re.MULTILINE)


def test_a_second_play_session_starts_afresh_though_static_fields_were_kept(game):
    first, second = lines_of("first", game[1]), lines_of("second", game[1])

    assert sum("[rations]" in line for line in second) == 4  # Its whole stock, which never comes back.
    assert second == first


def test_the_samples_saved_game_goes_on_as_the_one_that_was_saved(game):
    first = lines_of("first", game[1])
    after_saving = first[first.index("saved") + 1 :]

    assert all(any(f"[{item}]" in line for line in after_saving) for item in ("stew", "berries", "tent"))
    assert lines_of("loaded", game[1]) == after_saving


def test_no_two_packages_share_a_name_an_assembly_or_a_guid(game):
    packages = [json.loads(each.read_text()) for each in game[0].glob("*/package.json")]
    assemblies = {json.loads(each.read_text())["name"] for each in game[0].rglob("*.asmdef")}
    guids = [
        re.findall(r"^guid: ([0-9a-f]{32})$", e.read_text(), re.MULTILINE)[0] for e in game[0].rglob("*.meta")
    ]

    assert len({each["name"] for each in packages}) == len(assemblies) == 11
    assert all(re.fullmatch(r"com\.volition\.[a-z0-9-]+", each["name"]) for each in packages)
    assert len(set(guids)) == len(guids)


def test_all_that_unity_sees_has_a_meta_file_and_no_meta_file_is_spare(tmp_path):
    export_csharp(volition.load("house"), tmp_path)
    paths = {each.relative_to(tmp_path).as_posix() for each in tmp_path.rglob("*")}
    (sample,) = json.loads((tmp_path / "package.json").read_text())["samples"]

    metas = {each.removesuffix(".meta") for each in paths if each.endswith(".meta")}
    assets = {each for each in paths if not each.endswith(".meta")}

    assert assets - metas == {".volition-export.json", "Samples~", sample["path"]} and metas <= assets


def test_an_export_is_the_same_to_the_byte_in_another_process(tmp_path, command):
    status, out, err = command("export", "village", "--to", "csharp", "-o", "here")
    again = [sys.executable, "-m", "volition", "export", "village", "-o", "deep/there"]
    subprocess.run(again, env=os.environ | {"PYTHONHASHSEED": "123"}, check=True, capture_output=True)

    assert (status, out) == (0, "Wrote Volition.Village to here\n")
    assert "does not offer 'cook', 'dinner', 'grilled_fish', 'chat', 'dance'" in err
    assert contents(tmp_path / "here") == contents(tmp_path / "deep" / "there")


def test_the_command_takes_your_own_curves_and_a_name(command):
    brain = FIXTURES / "brain-v1.yaml"

    status, out, _ = command("export", brain, "-o", "out", "--curves", "support", "--name", "old timer")

    assert (status, out) == (0, "Wrote Volition.OldTimer to out\n")
    assert "namespace Volition.OldTimer" in Path("out/Runtime/Scores.cs").read_text()
    assert "no curve named 'ramp'" in command("export", brain, "-o", "other")[2]
    assert command("export", "guard", "--to", "cobol", "-o", "other")[0] == 2


def test_a_later_export_replaces_its_own_files_and_leaves_the_rest(tmp_path):
    fresh, used = tmp_path / "fresh", tmp_path / "used"
    export_csharp(GUARD, fresh, name="npc")
    export_csharp(volition.load("house"), used, name="npc")
    theirs = {"Runtime/Mine.cs": b"// Mine.", "Runtime/Brain.cs.meta": b"As Unity rewrote it."}
    for path, content in theirs.items():
        (used / path).write_bytes(content)
    scores = used / "Runtime" / "Scores.cs"
    scores.write_bytes(scores.read_bytes().replace(b"\n", b"\r\n"))  # As Git checks it out on Windows.

    export_csharp(GUARD, used, name="npc")

    assert contents(used) == contents(fresh) | theirs
    assert not (used / "Runtime" / "World").exists()


def test_a_folder_of_format_version_1_is_understood(tmp_path):
    shutil.copy(HERE / "manifest-v1.json", tmp_path / ".volition-export.json")
    (gone := tmp_path / "Runtime" / "Old" / "Gone.cs").parent.mkdir(parents=True)
    gone.touch()

    export_csharp(GUARD, tmp_path, name="guard")

    assert not gone.exists()


@pytest.mark.parametrize(
    ("exported", "path", "content", "message"),
    [
        (None, "package.json", "{}", "package.json: this file is not from an export"),
        (None, "Runtime", "", "Runtime: this is a file, where the export needs a folder"),
        (None, "package.json/inside", "", "this is a folder, not a file"),
        (None, ".volition-export.json", "<<<<<<< HEAD", "damaged"),
        (None, ".volition-export.json", '{"volition": 1, "name": "Guard", "files": {"../x": ""}}', "damaged"),
        (None, ".volition-export.json", '{"volition": 2, "name": "Guard", "files": {}}', "version 2"),
        (
            "guard",
            "Runtime/Scores.cs",
            "// Edited.",
            "Scores.cs: this file was changed after it was exported",
        ),
        ("thief", "notes.txt", "", "holds the export 'Thief', not 'Guard'"),
    ],
)
def test_nothing_is_written_when_something_would_be_lost(tmp_path, command, exported, path, content, message):
    folder = tmp_path / "out"
    if exported:
        export_csharp(Brain(), folder, name=exported)
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text(content)
    before = contents(folder)

    status, _, err = command("export", "guard", "-o", "out")

    assert status == 2 and message in err
    assert contents(folder) == before


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()

    for folder in ("file", "file/inside"):
        with pytest.raises(volition.FileError, match=r"this is a file|cannot be written"):
            export_csharp(GUARD, tmp_path / folder)


def test_a_python_function_is_refused_by_name(tmp_path):
    def line_of_sight(context):
        return 1.0

    with pytest.raises(volition.DefinitionError, match=r"actions.shoot.consider\[0\].*'line_of_sight'"):
        export_csharp(Brain(actions={"shoot": Action(Group(line_of_sight))}), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("subject", "name", "message"),
    [
        ("guard", None, "takes a Brain or a Scenario"),
        (GUARD, " ", "must be a name"),
        (Brain(actions={"win": Action(rank=2**31)}), None, "actions.win.rank: must be at most"),
    ],
)
def test_what_cannot_be_exported_says_why(tmp_path, subject, name, message):
    with pytest.raises(volition.VolitionError, match=message):
        export_csharp(subject, tmp_path, name=name)
