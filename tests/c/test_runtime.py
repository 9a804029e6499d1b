"""The C runtime's promises: its interface, its memory, damaged files, and agreement with the reference."""

import random
import re
import shutil
import subprocess
import zlib

import pytest
from c import toolchains
from c.scripts import play_all
from c.toolchains import HERE, SANITIZERS, build, require_clang_runtime, run
from hypothesis import Phase, given, settings
from language_strategies import full_brains, random_full_context
from rules.back_ends.minds import Explain
from rules.calls import Decision, Fail, Finish, Force, Forget, Restore, SetParams, Swap
from rules.reading import Case
from strategies import brains, random_options
from support import FIXTURES, ROOT, program

import volition
from volition.backends.c.instructions import Opcode

CHECKS = re.findall(r"^    RUN\((\w+)\);", (HERE / "api_checks.c").read_text(encoding="utf-8"), re.MULTILINE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds the export of sentry.yaml, a tuned brain that fits its header, and one that does not."""
    folder = tmp_path_factory.mktemp("sentry")
    sentry = volition.load(HERE / "sentry.yaml")
    named = {
        "sentry": sentry,
        "tuned": sentry.with_action("rest", volition.Action(weight=0.3)),
        "other": sentry.with_action("sing", volition.Action()),
    }
    volition.export_c(named, folder, readers=["visible"])
    for name in ("sentry-v1.brain", "sentry-mind-v1.bin"):
        shutil.copy(FIXTURES / name, folder)
    return folder


@pytest.fixture(scope="module")
def checks(folder):
    built = build(folder, "gcc", "-std=c99", "-O1", "-pthread", *SANITIZERS, HERE / "api_checks.c")
    return shutil.move(built, folder / "checks")


@pytest.mark.parametrize("name", CHECKS)
def test_interface(folder, checks, name):
    assert run(folder, checks, name) == "passed\n"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_it_has_no_global_state_and_needs_only_the_standard_library(folder, compiler):
    strict = [*toolchains.WARNINGS, "-Wconversion", "-Wshadow", "-fno-pic", "-fno-stack-protector"]
    run(folder, program(compiler), "-std=c99", *strict, "-c", "volition.c")
    symbols = [line.split()[-2:] for line in run(folder, program("nm"), "volition.o").splitlines()]

    assert [name for kind, name in symbols if kind in "bBdDC"] == []
    assert all(name.startswith("vol_") for kind, name in symbols if kind == "T")
    needed = {name for kind, name in symbols if kind == "U" and not name.startswith(("mem", "str"))}
    assert needed <= {"exp", "log", "pow", "floor", "malloc", "free"}


def test_fast_math_is_refused(folder):
    done = subprocess.run(
        [program("gcc"), "-ffast-math", "-c", "volition.c"], cwd=folder, capture_output=True
    )

    assert done.returncode != 0 and b"without -ffast-math" in done.stderr


def test_the_exporter_and_the_runtime_number_operations_alike():
    types = (ROOT / "src/volition/backends/c/runtime/parts/types.c").read_text(encoding="utf-8")

    assert re.findall(r"^    OP_(\w+),", types, re.MULTILINE) == [each.name for each in Opcode]


def test_a_file_that_is_not_a_whole_brain_is_named(folder):
    example = build(folder, "gcc", "example.c")
    whole = (folder / "sentry.brain").read_bytes()
    body = whole[16:-1]
    sealed = whole[:8] + len(body).to_bytes(4, "little") + zlib.crc32(body).to_bytes(4, "little") + body
    files = {
        b"": "not the expected kind",
        b"volition: 1\nactions: {}\n": "not the expected kind",
        whole[:4] + b"\x02" + whole[5:]: "newer Volition",
        whole[:-1]: "cut short or damaged",
        whole + b"\n": "cut short or damaged",
        whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]: "cut short or damaged",
        whole.replace(b"\n", b"\r\n"): "cut short or damaged",
        sealed: "cut short or damaged",
    }
    for content, message in files.items():
        (folder / "bad.brain").write_bytes(content)

        done = subprocess.run([example, "bad.brain"], cwd=folder, capture_output=True, text=True)

        assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_no_bytes_crash_the_loader_or_what_it_loads(folder):
    require_clang_runtime("fuzzer")
    fuzzer = build(folder, "clang", "-std=c99", "-O1", "-fsanitize=fuzzer", *SANITIZERS, HERE / "fuzz.c")
    volition.export_c(volition.load("guard"), folder / "guard")
    (folder / "corpus").mkdir()
    for name in ("sentry.brain", "guard/guard.brain", "sentry-mind-v1.bin"):
        shutil.copy(folder / name, folder / "corpus")

    done = subprocess.run([fuzzer, "-seed=1", "-runs=40000", "corpus"], cwd=folder, capture_output=True)

    assert done.returncode == 0 and b"Done 40000 runs" in done.stderr, done.stderr[-4000:]


def random_calls(rng, brain, other):
    """Yield what a game might do with a team of three minds. The time sometimes goes back."""
    own = dict.fromkeys(("first", "second", "third"), brain)
    for step in range(60):
        mind = rng.choice(["first", *own])
        context, roll = random_full_context(rng), rng.random()
        common = {"step": step, "now": step / 4 % 9, "mind": mind, "brain": own[mind]}
        yield Decision(context=context, options=random_options(rng, own[mind]), **common)
        name, action = rng.choice(list(own[mind].actions.items()))
        if roll < 0.3:
            yield rng.choice([Finish, Fail])(**common)
        elif roll < 0.34:
            yield Force(action=name, target=action.targets and rng.choice("wxyz"), **common)
        elif roll < 0.38:
            yield Forget(name=rng.choice([None, name, *action.tags]), **common)
        elif roll < 0.42:
            yield SetParams(values={"p": rng.choice([None, rng.random()])}, **common)
        elif roll < 0.48:
            own[mind] = rng.choice([brain, other])
            yield rng.choice([Swap, Restore])(**common | {"brain": own[mind]})


def test_generated_brains_decide_as_the_reference_does(tmp_path):
    drawn = []

    @settings(max_examples=settings().max_examples // 2, phases=[Phase.generate])
    @given(brains(with_functions=False), full_brains(with_functions=False))
    def collect(plain, full):
        drawn.extend([plain, full] if len(drawn) % 4 == 0 else [full])

    collect()
    rng = random.Random(1)
    cases = [
        Case(str(i), brain, rng.getrandbits(64), False, list(random_calls(rng, brain, drawn[i - 1])))
        for i, brain in enumerate(drawn)
    ]

    for case, answers in zip(cases, play_all(cases, tmp_path, toolchains.with_gcc), strict=True):
        expected = Explain(cases, tmp_path).play(case)
        for call, answer, wanted in zip(case.calls, answers, expected, strict=True):
            # Python uses the same C library, so even the scores are equal.
            assert {key: answer[key] for key in wanted} == wanted, (case.brain, call)
