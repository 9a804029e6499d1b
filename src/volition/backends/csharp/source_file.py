"""Collect the lines of a C# file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from volition.backends.csharp.literals import quoted, summary

PLACEHOLDER = "Volition.Exported"
"""The namespace that sources are written in, until the package gives them their own."""


class SourceFile:
    """An indented C# file. `using` goes inside the namespace, where no game's type can hide its names."""

    def __init__(self, *usings: str) -> None:
        self._lines: list[str] = []
        self._depth = 1
        self.line(*(f"using global::{each};" for each in usings))

    def line(self, *lines: str) -> None:
        self._lines += ["    " * self._depth + each for each in lines]

    def gap(self) -> None:
        """Add an empty line, unless one is there or a block has just opened."""
        if self._lines and self._lines[-1].strip() not in ("", "{"):
            self._lines.append("")

    @contextmanager
    def block(self, *header: str, end: str = "}") -> Iterator[None]:
        self.line(*header, "{")
        self._depth += 1
        yield
        self._depth -= 1
        self.line(end)

    @contextmanager
    def member(self, *header: str, end: str = "}") -> Iterator[None]:
        """Open a block with an empty line before it."""
        self.gap()
        with self.block(*header, end=end):
            yield

    def table(self, declaration: str, rows: Iterable[str], access: str = "internal ") -> None:
        with self.member(f"{access}static readonly {declaration} =", end="};"):
            self.line(*(f"{row}," for row in rows))

    def switch(self, on: str, cases: Mapping[str, str], default: str) -> None:
        with self.block(f"switch ({on})"):
            self.line(*(f"case {case}: {then}" for case, then in cases.items()), f"default: {default}")

    def enum(self, header: str, comment: str, members: Mapping[str, str], first: str | None = None) -> None:
        with self.member(summary(comment), header):
            if first:
                self.line(f"{first},")
            for given, member in members.items():
                self.line(summary(quoted(given)), f"{member},")

    def __str__(self) -> str:
        return "\n".join([f"namespace {PLACEHOLDER}", "{", *self._lines, "}", ""])
