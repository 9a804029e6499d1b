"""Keep a draft and its files in step: save, load what changed on disk, and hold a conflict until settled."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from volition.errors import VolitionError
from volition.files.syntax.atomic_write import ChangedOnDiskError
from volition.studio.state.background_tasks import error_message
from volition.studio.state.draft import Draft, Version
from volition.studio.state.store import Store


class DiskSync:
    """`tell` shows a passing notice. An empty one only has the page drawn again."""

    def __init__(self, store: Store, draft: Draft, tell: Callable[[str], None]) -> None:
        self._store, self._draft, self._tell = store, draft, tell
        self.conflict = ""
        """How the file on disk differs, while that is unsettled."""
        self.error = ""
        """Why the last save failed."""
        self._saving: asyncio.Task[None] | None = None
        self._next_save: bool | None = None
        """Whether the save that waits for the present one may overwrite. None if there is none."""

    @property
    def is_saving(self) -> bool:
        return self._saving is not None

    def save(self, *, overwrite: bool = False) -> None:
        """Save the current version. Raises `FileError` if that fails, or the file has changed on disk."""
        version = self._draft.current
        self._store.save(version.definition, overwrite=overwrite)
        self._note_saved(version)

    def save_in_background(self, *, overwrite: bool = False) -> None:
        """Save on a thread, so that editing can go on. A failure is left in `error` or `conflict`."""
        self._next_save = overwrite
        if self._saving is None:
            self._saving = asyncio.create_task(self._save_until_done())

    async def finish_saving(self) -> None:
        if self._saving is not None:
            await self._saving

    def load(self) -> None:
        """Load the file again. Undo brings back what was here."""
        if not self.is_saving:
            self._draft.take_saved(self._store.load())
            self.conflict = self.error = ""
            self._tell(f"Loaded {self._store.path.name} again, as it changed on disk.")

    def watch(self) -> None:
        """Load a file that changed on disk. If edits are unsaved or undone, note a conflict instead."""
        if self.is_saving:
            return
        conflict, name = "", self._store.path.name
        try:
            name = self._store.changed_name
            if self._store.changed_on_disk:
                if self._draft.unsaved:
                    conflict = f"{name} has changed on disk, and you have unsaved edits."
                elif self._draft.redo_stack:
                    conflict = f"{name} has changed on disk, and you have edits to redo."
                else:
                    self.load()
        except VolitionError as error:
            conflict = f"{name} has changed on disk, and cannot be loaded: {error}"
        if conflict != self.conflict:
            self.conflict = conflict
            self._tell("")

    async def _save_until_done(self) -> None:
        notice = ""
        while self._next_save is not None:
            version, overwrite, self._next_save = self._draft.current, self._next_save, None
            try:
                backups = await asyncio.to_thread(self._store.save, version.definition, overwrite=overwrite)
                self._note_saved(version)
                notice = " ".join(f"The version on disk is kept as {each.name}." for each in backups)
            except ChangedOnDiskError:
                notice = "Not saved. Choose which version to keep."
            except Exception as error:
                self.error = f"Not saved: {error_message(error)}"
        self._saving = None
        self._tell(notice)
        self.watch()

    def _note_saved(self, version: Version) -> None:
        self._draft.saved = version
        self.conflict = self.error = ""
