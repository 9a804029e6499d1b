"""What a brain inherits through `extends`, and how its own parts differ from that."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from volition.errors import DefinitionError, Fault, FileError
from volition.files.edit.plain_data import part_to_data
from volition.files.read.inheritance import TABLES, in_merged_order, inherited
from volition.files.read.linked_files import brain_data
from volition.files.read.read_brain import BrainReader, Curves
from volition.files.read.reader import Reader, get_any_case
from volition.files.syntax.document import Document
from volition.studio.state.data_paths import Data, get, put, table_path


class BaseParts(NamedTuple):
    file: str
    """The path under `extends`."""
    tables: Mapping[str, Mapping[str, Data]]
    """Each part as the base has it, by table and name."""

    @classmethod
    def of(cls, document: Document, curves: Curves) -> BaseParts | None:
        """Return what the document's brain inherits, or None if it extends nothing."""
        if (base := inherited(document)) is None:
            return None
        tables: dict[str, Data] = {
            table: {name: {} for name in get_any_case(base.data, table) or ()} for table in TABLES
        }
        with suppress(FileError):  # A base need not be a whole brain, so its faults are passed over.
            parts = BrainReader(Reader(base), (), base.data, curves)
            for table in TABLES:
                tables[table] |= {name: part_to_data(each) for name, each in getattr(parts, table).items()}
        return cls(str(get_any_case(brain_data(document), "extends")), tables)

    def changed_keys(self, data: Data, table: str, name: str) -> list[str] | None:
        """Return the keys in which a part differs from the base's, or None if it is not inherited."""
        theirs, own = self.tables.get(table, {}).get(name), get(data, (*table_path(data, table), name))
        if theirs is None or own is None:
            return None
        return [key for key in {**theirs, **own} if theirs.get(key) != own.get(key)]

    def removed(self, data: Data) -> list[tuple[str, str]]:
        """Return the table and the name of each of the base's parts that the brain leaves out."""
        parts = ((table, name) for table, names in self.tables.items() for name in names)
        return [(table, name) for table, name in parts if name not in get(data, table_path(data, table), ())]

    def restored(self, data: Data, table: str, name: str) -> Data:
        """Return `data` with a part as the base has it."""
        return dict(put(data, (*table_path(data, table), name), self.tables[table][name]))

    def inherited_first(self, data: Data, before: Data) -> Data:
        """Return `data` with its tables in the only order that a saved file can give them.

        Raises `DefinitionError` if that undoes a move, which is all that the edit of `before` was.
        """
        for table, names in self.tables.items():
            path = table_path(data, table)
            parts = get(data, path, {})
            order = in_merged_order(parts, names)
            if order != list(parts):
                if order == list(get(before, path, {})):
                    message = "those that this brain inherits keep their order, and its own follow them."
                    raise DefinitionError([Fault(path, message)])
                data = put(data, path, {name: parts[name] for name in order})
        return data
