"""Write the results of `volition test` as JUnit XML, which CI servers show."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from volition.backups import back_up_unless_marked
from volition.printable import printable, printable_lines

if TYPE_CHECKING:
    from volition.check.example_results import ExampleResult

_MARK = rb'<testsuites name="volition"'


class FileResults(NamedTuple):
    file: str
    results: Sequence[ExampleResult]
    error: str | None = None
    """Why the file could not be tested."""

    @property
    def failed(self) -> int:
        return sum(not each.passed for each in self.results)


def write_junit(path: Path, tested: Sequence[FileResults]) -> None:
    """Write a suite for each file, and a test case for each example. Raises `FileError` if it cannot."""
    from volition.files.syntax.atomic_write import write_atomically

    root = Element("testsuites", {"name": "volition", **_counts(tested)})
    root.extend(_suite(each) for each in tested)
    indent(root)
    back_up_unless_marked(path, _MARK)
    write_atomically(path, tostring(root, encoding="utf-8", xml_declaration=True) + b"\n")


def _counts(tested: Sequence[FileResults]) -> dict[str, str]:
    errors = sum(each.error is not None for each in tested)
    return {
        "tests": str(errors + sum(len(each.results) for each in tested)),
        "failures": str(sum(each.failed for each in tested)),
        "errors": str(errors),
    }


def _suite(tested: FileResults) -> Element:
    file = printable(tested.file)
    suite = Element("testsuite", {"name": file, **_counts([tested])})
    if tested.error is not None:
        case = SubElement(suite, "testcase", classname=file, name=file, file=file)
        text = printable_lines(tested.error)
        SubElement(case, "error", message=text.partition("\n")[0]).text = text
    for result in tested.results:
        case = SubElement(suite, "testcase", classname=file, name=printable(result.name))
        if result.file is not None:
            case.attrib |= {"file": printable(result.file), "line": str(result.line)}
        if not result.passed:
            SubElement(case, "failure", message=printable(result.message)).text = str(result.trace)
    return suite
