"""Build and run C programs with each compiler, warnings being errors."""

import atexit
import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import lacking, program

HERE = Path(__file__).parent
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
SANITIZERS = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

RUN_WITH_WASI = """
const { WASI } = require("node:wasi");
const wasi = new WASI({ version: "preview1", returnOnExit: true });
const module = new WebAssembly.Module(require("node:fs").readFileSync(process.argv[1]));
process.exitCode = wasi.start(new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi.wasiImport }));
"""


def run(folder, *command, stdin=None):
    """Run a command that must succeed, and return what it printed."""
    done = subprocess.run(command, cwd=folder, stdin=stdin, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, (done.stdout[-2000:] + done.stderr)[-6000:]
    return done.stdout


def build(folder, compiler, *arguments):
    """Build a program with the volition.c in `folder`, and return its path."""
    run(folder, program(compiler), "-I.", *WARNINGS, *arguments, "volition.c", "-lm", "-o", "program")
    return str(folder / "program")


def require_clang_runtime(name):
    """Debian packages clang's sanitizers and its WebAssembly support apart from clang."""
    resources = Path(run(None, program("clang"), "-print-resource-dir").strip())
    if not any(resources.glob(f"lib/**/libclang_rt.{name}*")):
        lacking(f"clang's {name} runtime is not installed")


# Each of these builds a source file, and returns the command that runs it.


def with_gcc(folder, source):
    return [build(folder, "gcc", "-std=c99", "-O2", source)]


def with_clang(folder, source):
    require_clang_runtime("asan")
    return [build(folder, "clang", "-std=c99", "-O1", *SANITIZERS, source)]


def for_aarch64(folder, source):
    """In its own dialect, gcc fuses multiplications and additions on this processor unless told not to."""
    built = build(folder, "aarch64-linux-gnu-gcc", "-std=gnu99", "-O2", "-static", source)
    return [program("qemu-aarch64"), built]


def for_windows(folder, source):
    """There a `long` has 32 bits, and `exp` and `pow` are mingw's own."""
    wine = program("wine")
    built = build(folder, "x86_64-w64-mingw32-gcc", "-std=c99", "-O2", source)
    return ["env", "-u", "DISPLAY", *wine_settings(), wine, f"{built}.exe"]


@functools.cache
def wine_settings():
    """Return the variables for a Wine that has a temporary folder, and downloads and prints nothing."""
    prefix = tempfile.mkdtemp(prefix="wine")
    atexit.register(shutil.rmtree, prefix, ignore_errors=True)
    return [f"WINEPREFIX={prefix}", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe="]


def for_webassembly(folder, source):
    require_clang_runtime("builtins-wasm32")
    built = build(folder, "clang", "--target=wasm32-wasi", "-std=c99", "-O2", source)
    return [program("node"), "--experimental-wasi-unstable-preview1", "-e", RUN_WITH_WASI, built]
