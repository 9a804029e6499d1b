"""`read_examples`: a sheet in which each row is a context, and what should be chosen in it."""

from __future__ import annotations

import os
import re
from typing import Any

from volition.errors import Fault, FileError
from volition.faults import MOST_FAULTS, unknown
from volition.files.csv.cell_numbers import NumberFormat
from volition.files.csv.csv_reader import Row, read_sheet
from volition.files.csv.headings import Column, ColumnNames, Headings
from volition.files.syntax.scalars import described
from volition.mind.brain_and_mind import Brain
from volition.model.goals import Example


def read_examples(path: str | os.PathLike[str], brain: Brain) -> list[Example]:
    """Read a CSV file whose columns are the brain's inputs and params, and `choose` or `avoid`.

    A `FileError` lists all the file's faults.
    """
    return _ExampleReader(os.fspath(path), brain).read()


class _ExampleReader:
    def __init__(self, file: str, brain: Brain) -> None:
        self._file, self._brain, self._headings = file, brain, Headings(brain)
        self._faults: list[Fault] = []
        self._action_named = ColumnNames({name: name for name in brain.actions})
        self._sheet = read_sheet(file, self._headings.fit)
        self._columns = self._headings.columns(self._sheet.header.cells)
        cells = (cell for row in self._sheet.rows for _, cell, _ in self._cells(row, "value"))
        self._numbers = NumberFormat(cells, self._sheet.separator)

    def read(self) -> list[Example]:
        sheet = self._sheet
        self._check_header()
        for row in sheet.above:
            if sum(map(bool, row.cells)) > 1 and any(self._action_named(c) for _, c, _ in self._choices(row)):
                self._fault(row, "this looks like an example, but is above the header. Move it below.")
        examples = [self._example(row) for row in sheet.rows if row.cells != sheet.header.cells]
        if not examples:
            self._fault(sheet.header, "there are no examples. Add a row for each below this header.")
        if self._faults:
            raise FileError(sorted(self._faults, key=lambda fault: fault.line or 0))
        return [each for each in examples if each]

    def _fault(self, row: Row, message: str, heading: str = "") -> None:
        self._faults.append(Fault((heading,) if heading else (), message, self._file, row.line))
        if len(self._faults) >= MOST_FAULTS:
            raise FileError(
                [*self._faults, Fault((), "there may be more faults. Mend these first.", self._file)]
            )

    def _check_header(self) -> None:
        header = self._sheet.header
        if not any(self._columns):
            names = ", ".join([*list(self._brain.inputs)[:3], "choose"])
            raise FileError.at(
                self._file, f"no row names the columns. Start with one like: {names}", header.line
            )
        for i, (heading, column) in enumerate(zip(header.cells, self._columns, strict=True)):
            if column is None and heading:
                self._fault(header, self._headings.unknown(heading), heading)
            elif column and column.role != "note" and (first := self._columns.index(column)) < i:
                self._fault(header, f"column {first + 1} already holds this. Remove one.", heading)
        if not any(each and each.role in ("choose", "avoid") for each in self._columns):
            self._fault(header, "no column says what should happen. Head one 'choose' or 'avoid'.")

    def _cells(self, row: Row, role: str) -> list[tuple[str, str, Column]]:
        """The heading, the cell and the column, for each column of this role."""
        cells = row.cells + [""] * len(self._columns)
        listed = zip(self._sheet.header.cells, cells, self._columns, strict=False)
        return [(heading, cell, column) for heading, cell, column in listed if column and column.role == role]

    def _choices(self, row: Row) -> list[tuple[str, str, Column]]:
        return [*self._cells(row, "choose"), *self._cells(row, "avoid")]

    def _example(self, row: Row) -> Example | None:
        if not self._fits(row):
            return None
        when, choices = self._when(row), self._choices(row)
        filled = [each for each in choices if each[1]]
        if len(filled) != 1:
            if filled:
                self._fault(row, "this row has both 'choose' and 'avoid'. Give each a row of its own.")
            elif choices:
                self._fault(row, "this row names no action. Fill that in, or remove the row.", choices[0][0])
            return None
        heading, cell, column = filled[0]
        if (action := self._action_named(cell)) is None:
            self._fault(row, unknown("action", cell, self._brain.actions), heading)
            return None
        target = self._target(row, action, when)
        return Example(when, **{column.role: action}, target=target, place=f"{self._file}:{row.line}")

    def _fits(self, row: Row) -> bool:
        """Whether every filled cell has a heading."""
        headings = self._sheet.header.cells
        stray = next((i for i, cell in enumerate(row.cells) if cell and not any(headings[i : i + 1])), None)
        if stray is not None:
            hint = "Head the column, with 'note' if it is no input."
            if stray >= len(headings) and self._sheet.separator == ",":
                hint = "Put quotes round any cell that holds a comma, or head the column."
            self._fault(row, f"{described(row.cells[stray])} in column {stray + 1} has no heading. {hint}")
        return stray is None

    def _when(self, row: Row) -> dict[str, Any]:
        when: dict[str, Any] = {}
        lists: dict[str, dict[int, dict[str, float | None]]] = {}
        for heading, cell, column in self._cells(row, "value"):
            try:
                value = self._numbers.value(cell)
            except ValueError as error:
                self._fault(row, str(error), heading)
                value = 0.0
            among = self._brain.inputs[column.name].lists if column.name in self._brain.inputs else ()
            if not among:
                when[column.name] = value
            for name in among:
                lists.setdefault(name, {}).setdefault(column.number, {})[column.name] = value
        for name, targets in lists.items():
            present = [n for n in sorted(targets) if any(each is not None for each in targets[n].values())]
            when[name] = [{"id": str(n), **targets[n]} for n in present]
        return when

    def _target(self, row: Row, action: str, when: dict[str, Any]) -> str | None:
        heading, cell, _ = next(iter(self._cells(row, "target")), ("", "", None))
        if not cell:
            return None
        among = self._brain.actions[action].targets
        if among is None:
            self._fault(row, f"{action!r} has no targets. Leave this cell empty.", heading)
        elif not among.startswith("$"):
            ids = [each["id"] for each in when.get(among, ())]
            cell = re.sub(r"^#\s*|[.,]0*$", "", cell)
            if cell not in ids:
                has = f"Choose from: {', '.join(ids)}." if ids else "It has none: fill in their inputs."
                self._fault(row, f"this row has no target {cell!r} in {among!r}. {has}", heading)
        return cell
