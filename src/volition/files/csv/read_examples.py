"""`read_examples`: read a CSV file in which each row is a context, and what should be chosen in it."""

from __future__ import annotations

import os
import re
from typing import Any

from volition import limits
from volition.errors import Fault, FileError
from volition.faults import MOST_FAULTS, suggest, unknown
from volition.files.csv.cell_numbers import NumberFormat, is_missing
from volition.files.csv.csv_reader import CsvRow, parse_csv, read_csv_text
from volition.files.csv.headings import CellMatcher, CsvColumn, Headings
from volition.files.syntax.scalars import describe_value
from volition.mind.brain_and_mind import Brain
from volition.model.brain_definition import game_inputs
from volition.model.example import Example
from volition.model.inputs import BOOL, Input, derived_input_fault, is_derived

_ANY_NUMBER = Input()
_NOT_UNICODE = (
    "this file's encoding is not UTF-8, so it was read as Windows-1252. If it is in another, such as "
    "Windows-1251 or Shift-JIS, that is the cause. Save it as 'CSV UTF-8'."
)


def read_examples(path: str | os.PathLike[str], brain: Brain) -> list[Example]:
    """Read a CSV file whose columns are the brain's inputs and params, and `choose` or `avoid`.

    A `FileError` lists all the file's faults.
    """
    file = os.fspath(path)
    decoded = read_csv_text(file)
    try:
        return _ExampleReader(file, decoded.text, brain).read()
    except FileError as error:
        if decoded.is_unicode:
            raise
        raise FileError([*error.faults, Fault((), _NOT_UNICODE, file)]) from error


class _ExampleReader:
    def __init__(self, file: str, text: str, brain: Brain) -> None:
        self._file = file
        self._brain = brain
        self._headings = Headings(brain)
        self._faults: list[Fault] = []
        self._match_action = CellMatcher({name: name for name in brain.actions})
        self._match_value = {
            name: CellMatcher({each: each for each in declared.one_of})
            for name, declared in brain.inputs.items()
            if declared.one_of
        }
        self._table = parse_csv(file, text, self._headings.header_score)
        self._columns = self._headings.columns(self._table.header.cells)
        self._columns_by_role: dict[str, list[tuple[int, CsvColumn]]] = {}
        for i, column in enumerate(self._columns):
            if column:
                self._columns_by_role.setdefault(column.role, []).append((i, column))
        cells = (
            cell
            for row in self._table.rows
            for _, cell, column in self._cells(row, "value")
            if column.name not in self._match_value
        )
        self._numbers = NumberFormat(cells, self._table.separator)

    def read(self) -> list[Example]:
        table = self._table
        self._check_header()
        for row in table.above:
            names_action = any(self._match_action(cell) for _, cell, _ in self._choices(row))
            if names_action and sum(map(bool, row.cells)) > 1:
                self._fault(row, "this looks like an example, but is above the header. Move it below.")
        examples = [self._example(row) for row in table.rows if row.cells != table.header.cells]
        if not examples:
            self._fault(table.header, "there are no examples. Add a row for each below this header.")
        if self._faults:
            raise FileError(sorted(self._faults, key=lambda fault: fault.line or 0))
        return [each for each in examples if each]

    def _fault(self, row: CsvRow, message: str, heading: str = "") -> None:
        self._faults.append(Fault((heading,) if heading else (), message, self._file, row.line))
        if len(self._faults) >= MOST_FAULTS:
            raise FileError(
                [*self._faults, Fault((), "there may be more faults. Mend these first.", self._file)]
            )

    def _check_header(self) -> None:
        header = self._table.header
        if not any(self._columns):
            names = ", ".join([*list(game_inputs(self._brain))[:3], "choose"])
            raise FileError.at(
                self._file, f"no row names the columns. Start with one like: {names}", header.line
            )
        for i, (heading, column) in enumerate(zip(header.cells, self._columns, strict=True)):
            if column is None and heading:
                self._fault(header, self._headings.unknown_message(heading), heading)
            elif column and (declared := self._brain.inputs.get(column.name)) and is_derived(declared):
                self._fault(header, derived_input_fault(declared), heading)
            elif column and column.role != "note" and (first := self._columns.index(column)) < i:
                self._fault(header, f"column {first + 1} already holds this. Remove one.", heading)
        if not any(each and each.role in ("choose", "avoid") for each in self._columns):
            self._fault(header, "no column says what should happen. Head one 'choose' or 'avoid'.")

    def _cells(self, row: CsvRow, role: str) -> list[tuple[str, str, CsvColumn]]:
        """Return the heading, the cell and the column, for each column of this role."""
        return [
            (self._table.header.cells[i], row.cells[i] if i < len(row.cells) else "", column)
            for i, column in self._columns_by_role.get(role, ())
        ]

    def _choices(self, row: CsvRow) -> list[tuple[str, str, CsvColumn]]:
        return [*self._cells(row, "choose"), *self._cells(row, "avoid")]

    def _example(self, row: CsvRow) -> Example | None:
        if not self._check_row_has_headings(row):
            return None
        when = self._when(row)
        choices = self._choices(row)
        filled = [each for each in choices if each[1]]
        if len(filled) != 1:
            if filled:
                self._fault(row, "this row has both 'choose' and 'avoid'. Give each a row of its own.")
            elif choices:
                self._fault(row, "this row names no action. Fill that in, or remove the row.", choices[0][0])
            return None
        heading, cell, column = filled[0]
        if (action := self._match_action(cell)) is None:
            self._fault(row, unknown("action", cell, self._brain.actions), heading)
            return None
        target = self._target(row, action, when)
        choose, avoid = (action, None) if column.role == "choose" else (None, action)
        return Example(when, choose=choose, avoid=avoid, target=target, place=f"{self._file}:{row.line}")

    def _check_row_has_headings(self, row: CsvRow) -> bool:
        """Return whether every filled cell has a heading, and record a fault if not."""
        headings = self._table.header.cells
        stray = next((i for i, cell in enumerate(row.cells) if cell and not any(headings[i : i + 1])), None)
        if stray is not None:
            hint = "Head the column, with 'note' if it is no input."
            if stray >= len(headings) and self._table.separator == ",":
                hint = "Put quotes round any cell that holds a comma, or head the column."
            self._fault(
                row, f"{describe_value(row.cells[stray])} in column {stray + 1} has no heading. {hint}"
            )
        return stray is None

    def _when(self, row: CsvRow) -> dict[str, Any]:
        when: dict[str, Any] = {}
        lists: dict[str, dict[int, dict[str, float | str | None]]] = {}
        for heading, cell, column in self._cells(row, "value"):
            try:
                value = self._value(column.name, cell)
            except ValueError as error:
                self._fault(row, str(error), heading)
                value = 0.0
            list_names = self._brain.inputs[column.name].lists if column.name in self._brain.inputs else ()
            if not list_names:
                when[column.name] = value
            for name in list_names:
                lists.setdefault(name, {}).setdefault(column.number, {})[column.name] = value
        for name, targets in lists.items():
            present = [n for n in sorted(targets) if any(each is not None for each in targets[n].values())]
            when[name] = [{"id": str(n), **targets[n]} for n in present]
        for heading, cell, column in self._cells(row, "length"):
            try:
                when[column.name] = self._padded(when.get(column.name, []), cell)
            except ValueError as error:
                self._fault(row, str(error), heading)
        return when

    def _value(self, name: str, cell: str) -> float | str | None:
        """Return what a cell gives an input or a param. Raises ValueError if it cannot have that value."""
        declared = self._brain.inputs.get(name, _ANY_NUMBER)
        if declared.one_of is not None:
            if (found := self._match_value[name](cell)) is None and not is_missing(cell):
                raise ValueError(f"cannot be {describe_value(cell)}.{suggest(cell, declared.one_of)}")
            return found
        number = self._numbers.value(cell)
        if declared.type == BOOL and number not in (None, 0, 1):
            raise ValueError(f"must be true or false, or empty, not {describe_value(cell)}.")
        return number

    def _padded(self, targets: list[dict[str, Any]], cell: str) -> list[dict[str, Any]]:
        """Return as many targets as the cell says, adding ones without inputs. Raises ValueError if not."""
        if (length := self._numbers.value(cell)) is None:
            return targets
        least = max((int(each["id"]) for each in targets), default=0)
        if not (length.is_integer() and least <= length <= limits.CSV_TARGETS):
            allowed = f"a whole number from {least} to {limits.CSV_TARGETS:,}"
            raise ValueError(f"this is how many targets the list has, so it must be {allowed}, not {cell}.")
        described = {each["id"]: each for each in targets}
        return [described.get(str(n), {"id": str(n)}) for n in range(1, int(length) + 1)]

    def _target(self, row: CsvRow, action: str, when: dict[str, Any]) -> str | None:
        heading, cell, _ = next(iter(self._cells(row, "target")), ("", "", None))
        if not cell:
            return None
        list_name = self._brain.actions[action].targets
        if list_name is None:
            self._fault(row, f"{action!r} has no targets. Leave this cell empty.", heading)
        elif not list_name.startswith("$"):
            ids = [each["id"] for each in when.get(list_name, ())]
            cell = re.sub(r"^#\s*|[.,]0*$", "", cell)
            if cell not in ids:
                has = f"Choose from: {', '.join(ids)}." if ids else "It has none: fill in their inputs."
                self._fault(row, f"this row has no target {cell!r} in {list_name!r}. {has}", heading)
        return cell
