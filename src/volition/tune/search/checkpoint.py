"""A search on disk, to go on from.

It holds the fitnesses of every batch so far. The search rests on those alone, so running it again over them
reaches the same state in a moment. Where it would ask for another batch, as a later release might, the
search starts afresh from the best values, which are also held.
"""

from __future__ import annotations

import hashlib
import json
import logging
import os
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, ValidationError

from volition import limits
from volition.errors import FileError
from volition.faults import version_fault
from volition.files.syntax.atomic_write import delete_file, write_atomically
from volition.files.syntax.disk import PathLike, read_text
from volition.files.syntax.parse_json import load_json
from volition.tune.knobs import Knob
from volition.tune.objective import Fitness

CHECKPOINT_VERSION = 1


class Checkpoint(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    volition: int = CHECKPOINT_VERSION
    tuning_checkpoint: bool = True
    seed: int
    effort: float
    before: dict[str, float]
    """Each knob's value, by its path."""
    best: dict[str, float]
    batches: list[tuple[str, list[tuple[float, float, bool]]]] = []
    """Each batch's digest, and its fitnesses."""
    output_digest: str | None = None
    """Of the file to which a stopped command wrote its best so far, which a resumed one may replace."""

    def best_of(self, knobs: Sequence[Knob]) -> list[float]:
        return [min(max(self.best.get(knob.where, knob.value), knob.low), knob.high) for knob in knobs]

    def fitnesses(self, index: int, digest: str) -> list[Fitness] | None:
        """Return a stored batch's fitnesses, or None if it has another digest."""
        held, fitnesses = self.batches[index]
        return [Fitness(*each) for each in fitnesses] if held == digest else None

    def write(self, path: PathLike) -> None:
        write_atomically(path, json.dumps(self.model_dump(exclude_none=True), separators=(",", ":")) + "\n")


def discard_checkpoint(path: PathLike) -> None:
    """Delete a checkpoint that has served, if there is one. A failure is logged as a warning."""
    try:
        delete_file(path)
    except FileError as error:
        logging.getLogger("volition").warning("%s This checkpoint is no longer needed.", error)


def digest_of(*things: object) -> str:
    return hashlib.blake2b(repr(things).encode(errors="replace"), digest_size=8).hexdigest()


def read_checkpoint(path: PathLike, knobs: Sequence[Knob] = ()) -> Checkpoint:
    """Read a checkpoint. Raises `FileError` if it is none, is damaged or too new, or had none of `knobs`."""
    data = load_json(os.fspath(path), read_text(path, limits.GENERATED_FILE_BYTES))
    if not isinstance(data, dict) or "tuning_checkpoint" not in data:
        raise FileError.at(path, "this is not a tuning checkpoint, so it is left alone. Name another file.")
    if fault := version_fault("checkpoint", data.get("volition", 1), CHECKPOINT_VERSION):
        raise FileError.at(path, fault)
    try:
        found = Checkpoint.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise FileError.at(
            path, f"this checkpoint is damaged ({cause}). Remove it to start afresh."
        ) from error
    if knobs and not any(found.before.get(knob.where) == knob.value for knob in knobs):
        raise FileError.at(path, "this checkpoint is of another brain. Remove it to start afresh.")
    return found
