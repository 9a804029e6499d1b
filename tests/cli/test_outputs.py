"""No output destroys a user's file, and running a command again leaves no litter."""

import os
import shutil
from pathlib import Path

import pytest
from support import symlink

import volition
from volition.examples import bundled
from volition.files.syntax import atomic_write
from volition.tune import tune

TUNE = "tune day.yaml --effort 0.01 --workers 1"
DAY = """\
needs: {energy: {rate: -20, fatal: true}}
activities: {nap: {rates: {energy: 60}}, play: {}}
brain: {actions: {nap: {weight: 0.9}, play: {weight: 1.1}}}
goals: {alive: true, seconds: 10}
"""
RUN = "run life --seconds 5"


@pytest.fixture(autouse=True)
def day(command):
    Path("day.yaml").write_text(DAY)


def backups():
    return {each.as_posix(): each.read_text() for each in Path().rglob("*.bak")}


@pytest.mark.parametrize("link", [symlink, os.link])
@pytest.mark.parametrize(
    "arguments", ["run mine.yaml --trace", "run mine.yaml --report", "plot mine.yaml -o"]
)
def test_a_link_to_the_source_is_refused(command, link, arguments):
    shutil.copy(bundled()["life"], "mine.yaml")
    link("mine.yaml", "out.svg")

    status, _, err = command(*arguments.split(), "out.svg")

    assert status == 2 and "would overwrite" in err
    assert Path("mine.yaml").read_bytes() == bundled()["life"].read_bytes()


@pytest.mark.parametrize("option", ["--trace", "--report", "--save"])
def test_a_link_to_any_yaml_file_is_refused(command, option):
    Path("other.yaml").write_text("mine")
    symlink("other.yaml", "out")

    assert command(*RUN.split(), option, "out")[0] == 2 and Path("other.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("first", "again", "path"),
    [
        (f"{RUN} --trace out", "run house --seconds 1 --trace out", "out"),
        (f"{RUN} --report out", "run house --seconds 1 --report out", "out"),
        (f"{RUN} --save out", "run house --seconds 1 --save out", "out"),
        (f"{RUN} --csv .", "run house --seconds 1 --csv .", "items.csv"),
        *(
            (f"plot guard --action heal -o {name}", f"plot guard --action chase -o {name}", name)
            for name in ("a.svg", "a.png", "a.pdf")
        ),
        ("schema -o out", "schema -o out --curves support", "out"),
        (f"{TUNE} -o out.yaml", f"{TUNE} -o out.yaml", "out.yaml"),
    ],
)
def test_a_users_file_is_kept_and_an_earlier_output_is_not(command, first, again, path):
    Path(path).write_text("mine")

    status, _, err = command(*first.split())
    assert status == 0 and f"which is kept as {path}.bak" in err
    assert Path(path).read_bytes() != b"mine"

    status, _, err = command(*again.split())
    assert status == 0 and ".bak" not in err
    assert backups() == {f"{path}.bak": "mine"}


def test_a_backup_never_replaces_another_or_repeats_it(command):
    for text in ("first", "other", "first", "third"):
        Path("out").write_text(text)
        command(*RUN.split(), "--trace", "out")

    assert backups() == {"out.bak": "first", "out.2.bak": "other", "out.3.bak": "third"}


def test_the_backup_of_a_link_is_of_what_it_leads_to(command):
    Path("notes.txt").write_text("mine")
    symlink("notes.txt", "out")

    command(*RUN.split(), "--trace", "out")

    assert backups() == {"notes.txt.bak": "mine"} and Path("out").is_symlink()


def test_a_file_that_cannot_be_backed_up_is_left_alone(command, monkeypatch):
    def full_disk(source, backup):
        backup.write_text("mi")
        raise OSError(28, "No space left on device")

    Path("out").write_text("mine")
    monkeypatch.setattr(shutil, "copy2", full_disk)

    status, _, err = command(*RUN.split(), "--trace", "out")

    assert status == 2 and "no backup can be made" in err
    assert (Path("out").read_text(), backups()) == ("mine", {})


def test_tuning_in_place_makes_no_backup(command):
    command(*TUNE.split(), "-o", "day.yaml")

    assert Path("day.yaml").read_text() != DAY and not backups()


def test_a_resumed_tuning_replaces_its_own_best_so_far(command, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    Path("out.yaml").write_text("mine")
    with monkeypatch.context() as patch:
        patch.setattr("volition.tune.search.searcher.Searcher.simplify", stop)
        assert command(*TUNE.split(), "-o", "out.yaml")[0] == 130

    assert command(*TUNE.split(), "-o", "out.yaml", "--resume")[0] == 0
    assert backups() == {"out.yaml.bak": "mine"}


def test_a_read_only_output_is_refused_before_the_search(command, monkeypatch):
    Path("day.yaml").chmod(0o444)
    monkeypatch.delattr("volition.tune.tuner.tune")

    status, _, err = command(*TUNE.split(), "-o", "day.yaml")

    assert status == 2 and "day.yaml: this file is read-only" in err


def test_a_result_that_cannot_be_written_is_kept_beside_its_place(command, monkeypatch):
    def tune_and_lock(*arguments, **options):
        Path("day.yaml").chmod(0o444)
        return tune(*arguments, **options)

    command(*TUNE.split(), "-o", "expected.yaml")
    monkeypatch.setattr("volition.tune.tuner.tune", tune_and_lock)

    status, _, err = command(*TUNE.split(), "-o", "day.yaml")

    assert status == 2 and "day.tuned.yaml: the result is here instead" in err
    assert Path("day.tuned.yaml").read_text() == Path("expected.yaml").read_text() != DAY
    assert Path("day.yaml").read_text() == DAY


def test_a_read_only_picture_does_not_hide_the_result(command):
    Path("out.changes.svg").touch(0o444)

    status, out, err = command(*TUNE.split(), "-o", "out.yaml")

    assert status == 0 and "Wrote out.yaml" in out and "read-only" in err


def test_save_keeps_a_file_of_another_kind(caplog):
    brain, scenario = volition.load("guard"), volition.load("life")
    Path("a.json").write_text('{"level": 1}')

    for each in (brain, brain.replace(top=2), scenario, scenario, *[volition.World(scenario)] * 2):
        volition.save(each, "a.json")

    assert len(backups()) == len(caplog.messages) == 3 and backups()["a.json.bak"] == '{"level": 1}'
    assert '"needs"' not in backups()["a.json.2.bak"] and '"needs"' in backups()["a.json.3.bak"]


def test_csv_files_are_written_all_or_none(command):
    command(*RUN.split(), "--csv", ".")
    Path("timeline.csv").unlink()
    Path("timeline.csv").mkdir()
    before = {each: each.is_file() and each.read_bytes() for each in Path().iterdir()}

    assert command("run", "house", "--seconds", 1, "--csv", ".")[0] == 2
    assert {each: each.is_file() and each.read_bytes() for each in Path().iterdir()} == before


def test_a_temporary_file_is_cleared_once_it_is_abandoned(command, monkeypatch):
    stray, mine = Path(".volition-0123456789ab.tmp"), Path(".volition-notes.tmp")
    stray.touch()
    mine.touch()

    command("schema", "-o", "out")
    assert stray.exists()  # Another process may be writing it.

    monkeypatch.setattr(atomic_write.time, "time", lambda: mine.stat().st_ctime + 7200)
    command("schema", "-o", "out")
    assert not stray.exists() and mine.exists()
