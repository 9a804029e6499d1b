"""An export that fails at any point changes nothing, and one that is killed never blocks the next."""

import itertools
import os
import shutil

import pytest

from volition import FileError
from volition.export.folder import write_folder

OLD = {"A.cs": "old", "Kept/B.cs": "old", "Gone/C.cs": "old"}
NEW = {"A.cs": "new", "Kept/B.cs": "new", "Kept/Added/Deep/D.cs": "new"}
THIRD = {"A.cs": "third", "Kept/B.cs": "third"}


def tree(folder):
    return {each.relative_to(folder): each.is_file() and each.read_text() for each in folder.rglob("*")}


def files_in(folder):
    return {path: text for path, text in tree(folder).items() if text is not False}


def before_each_write(patch, action):
    """Call `action` with a count before each file is flushed or moved into place."""
    count = itertools.count()

    def preceded(function):
        return lambda *arguments: (action(next(count)), function(*arguments))[1]

    for name in ("fsync", "replace"):
        patch.setattr(os, name, preceded(getattr(os, name)))


@pytest.mark.parametrize("earlier", [OLD, None], ids=["again", "first"])
@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()], ids=repr)
@pytest.mark.parametrize("failing", range(10))
def test_a_failed_export_changes_nothing(tmp_path, monkeypatch, earlier, error, failing):
    def fail(count):
        if count == failing:
            raise error

    if earlier:
        write_folder(tmp_path / "out", "Npc", earlier)
    before = tree(tmp_path)
    before_each_write(monkeypatch, fail)

    with pytest.raises((FileError, KeyboardInterrupt)):
        write_folder(tmp_path / "out", "Npc", NEW)

    assert tree(tmp_path) == before


def test_the_export_after_a_killed_one_is_as_good_as_a_fresh_one(tmp_path, monkeypatch):
    write_folder(tmp_path / "fresh", "Npc", THIRD)
    write_folder(tmp_path / "out", "Npc", OLD)
    with monkeypatch.context() as patch:
        before_each_write(patch, lambda count: shutil.copytree(tmp_path / "out", tmp_path / f"killed{count}"))
        write_folder(tmp_path / "out", "Npc", NEW)

    killed = list(tmp_path.glob("killed*"))
    for folder in killed:
        write_folder(folder, "Npc", THIRD)

    assert len(killed) == 10 and all(files_in(each) == files_in(tmp_path / "fresh") for each in killed)
