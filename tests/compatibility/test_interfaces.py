"""A program written against a release keeps working: all that the release offered is still offered."""

import json

import pytest
from compatibility import outputs, python_api
from support import program


def lost_lines(stored, lines):
    """Return the lines of a stored description that today's lacks."""
    released = stored.read_text(encoding="utf-8").splitlines()
    assert released
    return sorted(set(released) - set(lines))


def test_every_public_name_remains_and_accepts_the_same_calls(release):
    released, today = json.loads((release / "python-api.json").read_text()), python_api.describe()

    assert [name for name in released if name not in today] == []
    assert {
        name: f"{signature} became {today[name]}"
        for name, signature in released.items()
        if signature and not (today[name] and python_api.accepts_old_calls(signature, today[name]))
    } == {}


def test_every_command_argument_and_flag_remains(release):
    lines = outputs.command_line()
    # A command that requires nothing still takes the argument that it once required.
    lines += [line.replace("nothing", "ARGUMENT") for line in lines if line.endswith("requires: nothing")]

    assert lost_lines(release / "command-line.txt", lines) == []


def test_every_json_key_and_csv_column_remains(release):
    lost = lost_lines(release / "json-keys.txt", outputs.json_keys())

    # This key is an action's name. Joe's only chats were declined invitations, which are no longer made.
    assert [line for line in lost if not line.endswith(".agents.joe.actions.chat")] == []


def test_every_public_csharp_type_and_member_remains(release):
    members = outputs.csharp_members(program("mcs"), program("mono"))

    assert lost_lines(release / "csharp-members.txt", members) == []


@pytest.mark.parametrize(
    ("old", "new", "compatible"),
    [
        ("(a, b=1)", "(a, b=1.0, c=2, *, d=3)", True),
        ("(a, *, b=1)", "(a=0, b=1)", True),
        ("(*parts)", "(*others, b=1)", True),
        ("(a, b=1)", "(a)", False),
        ("(a, b=1)", "(a, c=1)", False),
        ("(a, b=1)", "(a, b=2)", False),
        ("(a, b=1)", "(a, b)", False),
        ("(a, b=1)", "(a, c=0, b=1)", False),
        ("(a, b=1)", "(a, *, b=1)", False),
        ("(a)", "(a, /)", False),
        ("(a)", "(a, *, b)", False),
        ("(*parts)", "(a=0, *parts)", False),
        ("(**fields)", "()", False),
    ],
)
def test_only_additions_count_as_compatible_with_a_signature(old, new, compatible):
    assert python_api.accepts_old_calls(old, new) == compatible
