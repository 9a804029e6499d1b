"""A scan function while it is being written, and how it holds the inputs.

No name from the brain enters the source. Input number 3 is `v3` in game units, `x3` from 0 to 1,
and `i3` as a cell of the ceiling tables. Any other object is passed in as a constant, `k7`.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any, Literal

from volition.decide.generated.emit import NAMESPACE, Writer, literal
from volition.decide.generated.runtime import RUNTIME
from volition.decide.input_reader import InputReader, SourceReader
from volition.formulas.graph import Graph
from volition.formulas.ops import normalise
from volition.model.actions import Action, Require
from volition.model.consideration_tree import walk
from volition.model.considerations import Consider, Function

Mode = Literal["best", "shortlist", "one"]
"""`best` gives the winner, `shortlist` offers candidates to a `Shortlist`, and `one` scores one candidate."""


class Code(Writer):
    def __init__(self, senses: InputReader, mode: Mode, timed: bool) -> None:
        super().__init__()
        self.brain, self.senses, self.mode, self.timed = senses.brain, senses, mode, timed
        self.namespace: dict[str, Any] = {**NAMESPACE, **RUNTIME}
        self.params = {name: f"params[{i}]" for i, name in enumerate(self.brain.params)}
        self.cells: dict[str, str] = {}
        """From an `x` to its `i`, for the inputs that have one."""
        self._floats: dict[float, float] = {}
        self._slots: dict[str | Function, int] = {}

    def slot(self, source: str | Function) -> int:
        return self._slots.setdefault(source, len(self._slots))

    def constant(self, value: object) -> str:
        name = f"k{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def shared(self, number: float) -> float:
        return self._floats.setdefault(number, number)

    def is_costly(self, sources: Iterable[str | Function]) -> bool:
        return any(isinstance(each, Function) or each in self.senses.costly for each in sources)

    def requires(self, action: Action) -> Sequence[Require]:
        return () if self.mode == "one" else action.requires  # They take no part in a score.

    def check_time(self) -> None:
        if self.timed:
            self.line("if time.perf_counter() >= deadline: return None")

    def veto(self, requires: Iterable[Require], inputs: Container[str], leave: str) -> None:
        """Leave when a precondition on one of these inputs fails."""
        for each in requires:
            if each.input in inputs:
                value, limits = f"v{self.slot(each.input)}", (("<=", each.above), (">=", each.below))
                tests = [f"{value} {sign} {literal(limit)}" for sign, limit in limits if limit is not None]
                self.line(f"if {' or '.join(tests) or f'{value} == 0'}: {leave}")

    def unpack(
        self,
        columns: SourceReader,
        actions: Sequence[Action],
        values: str,
        ranges: str,
        leave: str | None = None,
    ) -> None:
        """Give variables to the inputs that these actions use.

        With `leave`, there is one action, and it is left when an input is missing or vetoes it.
        """
        raw = {each.input for action in actions for each in self.requires(action)}
        placed: set[str] = set()
        for part in (part for action in actions for root in action.consider for _, part in walk(root)):
            if isinstance(part, Consider) and part.input is not None:
                (placed if part.range is None else raw).add(part.input)
        held = {
            n: f"{'v' if n in raw else 'x'}{self.slot(n)}" for n in columns.names if n in raw or n in placed
        }
        if not held:
            return
        self.line(f"{', '.join(held.get(name, '_') for name in columns.names)}, = {values}")
        if leave is not None:
            self.line(f"if {' or '.join(f'{each} != {each}' for each in held.values())}: {leave}")
            self.veto(self.requires(actions[0]), held, leave)

        inputs = self.brain.inputs
        declared = {name: (inputs[name].low, inputs[name].high) for name in held if name in placed}
        if not declared:
            return
        with self.block(f"if {ranges}:"):
            by_column = self.constant({columns.index[name]: ends for name, ends in declared.items()})
            xs = ", ".join(f"x{self.slot(name)}" for name in declared)
            self.line(f"{xs}, = places({values}, {ranges}, {by_column})")
        with self.block("else:"):
            graph = Graph()
            for name, ends in declared.items():
                x, scaled = f"x{self.slot(name)}", normalise(graph, graph.leaf(held[name]), *ends).args[0]
                self.assign(x, self.expression(scaled))
                self.line(f"if {x} > 1.0: {x} = 1.0", f"elif not {x} >= 0.0: {x} = 0.0")
