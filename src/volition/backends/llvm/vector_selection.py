"""The part of a table that picks one of the candidates: by rank, and then by `top` and `select`."""

from __future__ import annotations

import math
from typing import NamedTuple

from volition.backends.llvm.assembler import Assembler
from volition.formulas.graph import Node

NOBODY = -1.0


class CandidateNodes(NamedTuple):
    place: Node
    counted: Node
    """With inertia, and 0 when the candidate is left out."""
    score: Node
    rank: Node


class _BestSelector:
    """Keeps the leader as the offers come."""

    def __init__(self, code: Assembler, threshold: float, running: Node, ranked: bool, favours: bool) -> None:
        self._code, self._threshold, self._running = code, threshold, running
        self._ranked, self._favours = ranked, favours
        self._best = code.variable(threshold)
        self._place = code.variable(NOBODY)
        self._own = code.variable(0.0)
        self._rank = code.variable(0.0) if ranked else self._own
        self._score, self._own_score = (code.variable(0.0) if favours else self._own for _ in range(2))

    def offer(self, offer: CandidateNodes) -> None:
        graph, counted = self._code.graph, offer.counted
        best, own = self._best.now, self._own.now
        changes = {}
        if self._ranked:
            rises = offer.rank > self._rank.now if not offer.rank.equals(0.0) else 0.0
            best, own = graph.where(rises, self._threshold, best), graph.where(rises, 0.0, own)
            counted = graph.where(offer.rank < self._rank.now, 0.0, counted)
            changes[self._rank] = graph.where(rises, offer.rank, self._rank.now)
        leads, other = counted > best, self._running - offer.place
        changes[self._best] = graph.max(counted, best)
        changes[self._place] = graph.where(leads, offer.place, self._place.now)
        changes[self._own] = graph.where(other, own, counted)
        if self._favours:
            changes[self._score] = graph.where(leads, offer.score, self._score.now)
            changes[self._own_score] = graph.where(other, self._own_score.now, offer.score)
        self._code.assign(changes)

    def chosen(self) -> tuple[Node, Node, Node]:
        """Return the place, the score and the rank. A tie goes to the running candidate."""
        graph, anyone = self._code.graph, self._place.now >= 0.0
        stays = anyone * (self._own.now >= self._best.now)
        score = graph.where(anyone, self._best.now, 0.0)
        if self._favours:
            score = graph.where(stays, self._own_score.now, self._score.now)
        return graph.where(stays, self._running, self._place.now), score, self._rank.now


class _RandomSelector:
    """Keeps every offer, and goes over them again for the `top` cut, the total and the draw."""

    def __init__(self, code: Assembler, threshold: float, running: Node, weighted: bool, top: bool) -> None:
        self._code, self._threshold, self._running = code, threshold, running
        self._weighted, self._top = weighted, top
        self._rank, self._kept = code.variable(0.0), code.table.counter()
        code.table.add("reset", b=self._kept)

    def offer(self, offer: CandidateNodes) -> None:
        code = self._code
        for field, value in enumerate(offer):
            code.put(field, self._kept, value)
        code.step(self._kept)
        if not offer.rank.equals(0.0):
            code.assign({self._rank: code.graph.max(offer.rank, self._rank.now)})

    def _get(self, field: str, counter: int) -> Node:
        return self._code.get(CandidateNodes._fields.index(field), counter)

    def _turn(self, counter: int) -> Node:
        """Return its turn among equal scores: the running candidate's is first."""
        return self._code.graph.where(
            self._running - self._get("place", counter), self._code.count(counter), -1.0
        )

    def chosen(self) -> tuple[Node, Node, Node]:
        code, graph, weight_field = self._code, self._code.graph, CandidateNodes._fields.index("counted")
        with code.loop(self._kept) as i:
            counted = self._get("counted", i)
            stays = (counted > self._threshold) * (self._get("rank", i) >= self._rank.now)
            code.put(weight_field, i, graph.where(stays, counted, 0.0))
        cut = self._cut() if self._top else None
        total = code.variable(0.0)
        with code.loop(self._kept) as i:
            weight = counted = self._get("counted", i)
            if cut is not None:
                weight = graph.where(self._is_after(counted, self._turn(i), *cut), 0.0, counted)
            weight = weight if self._weighted else weight > 0.0
            code.put(weight_field, i, weight)
            code.assign({total: total.now + weight})

        code.hold(point := code.load("draw") * total.now)
        before, place, score = code.variable(0.0), code.variable(NOBODY), code.variable(0.0)
        with code.loop(self._kept) as i:
            weight = self._get("counted", i)
            reached = (weight > 0.0) * (before.now <= point)
            picks = {place: self._get("place", i), score: self._get("score", i)}
            picks = {each: graph.where(reached, value, each.now) for each, value in picks.items()}
            code.assign({**picks, before: before.now + weight})
        return place.now, score.now, self._rank.now

    def _cut(self) -> tuple[Node, Node]:
        """Return the score and the turn of the last candidate to make the top. Each round finds the next."""
        code, graph = self._code, self._code.graph
        cut_score, cut_turn = code.variable(math.inf), code.variable(-2.0)
        with code.loop(code.table.counter("top")):
            best_score, best_turn = code.variable(0.0), code.variable(math.inf)
            with code.loop(self._kept) as i:
                counted, turn = self._get("counted", i), self._turn(i)
                leads = self._is_after(counted, turn, cut_score.now, cut_turn.now)
                leads *= self._is_after(best_score.now, best_turn.now, counted, turn)
                leader = {best_score: counted, best_turn: turn}
                code.assign({each: graph.where(leads, value, each.now) for each, value in leader.items()})
            code.assign({cut_score: best_score.now, cut_turn: best_turn.now})
        return cut_score.now, cut_turn.now

    def _is_after(self, score: Node, turn: Node, other_score: Node, other_turn: Node) -> Node:
        return self._code.graph.where(score - other_score, score < other_score, turn > other_turn)


def selector(
    code: Assembler, select: str, threshold: float, running: Node, ranked: bool, favours: bool, top: bool
) -> _BestSelector | _RandomSelector:
    if select == "best":
        return _BestSelector(code, threshold, running, ranked, favours)
    return _RandomSelector(code, threshold, running, select == "weighted", top)
