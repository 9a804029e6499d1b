"""Write the function that scans a brain's candidates: steps 1 to 4 of the rules, and `best`.

Before each consideration it checks the highest score that the candidate could still reach,
and leaves off once that cannot win. No name from the brain enters the source: only numbers do.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any, Literal

from volition.decide.generated.emit import NAMESPACE, Writer, literal
from volition.decide.senses import Columns, Ranges, Readings, Senses
from volition.decide.situation import sources_of
from volition.formulas.bounds import UNIT, UNKNOWN
from volition.formulas.combiners import combine
from volition.formulas.graph import Graph, Node
from volition.formulas.ops import REAL, normalise
from volition.formulas.parameters import Number
from volition.model.actions import Action, Require
from volition.model.considerations import Consider, Function, reads, walk
from volition.model.inputs import Input
from volition.model.scoring import Sources, score

SLACK = 1.0 - 1e-12
"""Bounds are multiplied in another order than scores, so the bar that they must clear is a hair lower."""

_MOST_CHECKS = 12
_SAMPLES = (0.1, 0.3, 0.5, 0.7, 0.9)

Mode = Literal["best", "shortlist", "one"]
"""`best` gives the winner, `shortlist` offers candidates to a `Shortlist`, and `one` scores one candidate."""

_ARGUMENTS = "allowed, running, running_row, favoured, favoured_row, deadline, shortlist"


def compile_scan(
    senses: Senses, mode: Mode, *, timed: bool = False, only: str | None = None
) -> Callable[..., Any]:
    source = Source(senses, mode, timed, only)
    exec(compile(source.text, "<volition brain>", "exec"), source.namespace)
    function: Callable[..., Any] = source.namespace["scan"]
    return function


def _places(
    values: Sequence[float], ranges: Ranges, declared: Sequence[tuple[int, tuple[float, float]]]
) -> list[float]:
    """The x of some columns, when a `Reading` may have replaced their ranges."""
    return [normalise(REAL, values[column], *ranges.get(column, own)) for column, own in declared]


def _breaks_tie(index: int, row: int, winner: int, winner_row: int, running: int, running_row: int) -> bool:
    """Whether a candidate takes the lead from one with an equal score: it is running, or else earlier."""
    if winner < 0 or (winner, winner_row) == (running, running_row):
        return False
    return (index, row) == (running, running_row) or index < winner


def _ask(
    readings: Readings, source: str | Function, declared: tuple[float, float], among: str | None, row: int
) -> tuple[float, float]:
    """The value and the x of a reader's input, or of a function's result."""
    value, own = readings.measure(source, among, row)
    return value, normalise(REAL, value, *(own or declared))


class Source:
    """The text of one scan function, and the objects that it refers to."""

    def __init__(self, senses: Senses, mode: Mode, timed: bool = False, only: str | None = None) -> None:
        self.brain, self.senses, self.mode, self.timed = senses.brain, senses, mode, timed
        self.namespace = {
            **NAMESPACE,
            "places": _places,
            "ask": _ask,
            "breaks_tie": _breaks_tie,
            "time": time,
            "enumerate": enumerate,
        }
        self.namespace["__builtins__"] = {}
        self.out = Writer()
        self._slots: dict[str | Function, int] = {name: i for i, name in enumerate(self.brain.inputs)}
        self._params = {name: i for i, name in enumerate(self.brain.params)}
        self._ranked = any(action.rank for action in self.brain.actions.values())
        names = list(self.brain.actions) if only is None else [only]
        self._function(names)
        self.text = "\n".join(self.out.lines)

    def _function(self, names: list[str]) -> None:
        out, threshold = self.out, self.brain.threshold
        extra = "row" if self.mode == "one" else _ARGUMENTS
        with out.block(f"def scan(values, ranges, readings, params, {extra}):"):
            self._unpack(
                self.senses.own, names, "values", "ranges", "return None" if self.mode == "one" else None
            )
            if self.mode == "one":
                self._candidate(0, names[0], leave="return None")
                return
            out.line(f"best = {threshold!r}; bar = {threshold * SLACK!r}")
            out.line("winner = winner_row = -1; rank = 0; score = 0.0")
            for index, name in sorted(
                enumerate(names), key=lambda each: self._promise(each[1]), reverse=True
            ):
                self._action(index, name)
            self._check_time()
            out.line("return winner, winner_row, score + 0.0, rank")

    def _promise(self, name: str) -> tuple[int, bool, float]:
        """A guess at how likely an action is to win. With those scanned first, more can be skipped."""
        brain, action = self.brain, self.brain.actions[name]

        def at(x: float) -> Sources[float]:
            return Sources(
                x=lambda _: x,
                value=lambda name: brain.inputs[name].low * (1.0 - x) + brain.inputs[name].high * x,
                param=lambda name: brain.params[name].value,
                call=lambda _: x,
            )

        try:
            means = [
                sum(score(REAL, part, at(x)) for x in _SAMPLES) / len(_SAMPLES) for part in action.consider
            ]
        except (ArithmeticError, TypeError):  # A user's formula divides by zero, which only tracing forgives.
            means = []
        weight = at(0.0).param(action.weight) if isinstance(action.weight, str) else action.weight
        plain = not self._is_costly(sources_of(brain, name))
        return action.rank, plain, weight * combine(REAL, action.combine, means)

    def _is_costly(self, sources: Iterable[str | Function]) -> bool:
        return any(isinstance(each, Function) or each in self.senses.costly for each in sources)

    def _constant(self, value: object) -> str:
        name = f"k{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def _slot(self, source: str | Function) -> int:
        return self._slots.setdefault(source, len(self._slots))

    def _check_time(self) -> None:
        if self.timed:
            self.out.line("if time.perf_counter() >= deadline: return None")

    def _unpack(
        self, columns: Columns, names: list[str], values: str, ranges: str, leave: str | None = None
    ) -> None:
        """Give each input that these actions use its variables: `v3` in game units, `x3` from 0 to 1."""
        raw, placed = _uses([self.brain.actions[name] for name in names], requires=self.mode != "one")
        used = [name for name in columns.names if name in raw or name in placed]
        if not used:
            return
        out, inputs = self.out, self.brain.inputs
        held = {name: f"{'v' if name in raw else 'x'}{self._slot(name)}" for name in used}
        out.line(f"{', '.join(held.get(name, '_') for name in columns.names)}, = {values}")
        if leave is not None:
            out.line(f"if {' or '.join(f'{each} != {each}' for each in held.values())}: {leave}")
            self._veto(self.brain.actions[names[0]], held, leave)
        if not (used := [name for name in used if name in placed]):
            return
        declared = [(columns.index[name], (inputs[name].low, inputs[name].high)) for name in used]
        with out.block(f"if {ranges}:"):
            xs = ", ".join(f"x{self._slot(name)}" for name in used)
            out.line(f"{xs}, = places({values}, {ranges}, {self._constant(declared)})")
        with out.block("else:"):
            for name in used:
                # NaN passes through, since the actions that name a missing input are never reached.
                graph, x = Graph(), f"x{self._slot(name)}"
                scaled = normalise(graph, graph.leaf(held[name]), inputs[name].low, inputs[name].high).args[0]
                if (text := out.expression(scaled)) != x:
                    out.line(f"{x} = {text}")
                out.line(f"if {x} > 1.0: {x} = 1.0", f"elif {x} < 0.0: {x} = 0.0")

    def _action(self, index: int, name: str) -> None:
        out, action = self.out, self.brain.actions[name]
        test = f"allowed[{index}]" + (f" and rank <= {action.rank}" if self._ranked else "")
        if action.targets is None:
            with out.block(f"while {test}:"):
                self._candidate(index, name, leave="break")
                out.line("break")
            return
        with out.block(f"if {test}:"):
            out.line(f"_, rows, ranges = {self._rows(action)}")
            with out.block("for row, cells in enumerate(rows):"):
                self._candidate(index, name, leave="continue")

    def _candidate(self, index: int, name: str, leave: str) -> None:
        """Score one candidate, or `leave` as soon as it is vetoed, lacks an input or cannot win."""
        out, action = self.out, self.brain.actions[name]
        row = "-1" if action.targets is None else "row"
        self._check_time()
        self._veto(action, self.senses.own.index, leave)
        if action.targets is not None:
            if self.mode == "one":
                out.line(f"_, rows, ranges = {self._rows(action)}; cells = rows[row]")
            columns = self.senses.lists[action.targets]
            self._unpack(columns, [name], "cells", "ranges and ranges.get(row)", leave)

        graph = Graph()
        sources = Sources(
            x=lambda name: graph.leaf(f"x{self._slot(name)}", UNIT),
            value=lambda name: graph.leaf(f"v{self._slot(name)}"),
            param=lambda name: self._number(graph, name),
            call=lambda function: graph.leaf(f"x{self._slot(function)}", UNIT),
        )
        parts = [score(graph, part, sources) for part in action.consider]
        total = self._number(graph, action.weight) * combine(graph, action.combine, parts)
        bar = None if self.mode == "one" else self._bar(graph, index, action, row)

        def check(done: list[int]) -> None:
            if bar is not None:
                ahead = [parts[i].bounds[1] for i in sorted(set(range(len(parts))).difference(done))]
                self._give_up_below(bar, graph, action, [parts[i] for i in done], ahead, leave)

        # Plain parts go first, so that a reader is asked only for a candidate that can still win.
        named = [reads([part]) for part in action.consider]
        plain = [i for i, each in enumerate(named) if not self._is_costly(each)]
        costly = [i for i, each in enumerate(named) if self._is_costly(each)]
        for count in range(min(len(plain), _MOST_CHECKS)):
            check(plain[:count])
        asked: set[str | Function] = set()
        guards = [each for each in self._requires(action) if each.input in self.senses.costly]
        if guards or costly:
            check(plain)
        for each in guards:
            self._ask(each.input, action, asked, leave)
            out.line(f"if {_fails(each, f'v{self._slot(each.input)}')}: {leave}")
        for count, position in enumerate(costly):
            if 0 < count < _MOST_CHECKS:
                check(plain + costly[:count])
            for source in named[position]:
                self._ask(source, action, asked, leave)

        if self.mode == "one":
            out.line(f"return {out.expression(total)} + 0.0")
        else:
            self._offer(graph, index, action, row, total)

    def _rows(self, action: Action) -> str:
        return f"readings.lists[{self._constant(action.targets)}]"

    def _requires(self, action: Action) -> Sequence[Require]:
        return () if self.mode == "one" else action.requires  # They take no part in a score.

    def _veto(self, action: Action, inputs: Container[str], leave: str) -> None:
        for each in self._requires(action):
            if each.input in inputs:
                self.out.line(f"if {_fails(each, f'v{self._slot(each.input)}')}: {leave}")

    def _ask(self, source: str | Function, action: Action, asked: set[str | Function], leave: str) -> None:
        """Call a reader or a function, unless this candidate already has."""
        if source in asked or not self._is_costly([source]):
            return
        asked.add(source)
        declared = Input() if isinstance(source, Function) else self.brain.inputs[source]
        arguments = self._constant((source, (declared.low, declared.high), action.targets))
        slot, row = self._slot(source), "-1" if action.targets is None else "row"
        self.out.line(f"v{slot}, x{slot} = ask(readings, *{arguments}, {row})")
        self.out.line(f"if v{slot} != v{slot}: {leave}")

    def _number(self, graph: Graph, number: Number) -> Node:
        if isinstance(number, str):
            return graph.leaf(f"params[{self._params[number]}]", self.brain._limits[number])
        return graph.constant(number)

    def _bar(self, graph: Graph, index: int, action: Action, row: str) -> str:
        """The variable that holds what this candidate's score must pass to matter."""
        out, bar = self.out, "bar"
        if action.rank:
            needed = graph.max(self._number(graph, action.rank_from), self.brain.threshold) * SLACK
            least = out.variable(needed)
            out.line(f"own_bar = bar if rank == {action.rank} or bar < {least} else {least}")
            bar = "own_bar"
        if action.inertia != 0:
            boost = out.expression(1.0 + graph.clamp(self._number(graph, action.inertia)))
            out.line(f"boost = {boost} if favoured == {index} and favoured_row == {row} else 1.0")
            out.line(f"own_bar = {bar} / boost")
            bar = "own_bar"
        return bar

    def _give_up_below(
        self, bar: str, graph: Graph, action: Action, done: list[Node], ahead: list[float], leave: str
    ) -> None:
        """Leave when the parts done, with the rest at their highest, cannot pass the bar."""
        if math.inf in ahead:
            return
        weight = self._number(graph, action.weight)
        bound = weight * combine(graph, action.combine, [*done, *map(graph.constant, ahead)])
        factor = 1.0
        while bound.op == "mul" and (constants := [arg for arg in bound.args if arg.op == "constant"]):
            factor *= constants[0].value
            bound = bound.args[1] if bound.args[0] is constants[0] else bound.args[0]
        if bound.bounds == UNKNOWN and not done:
            return
        seldom = not done and bound.op == "constant" and bound.value * factor >= 0.8
        if seldom and not self._is_costly([*reads(action.consider), *(r.input for r in action.requires)]):
            return  # The check would cost more than it saves.
        scaled = "" if 0.95 < factor <= 1.0 else f" * {literal(factor)}"
        self.out.line(f"if {self.out.variable(bound)}{scaled} <= {bar}: {leave}")

    def _offer(self, graph: Graph, index: int, action: Action, row: str, total: Node) -> None:
        out, threshold = self.out, self.brain.threshold
        raw = counted = out.variable(total)
        if action.inertia != 0:
            out.line(f"counted = {raw} * boost")
            counted = "counted"
        own_rank = "0"
        if action.rank:
            from_score = out.expression(self._number(graph, action.rank_from))
            out.line(f"own_rank = {action.rank} if {counted} >= {from_score} else 0")
            own_rank = "own_rank"
        if self.mode == "shortlist":
            with out.block(f"if {counted} > {threshold!r}:"):
                out.line(f"bar, rank = shortlist.offer({counted}, {own_rank}, {index}, {row}, {raw})")
            return
        wins_tie = f"breaks_tie({index}, {row}, winner, winner_row, running, running_row)"
        test = f"{counted} >= best and ({counted} > best or {wins_tie})"
        if action.rank:
            test = f"own_rank == rank and {test} or own_rank > rank and {counted} > {threshold!r}"
        with out.block(f"if {test}:"):
            out.line(f"best = {counted}; bar = {counted} * {SLACK!r}; score = {raw}; winner = {index}")
            out.line(f"winner_row = {row}" + ("; rank = own_rank" if action.rank else ""))


def _uses(actions: Iterable[Action], *, requires: bool) -> tuple[set[str], set[str]]:
    """The inputs that are needed in game units, and those needed from 0 to 1."""
    raw: set[str] = set()
    placed: set[str] = set()
    for action in actions:
        raw.update(each.input for each in action.requires if requires)
        for root in action.consider:
            for _, part in walk(root):
                if isinstance(part, Consider) and part.input is not None:
                    (placed if part.range is None else raw).add(part.input)
    return raw, placed


def _fails(requirement: Require, value: str) -> str:
    tests = [
        f"{value} {sign} {literal(limit)}"
        for sign, limit in (("<=", requirement.above), (">=", requirement.below))
        if limit is not None
    ]
    return " or ".join(tests) or f"{value} == 0"
