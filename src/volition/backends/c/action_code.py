"""The routines of an action, a fold and a stop. `runtime/parts/types.c` says when the runtime calls each."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from volition.backends.c.block_assembler import RESULT, BlockAssembler, Origin
from volition.backends.c.instructions import CodeBlock, Opcode
from volition.compile.ceilings import CELLS, PartialCeilings, ProductCeiling, as_product, unweighted_ceiling
from volition.compile.program import ActionProgram, Fold, Program, SlotKind, sources_in
from volition.compile.reading_order import reading_order
from volition.formulas.graph import Node, nodes_under

_PER_CANDIDATE = (
    SlotKind.FAVOURED,
    SlotKind.RUNNING,
    SlotKind.RUNNING_TARGET,
    SlotKind.TARGET_CELL,
    SlotKind.TARGET_TEAM,
)


class Routines(NamedTuple):
    """Where each starts in an action's block."""

    prepare: int
    conditions: int
    score: int
    standing: int
    complete: int
    held: int


@dataclass(frozen=True, eq=False)
class ActionCode:
    block: CodeBlock
    routines: Routines
    counted_register: int
    rank_register: int
    ceiling: ProductCeiling
    """A bound on the score, apart from `weight_param`."""
    weight_param: str | None
    has_readers: bool


_assembled: WeakValueDictionary[Hashable, ActionCode] = WeakValueDictionary()
"""The code of every action that is still in use, so that an edited brain assembles only what changed."""


def origin_in(program: Program, source: Any) -> Origin:
    """Return where an input or a function is read."""
    if program.is_on_demand(source):
        return Origin.READER
    return Origin.TARGET if program.inputs[source].lists else Origin.CONTEXT


def action_code(program: Program, action: ActionProgram) -> ActionCode:
    origins = {source: origin_in(program, source) for source in action.sources}
    key = (action, *origins.values())
    code = _assembled.get(key)
    if code is None:
        code = _assembled[key] = _assemble(program, action, origins)
    return code


def _assemble(program: Program, action: ActionProgram, origins: dict[Any, Origin]) -> ActionCode:
    """Each routine is in a scope of its own, as it can rely on none but `prepare` having run."""
    code = BlockAssembler(action.targets, origins.__getitem__)

    held = code.position  # This one does not wait for `prepare`.
    with code.scope():
        code.require([action.in_hold, *(() if action.in_hold.equals(0.0) else action.continue_conditions)])
        code.emit(Opcode.END)

    prepare = code.position
    if action.targets is not None:
        roots = [*action.start_conditions, action.raw_score, action.boost, action.rank_from]
        for node in _same_for_all_targets(roots, origins.__getitem__):
            code.register(node)
    code.emit(Opcode.END)

    complete = code.position
    with code.scope():
        code.require([action.complete])
        code.emit(Opcode.END)

    conditions = code.position
    with code.scope():
        _require_eligible(code, program, action)
    score = code.position
    with code.scope():
        code.compute_into(RESULT, action.raw_score)
    standing = code.position
    code.assume(action.score, RESULT)
    counted, rank = code.register(action.counted), code.register(action.rank)
    code.emit(Opcode.END)

    routines = Routines(prepare, conditions, score, standing, complete, held)
    own_inputs = {source for source, origin in origins.items() if origin is Origin.CONTEXT}
    has_readers = Origin.READER in origins.values()
    return ActionCode(code.block, routines, counted, rank, *_ceiling(action, own_inputs), has_readers)


def _require_eligible(code: BlockAssembler, program: Program, action: ActionProgram) -> None:
    conditions, _, steps = reading_order(program, action)
    code.require(conditions)
    ceilings = PartialCeilings(action)
    for known_terms, conditions in steps:
        if known_terms is not None:
            bound = ceilings.given(known_terms)
            boosted = bound * bound.graph.leaf(action.boost, action.boost.bounds)
            code.emit(Opcode.REQUIRE_PROMISE, 0, code.register(boosted))
        code.require(conditions)


def _same_for_all_targets(roots: Sequence[Node], origin_of: Callable[[Any], Origin]) -> list[Node]:
    """Return the largest parts of some graphs that depend on no target, and call no reader."""

    def varies(leaf: Node) -> bool:
        origins = set(map(origin_of, sources_in([leaf.value])))
        reads_target = Origin.TARGET in origins and leaf.value.kind is not SlotKind.FOLD
        return leaf.value.kind in _PER_CANDIDATE or reads_target or Origin.READER in origins

    varying: dict[Node, None] = {}
    for node in nodes_under(roots):
        if any(arg in varying for arg in node.args) or (node.op == "leaf" and varies(node)):
            varying[node] = None
    parts = [*roots, *(arg for node in varying for arg in node.args)]
    return [each for each in parts if each not in varying and each.op != "constant"]


def _ceiling(action: ActionProgram, own_inputs: set[Any]) -> tuple[ProductCeiling, str | None]:
    """Return a bound on the score, and the param by which to multiply it if the weight is one."""
    unweighted = unweighted_ceiling(action, CELLS, own_inputs)
    if not math.isfinite(unweighted.bounds[1]):
        return ProductCeiling(math.inf, ()), None
    product = as_product(unweighted)
    if action.weight.op == "leaf":
        return product, action.weight.value.name
    return product._replace(highest=product.highest * action.weight.bounds[1]), None


def fold_code(program: Program, fold: Fold) -> CodeBlock:
    code = BlockAssembler(fold.targets, partial(origin_in, program))
    code.compute_into(RESULT, fold.step)
    code.emit(Opcode.END)
    return code.block


def stop_code(program: Program, nodes: Iterable[Node]) -> tuple[CodeBlock, list[int]]:
    """Return a block that computes the nodes of an action's writes, and the register of each."""
    code = BlockAssembler(None, partial(origin_in, program))
    registers = list(map(code.register, nodes))
    code.emit(Opcode.END)
    return code.block, registers
