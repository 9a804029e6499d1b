"""Read a CSV file as rows of cells, in any dialect. What the columns mean belongs in `headings`."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable
from typing import NamedTuple

from volition import limits
from volition.errors import FileError
from volition.files.syntax.disk import PathLike, read_bytes
from volition.files.syntax.encoding import Decoded, decode

_SEPARATORS = ",;\t|"
_BINARY_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
_SAVE_AS_CSV = "this is not a CSV file. In your spreadsheet program, save or export the sheet as CSV."


class CsvRow(NamedTuple):
    line: int
    cells: list[str]


class CsvTable(NamedTuple):
    separator: str
    above: list[CsvRow]
    header: CsvRow
    rows: list[CsvRow]


def read_csv_text(path: PathLike) -> Decoded:
    """Return a CSV file's text and encoding. Raises `FileError` if it cannot be read, or is not text."""
    data = read_bytes(path)
    if data.startswith(_BINARY_SIGNATURES):
        raise FileError.at(path, _SAVE_AS_CSV)
    decoded = decode(data)
    text = decoded.text.removesuffix("\x1a")
    control = re.search(r"[\0-\x08\x0e-\x1f]", text)
    if control and not re.search(r"\w[,;\t]", text[: control.start()]):  # After a cell, it may be in a note.
        raise FileError.at(path, _SAVE_AS_CSV)
    return decoded._replace(text=text)


def parse_csv(path: PathLike, text: str, header_score: Callable[[list[str]], int]) -> CsvTable:
    """Return a file's non-empty rows. The header is the first with the best score, under any separator.

    Raises `FileError` if the file is empty or has an unclosed quote.
    """
    text = re.sub(r"(?m)^```\w*$", "", text)  # The fences that Markdown puts around a pasted table.
    separators = _SEPARATORS
    if declared := re.match(r'(?i)\s*"?sep=([^\w"\n])"?[,;\t ]*(?=\n|\Z)', text):
        separators = declared[1]
        text = "\n" * declared.group().count("\n") + text[declared.end() :]  # Line numbers stay.
    candidates = []
    for separator in separators:
        for i, row in enumerate(_parse_rows(path, text, separator, strict=False)):
            score = header_score(row.cells)
            width = len(row.cells) if i == 0 and score == 0 else 0  # Failing all else, the widest first row.
            candidates.append(((score, width), separator, i))
    if not candidates or not text.strip(_SEPARATORS + ' "\n'):
        raise FileError.at(path, "the file is empty. It needs a header, and a row for each example.", 1)
    _, separator, at = max(candidates, key=lambda candidate: candidate[0])
    rows = _parse_rows(path, text, separator, strict=True)
    return CsvTable(separator, rows[:at], rows[at], rows[at + 1 :])


def _parse_rows(path: PathLike, text: str, separator: str, *, strict: bool) -> list[CsvRow]:
    # Spaces after a closing quote are harmless, but a strict reader stops at them.
    text = re.sub(rf'" +(?=[{re.escape(separator)}\n]|\Z)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    rows = []
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append(CsvRow(line, [cell.replace("\u200b", "").strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        if strict or not rows:
            message = (
                "a cell's quotes do not close where it ends. Close them, and double any quote inside it."
            )
            if "field limit" in str(error):
                limit = f"the limit of {limits.CSV_CELL_CHARACTERS:,} characters"
                message = f"a cell is over {limit}. Look for a quote that is never closed."
            raise FileError.at(path, message, line) from error
    return rows
