"""Collect the lines of a C# file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from volition.backends.csharp.literals import quoted, summary

PLACEHOLDER = "Volition.Exported"
"""The namespace that sources are written in, until the package gives them their own."""


class SourceFile:
    """`using` goes inside the namespace, where no type of the game can hide what it names."""

    def __init__(self, *usings: str) -> None:
        self._lines: list[str] = []
        self._depth = 1
        self.line(*(f"using global::{each};" for each in usings))

    def line(self, *lines: str) -> None:
        self._lines += ["    " * self._depth + each for each in lines]

    def gap(self) -> None:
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
        """A block with an empty line before it."""
        self.gap()
        with self.block(*header, end=end):
            yield

    def table(self, declaration: str, rows: Iterable[str]) -> None:
        with self.member(f"{declaration} =", end="};"):
            self.line(*(f"{row}," for row in rows))

    def switch(self, on: str, cases: Mapping[str, str], default: str) -> None:
        with self.block(f"switch ({on})"):
            self.line(*(f"case {case}: {then}" for case, then in cases.items()), f"default: {default}")

    def enum(self, name: str, about: str, members: Mapping[str, str], first: str | None = None) -> None:
        with self.member(summary(about), f"public enum {name}"):
            self.line(*[f"{first},"] if first else [])
            for given, member in members.items():
                self.line(summary(quoted(given)), f"{member},")

    def __str__(self) -> str:
        return "\n".join([f"namespace {PLACEHOLDER}", "{", *self._lines, "}", ""])
