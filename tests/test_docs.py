"""Run every example in the README and the docs, a page at a time, in an empty folder.

A block that starts with `# NAME.ext` is written to that file. A `python` block is run, and a `text`
block straight after it is what it must print. In a `console` block, each `$ volition ...` is run, and
the lines after it must appear in its output, in order; `...` stands for lines left out.
"""

import re
import shlex
from pathlib import Path

import pytest
from support import ROOT

from volition.files.read import keys
from volition.files.read.read_brain import curves_by_name

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def assert_shows(expected, output):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + r" *\n"
        for line in expected.splitlines()
    )
    assert re.fullmatch(pattern, output), f"the docs show:\n{expected}\nbut it prints:\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    text, names, printed = read(page), {"__name__": __name__}, None
    for kind, body in re.findall(r"^```(\w*)\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE):
        if file := re.match(r"# ([\w-]+\.\w+)\n", body):
            Path(file[1]).write_text(body, encoding="utf-8")
        if kind == "python":
            exec(compile(body, page.name, "exec"), names)
        elif kind == "text" and printed is not None:
            assert_shows(body, printed)
        elif kind == "console":
            for line, shown in re.findall(r"^\$ volition (.*)\n((?:[^$].*\n|\n)*)", body, flags=re.MULTILINE):
                status, out, err = command(*shlex.split(line))
                assert_shows(shown or "...", err + out)
                assert status == 0 or shown, err
        printed = capsys.readouterr().out if kind == "python" else None

    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), flags=re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_commands_work_as_typed_in_powershell_and_cmd_too():
    blocks = [block for page in PAGES for block in re.findall(r"^```(?:sh|bat)\n([^`]*)", read(page), re.M)]
    lines = [line for block in blocks for line in block.splitlines() if ".venv/bin" not in line]

    assert lines and [line for line in lines if re.search(r"&&|#|'|^source ", line)] == []


def test_every_key_of_the_format_is_documented():
    pages = (
        read("docs/files.md") + read("docs/scenarios.md") + read("docs/tuning.md") + read("docs/testing.md")
    )

    assert [key for section in keys.SECTIONS.values() for key in section if f"`{key}`" not in pages] == []


@pytest.mark.parametrize(("name", "curve"), curves_by_name().items())
def test_every_curve_is_documented_with_its_picture_and_its_defaults(name, curve):
    section = read("docs/curves.md").split(f"### {name}\n")[1].split("\n#")[0]

    assert f"pictures/{name}.svg" in section
    for key, declared in keys.own_keys(curve).items():
        assert f"`{key}`" + ("" if declared.default is None else f" ({declared.default:g}") in section
