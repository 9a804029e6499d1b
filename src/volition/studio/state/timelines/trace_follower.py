"""Follow a game's trace file, which may not exist yet, and may be begun anew by a restarted game."""

from __future__ import annotations

import io
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from volition.errors import FileError
from volition.files.syntax.disk import read_error
from volition.files.syntax.encoding import stream_encoding
from volition.files.trace_files import read_lines
from volition.studio.state.background_tasks import Pacer
from volition.studio.state.timelines.renamed_records import NewNames
from volition.studio.state.timelines.trace_index import DecisionLog


class TraceFollower:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            raise FileError.at(path, "this is not a file. Name the trace that your game records.")
        self.path = path
        self.error = ""
        self.log = DecisionLog(io.BytesIO, path.name)
        self.loading = False
        """Whether it is still reading what the file held when it was opened."""
        self._converted: IO[bytes] | None = None
        """A copy in UTF-8, if the file has another encoding."""
        self._stamp: tuple[int, int, int] | None = None

    def rename(self, names: NewNames) -> None:
        self.log.rename(names)

    async def poll(self, pacer: Pacer) -> None:
        try:
            found = self.path.stat()
            stamp = (found.st_ino, found.st_size, found.st_mtime_ns)
            if stamp == self._stamp:
                return
            is_same_file = self._stamp is not None and self._stamp[0] == stamp[0]
            self._stamp, self.error = stamp, ""
            if not (is_same_file and self._continues()):
                self.loading = True
                self._begin_log()
            await self.log.catch_up(pacer)
        except FileError as error:
            self.error = str(error)
        except FileNotFoundError:
            if self._stamp is None and not self.error:
                return
            self.close()
        except OSError as error:
            self._stamp = None  # So that it is tried again.
            if self.error == (message := str(read_error(self.path, error))):
                return
            self.error = message
        except ValueError:  # The copy was closed meanwhile, for another trace.
            assert self._converted is None
        finally:
            self.loading = False
        pacer.request_redraw()

    def close(self) -> None:
        """Drop the log. The next `poll` reads the file afresh."""
        if self._converted is not None:
            self._converted.close()
        self._converted, self._stamp, self.error = None, None, ""
        self.log = DecisionLog(io.BytesIO, self.path.name, self.log.new_names)

    def _continues(self) -> bool:
        with self.path.open("rb") as file:
            return self._converted is None and self.log.is_start_of(file)

    def _begin_log(self) -> None:
        stamp = self._stamp
        self.close()
        self._stamp, names = stamp, self.log.new_names
        with self.path.open("rb") as file:
            is_utf_8 = stream_encoding(file) == "utf_8"
        if is_utf_8:
            self.log = DecisionLog(lambda: self.path.open("rb"), self.path.name, names)
            return
        self._converted = copy = tempfile.TemporaryFile()  # noqa: SIM115
        copy.writelines(line.encode() for line in read_lines(self.path))
        copy.seek(0)
        self.log = DecisionLog(lambda: nullcontext(copy), self.path.name, names)
