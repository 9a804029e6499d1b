"""A CSV file as rows of cells, however a spreadsheet saved it. What the columns mean is for `examples`."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable
from typing import NamedTuple

from volition.errors import FileError
from volition.files.syntax.disk import PathLike, decode_text, detect_encoding, read_bytes

_SEPARATORS = ",;\t|"
_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
_SAVE_AS_CSV = "this is not a CSV file. In your spreadsheet program, save or export the sheet as CSV."


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    separator: str
    above: list[Row]
    header: Row
    rows: list[Row]


def read_sheet(path: PathLike, fit: Callable[[list[str]], int]) -> Sheet:
    """The header is the first row that `fit` rates highest, under any separator. Empty rows are left out."""
    text, separators = _text(path), _SEPARATORS
    if declared := re.match(r'(?i)\s*"?sep=([^\w"\n])"?[,;\t ]*(?=\n|\Z)', text):
        text, separators = "\n" * declared.group().count("\n") + text[declared.end() :], declared[1]
    best: tuple[tuple[int, int], str, int] | None = None
    for separator in separators:
        for i, row in enumerate(_rows(path, text, separator, strict=False)):
            rating = (fit(row.cells), len(row.cells) if i == 0 else 0)
            if best is None or rating[0] > best[0][0] or (rating[0] == 0 and rating > best[0]):
                best = rating, separator, i
    if best is None or not text.strip(_SEPARATORS + ' "\n'):
        raise FileError.at(path, "the file is empty. It needs a header, and a row for each example.", 1)
    _, separator, at = best
    rows = _rows(path, text, separator, strict=True)
    return Sheet(separator, rows[:at], rows[at], rows[at + 1 :])


def _text(path: PathLike) -> str:
    data = read_bytes(path)
    if data.startswith(_BINARY):
        raise FileError.at(path, _SAVE_AS_CSV)
    try:
        text = decode_text(path, data)
    except FileError:
        if detect_encoding(data[:4]) != "utf-8-sig":
            raise FileError.at(path, _SAVE_AS_CSV) from None
        text = decode_text(path, data.decode("cp1252", errors="replace").encode())
    text = text.removesuffix("\x1a")
    if control := re.search(r"[\0-\x08\x0e-\x1f]", text):
        if not re.search(r"\w[,;\t]", text[: control.start()]):
            raise FileError.at(path, _SAVE_AS_CSV)
        message = f"this holds the control character {control.group()!r}. Remove it, or save again as CSV."
        raise FileError.at(path, message, text.count("\n", 0, control.start()) + 1)
    return text


def _rows(path: PathLike, text: str, separator: str, *, strict: bool) -> list[Row]:
    # Spaces after a closing quote are harmless, but a strict reader stops at them.
    text = re.sub(rf'" +(?=[{re.escape(separator)}\n]|\Z)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append(Row(line, [cell.replace("\u200b", "").strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        if strict or not rows:
            message = (
                "a cell's quotes do not close where it ends. Close them, and double any quote inside it."
            )
            raise FileError.at(path, message, line) from error
    return rows
