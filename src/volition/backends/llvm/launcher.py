"""Run a table over arrays, on one thread or several. Nothing else hands an address to native code."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from volition.backends.llvm.instruction_table import PackedTable
from volition.backends.llvm.ir_values import REGISTER
from volition.backends.llvm.kernel import DTYPES, FIELDS

KINDS = {dtype: number for number, dtype in enumerate(DTYPES)} | {
    np.dtype(bool): DTYPES.index(np.dtype("u1"))
}
"""The types that the kernel can read where they lie."""
_TURNS = 24
"""For each thread, at most."""
_WORK_A_THREAD = 20_000_000
"""Words of the table times agents that repay the starting of a thread: about a quarter of a millisecond."""


def run(
    table: PackedTable,
    arrays: Mapping[Hashable, NDArray[Any]],
    counts: Mapping[Hashable, int],
    *,
    size: int,
    kept: int,
    threads: int,
) -> None:
    """A column has no axis, or one of agents, or one of agents and one of targets. An axis of 1 is shared.

    The caller sees to it that a column has as many targets as the loop that reads it counts, and that the
    table puts no more than `kept` candidates.
    """
    held = [arrays[name] for name in table.columns]
    work_in_all = size * len(table.words) * max([1, *counts.values()])
    threads = max(min(threads, work_in_all // _WORK_A_THREAD, size // 2048), 1)
    # The threads' cursor, and the agents of a turn: whole blocks, and many, as each is fetched ahead.
    words = [0, (size // (REGISTER * threads * _TURNS) + 1) * REGISTER]
    for array in held:
        shape, strides = array.shape, array.strides
        if shape == (size,):
            words += (_address(array), strides[0], 0, KINDS[array.dtype])
            continue
        if shape and shape[0] not in (1, size):
            raise ValueError(f"a column of shape {shape} cannot serve {size} agents")
        by_agent = strides[0] if shape and shape[0] != 1 else 0
        by_target = strides[1] if len(shape) > 1 and shape[1] != 1 else 0
        words += (_address(array), by_agent, by_target, KINDS[array.dtype])
    shared, counters = np.array(words, np.int64), [counts.get(name, 0) for name in table.counters]

    def work(_: object = held) -> None:
        """Its argument keeps the arrays alive, should Ctrl-C take the caller away meanwhile."""
        own = np.zeros(len(counters) + (table.registers + FIELDS * kept + 1) * REGISTER // 8, np.int64)
        own[: len(counters)] = counters
        first, cursor = _address(own), _address(shared)
        registers = (first + 8 * len(counters) + 63) // 64 * 64  # On a line of the cache.
        table.kernel(_address(table.words), cursor + 16, registers, first, cursor, size)

    helpers = [threading.Thread(target=work) for _ in range(threads - 1)]
    try:
        for helper in helpers:
            helper.start()
        work()  # Each takes the next blocks that are left, so none waits long for another.
    finally:
        for helper in filter(threading.Thread.is_alive, helpers):
            helper.join()


def _address(array: Any) -> int:
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # In a third of the time, where it works.
    except (TypeError, ValueError, BufferError):
        return int(array.ctypes.data)
