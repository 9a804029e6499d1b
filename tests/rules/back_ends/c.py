"""The exported C, through five toolchains. All the cases are played in one run of tests/c/play.c."""

from c import toolchains
from c.scripts import play_all


class Gcc:
    toolchain = staticmethod(toolchains.with_gcc)
    cannot_express = frozenset()
    tolerance = 1e-14  # Each C library has its own `exp` and `pow`.

    def __init__(self, cases, folder):
        self.answers = dict(zip(cases, play_all(cases, folder, self.toolchain), strict=True))

    def play(self, case):
        return self.answers[case]


class Clang(Gcc):
    toolchain = staticmethod(toolchains.with_clang)


class Aarch64(Gcc):
    toolchain = staticmethod(toolchains.for_aarch64)


class Mingw(Gcc):
    toolchain = staticmethod(toolchains.for_windows)


class WebAssembly(Gcc):
    toolchain = staticmethod(toolchains.for_webassembly)
