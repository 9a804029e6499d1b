"""Turn bytes into text, and back. No other module decides on an encoding."""

from __future__ import annotations

import codecs
import difflib
import io
import json
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

from volition.errors import FileError

_LINE_END = re.compile(r"\r\n|\r|\n")


class Decoded(NamedTuple):
    text: str
    """Without a byte order mark, and with `\\n` line endings."""
    encoding: str

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf")


def decode(data: bytes) -> Decoded:
    """Read any bytes: as the form of Unicode that they start in if they are valid, and else as Western."""
    # Latin-1 takes the five bytes that Windows-1252 lacks, so there is always a match.
    candidates = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    # With no sample to score, validity alone decides. Scoring misreads short files, even valid UTF-8.
    match = from_bytes(data, cp_isolation=candidates, steps=1, chunk_size=0, preemptive_behaviour=False)[0]
    text = str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, match.encoding)


def decode_text(path: object, data: bytes) -> str:
    """Return the text of a file whose format demands Unicode. Raises `FileError` for any other encoding."""
    decoded = decode(data)
    if not decoded.is_unicode:
        valid_start = data.decode(errors="replace").partition("\ufffd")[0]
        message = "this is not UTF-8 text, or other Unicode. Save the file as UTF-8."
        raise FileError.at(path, message, valid_start.count("\n") + 1)
    return decoded.text


def stream_encoding(file: io.BufferedReader) -> str:
    """Return the encoding that the first four bytes of an open file show, without consuming them."""
    return decode(file.peek(4)[:4]).encoding


def encode_like(text: str, original: bytes) -> bytes:
    """Return `text` with the encoding, byte order mark and line endings of `original`."""
    encoding = decode(original).encoding
    if encoding in ("utf_16", "utf_32"):
        encoding += "_le" if original.startswith(codecs.BOM_UTF16_LE) else "_be"
    whole = original.decode(encoding)
    body = whole.lstrip("\ufeff")
    old, new = _LINE_END.split(body), text.split("\n")
    endings = _LINE_END.findall(body)
    commonest = max(sorted(set(endings)), key=endings.count, default="\n")
    new_endings = [commonest] * len(new)
    if len(set(endings)) > 1:
        for _, i, i_end, j, j_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
            for ending, line in zip(endings[i:i_end], range(j, j_end), strict=False):
                new_endings[line] = ending
    new_endings[-1] = ""
    lines = (line + ending for line, ending in zip(new, new_endings, strict=True))
    return (whole[: len(whole) - len(body)] + "".join(lines)).encode(encoding)
