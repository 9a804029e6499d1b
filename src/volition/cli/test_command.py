"""`volition test`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from volition.cli import common
from volition.cli.common import option
from volition.cli.junit import FileResults, write_junit
from volition.errors import VolitionError
from volition.printable import printable


def test(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Brains or scenarios with examples.")],
    as_json: common.AsJson = False,
    junit: Annotated[Path | None, option("OUT.xml", "Also write the results as JUnit XML.")] = None,
    curves: common.CurveModules = None,
) -> None:
    """Run the examples in each file as tests of behaviour."""
    files = common.expand_folders(files)
    for file in files:
        common.check_output(junit, file)
    tested = [_test_file(file, curves) for file in files]
    passed = sum(result.passed for each in tested for result in each.results)
    failed = sum(each.failed for each in tested)
    errors = [each.error for each in tested if each.error]
    if as_json:
        by_file = [_file_json(each) for each in tested]
        common.print_json({"passed": passed, "failed": failed, "errors": len(errors), "files": by_file})
    else:
        common.show(*_result_lines(tested), _summary(passed, failed, len(errors)))
    if errors:
        common.show(*errors, error=True)
    if junit is not None:
        write_junit(junit, tested)
    raise typer.Exit(2 if errors else 1 if failed else 0)


def _test_file(file: str, curves: list[str] | None) -> FileResults:
    """Return a file's results or its error, so that one bad file does not hide the others' results."""
    from volition.check.example_results import run_examples

    try:
        return FileResults(file, run_examples(common.load(file, curves), file=file))
    except VolitionError as error:
        return FileResults(file, [], str(error))


def _file_json(tested: FileResults) -> dict[str, Any]:
    examples = [each.to_dict() for each in tested.results]
    return {"file": tested.file, "error": tested.error, "examples": examples}


def _result_lines(tested: Sequence[FileResults]) -> Iterator[object]:
    for each in tested:
        if each.results:
            yield from (printable(each.file), *each.results, "")


def _summary(passed: int, failed: int, errors: int) -> str:
    untested = f", and {errors:,} {'file' if errors == 1 else 'files'} not tested" if errors else ""
    return f"{passed:,} passed, {failed:,} failed{untested}."
