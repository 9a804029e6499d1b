"""A read-only file is never replaced, and one that another program has open is waited for."""

import errno
import math
import os
import sys
from collections import Counter
from pathlib import Path

import pytest

import volition
from volition import file_access
from volition.files.syntax.atomic_write import delete_file, write_atomically, write_together

WRITERS = {
    "save": lambda path: volition.save(volition.load("guard"), path),
    "record": lambda path: volition.Recorder(path).close(),
    "write": lambda path: write_atomically(path, "new"),
    "write together": lambda path: write_together([(path.with_name("first"), "new"), (path, "new")]),
    "delete together": lambda path: write_together([(path.with_name("first"), "new"), (path, None)]),
    "delete": delete_file,
}
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows guards a file that is open")


def open_unshared(path):
    """Open a file so that no one else may even read it, as a spreadsheet or a backup program may."""
    import _winapi
    import msvcrt

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    return os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY))


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("mine")
    return path


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that would have been slept."""
    slept = []
    monkeypatch.setattr(file_access, "sleep", slept.append)
    return slept


@pytest.fixture
def denials(monkeypatch):
    """How many more times replacing each path is denied."""
    left, replace = Counter(), os.replace

    def replace_unless_denied(source, target):
        if left[Path(target)] > 0:
            left[Path(target)] -= 1
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_denied)
    return left


def contents(folder):
    return {each.name: each.read_text() for each in folder.iterdir()}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_read_only_file_is_left_alone_at_once(mine, pauses, writer):
    mine.chmod(0o444)

    with pytest.raises(volition.FileError, match=r"mine\.yaml: this file is read-only.*Check it out"):
        WRITERS[writer](mine)

    assert contents(mine.parent) == {"mine.yaml": "mine"} and not pauses


def test_every_read_only_file_of_a_set_is_named(tmp_path):
    paths = [tmp_path / name for name in "abc"]
    for path, mode in zip(paths, (0o444, 0o644, 0o400), strict=True):
        path.touch(mode)

    with pytest.raises(volition.FileError) as caught:
        write_together((path, "new") for path in paths)

    assert [Path(fault.file).name for fault in caught.value.faults] == ["a", "c"]


def test_a_file_that_is_soon_closed_is_replaced(mine, pauses, denials):
    denials[mine] = 3

    write_atomically(mine, "new")

    assert contents(mine.parent) == {"mine.yaml": "new"} and len(pauses) == 3


@pytest.mark.parametrize("writer", ["write", "write together"])
def test_a_file_that_stays_open_is_given_up_after_two_seconds(mine, pauses, denials, writer):
    denials[mine] = math.inf

    with pytest.raises(volition.FileError, match=r"mine\.yaml: cannot be written: .* may have it open"):
        WRITERS[writer](mine)

    assert contents(mine.parent) == {"mine.yaml": "mine"} and sum(pauses) == pytest.approx(2)


def test_what_cannot_be_put_back_is_kept_as_a_backup(mine, denials, monkeypatch, caplog):
    def open_the_first_file(seconds):
        denials[mine] = math.inf

    second = mine.with_name("second")
    denials[second] = math.inf
    monkeypatch.setattr(file_access, "sleep", open_the_first_file)

    with pytest.raises(volition.FileError, match="second: cannot be written"):
        write_together([(mine, "new"), (second, "new")])

    assert contents(mine.parent) == {"mine.yaml": "new", "mine.yaml.bak": "mine"}
    assert "mine.yaml.bak" in caplog.text


@on_windows
@pytest.mark.parametrize("hold", [open, open_unshared])
def test_saving_waits_for_a_file_that_is_really_open(tmp_path, monkeypatch, hold):
    path, guard = tmp_path / "guard.yaml", volition.load("guard")
    volition.save(guard, path)

    with hold(path) as held:
        monkeypatch.setattr(file_access, "sleep", lambda seconds: held.close())
        volition.save(guard.replace(top=2), path, like=path)
        assert held.closed

    assert volition.load(path).top == 2 and list(tmp_path.iterdir()) == [path]


@on_windows
@pytest.mark.parametrize("hold", [open, open_unshared])
def test_an_export_waits_for_a_file_that_is_really_open(tmp_path, monkeypatch, hold):
    path, guard = tmp_path / "guard.brain", volition.load("guard")
    volition.export_c({"guard": guard}, tmp_path)
    before = path.read_bytes()

    with hold(path) as held:
        monkeypatch.setattr(file_access, "sleep", lambda seconds: held.close())
        volition.export_c({"guard": guard.replace(top=2)}, tmp_path)

    assert path.read_bytes() != before


@on_windows
@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_that_really_stays_open_is_named_and_left_alone(mine, pauses, writer):
    with (
        open_unshared(mine),
        pytest.raises(volition.FileError, match=r"mine\.yaml: cannot be \w+: .* may have it open"),
    ):
        WRITERS[writer](mine)

    assert contents(mine.parent) == {"mine.yaml": "mine"} and sum(pauses) == pytest.approx(2)


@on_windows
def test_a_set_of_files_is_put_back_when_one_really_stays_open(mine, pauses):
    second = mine.with_name("second")
    second.write_text("also mine")

    with second.open(), pytest.raises(volition.FileError, match=r"second: .* may have it open"):
        write_together([(mine, "new"), (second, "new")])

    assert contents(mine.parent) == {"mine.yaml": "mine", "second": "also mine"}
