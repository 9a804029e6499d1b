"""Compile the kernel, and a function for each shape, once in a process and for its own processor."""

from __future__ import annotations

import ctypes
import itertools
import threading
from collections.abc import Collection, Hashable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding, ir

from volition.backends.llvm.instruction_shapes import Shape
from volition.backends.llvm.kernel import KernelWriter
from volition.backends.llvm.llvm_math import write_shape

_COMPILING = threading.Lock()  # LLVM's context is not for two threads at once.
_ADDRESSES: dict[Hashable, int] = {}
_NUMBERS = itertools.count()

_SIGNATURE = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 6)
"""ctypes releases the GIL during such a call."""


@cache
def _engine() -> Any:
    """The code lives as long as this does."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # Some systems do not tell, and then the processor's name does.
        features = ""
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(binding.get_host_cpu_name(), features, opt=1, jit=True)
    return binding.create_mcjit_compiler(binding.parse_assembly(""), machine)


def compiled(shapes: Collection[Shape], real: np.dtype[Any]) -> tuple[Any, dict[Shape, int]]:
    """Return the kernel, to call, and the address of each shape's function."""
    with _COMPILING:
        module, wanted = ir.Module(), dict.fromkeys([None, *shapes])
        new = [each for each in wanted if (each, real) not in _ADDRESSES]
        names = {each: f"volition_{next(_NUMBERS)}" for each in new}
        for shape, name in names.items():
            if shape is None:
                KernelWriter(module, name, real)
            else:
                write_shape(module, name, shape, real)
        if names:
            _engine().add_module(binding.parse_assembly(str(module)))
            _engine().finalize_object()
        _ADDRESSES.update(
            {(each, real): _engine().get_function_address(name) for each, name in names.items()}
        )
    return _SIGNATURE(_ADDRESSES[None, real]), {shape: _ADDRESSES[shape, real] for shape in shapes}
