"""Compile and run C#, and play the same calls on Python's minds and on exported ones.

Mono does the work, unless VOLITION_DOTNET is the path of a `dotnet` program.
"""

import io
import json
import os
import struct
import subprocess
from pathlib import Path

import pytest
from support import ReferenceMind, program

from volition import Reading, Recorder, Scenario, Team
from volition.backends.csharp.source_file import PLACEHOLDER
from volition.decide.context import ABSENT, follow
from volition.export.package import package_files, shared_names

HERE = Path(__file__).parent
PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
<TreatWarningsAsErrors>true</TreatWarningsAsErrors><CheckForOverflowUnderflow>true</CheckForOverflowUnderflow>
<DefineConstants>{}</DefineConstants><UseAppHost>false</UseAppHost><EnableNETAnalyzers>false</EnableNETAnalyzers>
</PropertyGroup></Project>"""
NO_SOURCES = "<configuration><packageSources><clear /></packageSources></configuration>"


def run(folder, *command):
    environment = os.environ | {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1"}
    environment |= {"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "true"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def compile_and_run(folder, define="TEST"):
    """Builds every .cs file in a folder with warnings as errors, and gives what the program prints."""
    if dotnet := os.environ.get("VOLITION_DOTNET"):
        (folder / "game.csproj").write_text(PROJECT.format(define))
        (folder / "nuget.config").write_text(NO_SOURCES)
        run(folder, dotnet, "build", "-c", "Release", "-o", "bin", "--disable-build-servers")
        return run(folder, dotnet, "bin/game.dll")
    flags = ["-warnaserror", "-warn:4", "-checked", "-optimize", "-langversion:7", f"-define:{define}"]
    run(folder, program("mcs"), *flags, "-out:game.exe", "-recurse:*.cs")
    return run(folder, program("mono"), "game.exe")


def bits(number):
    return None if number is None else struct.pack(">d", number).hex()


class Twin:
    """A reference mind that notes each call for its twin in C#, and the answers that it should give.

    When `subject` is a dict of brains, it is a mind of the one named `brain`. One made `beside` another
    twin is played with that one, in the same process, and shares its answers and its team.
    """

    bits = staticmethod(bits)

    def __init__(self, subject, seed=0, strict=False, brain=None, beside=None):
        self.subject = subject
        self.brain = subject.full_brain if isinstance(subject, Scenario) else subject
        if brain is not None:
            self.brain = subject[brain]
        self.script, self.expected, self.answers = [], [], []
        self._team, self._number = Team(), 0
        if beside is not None:
            self.script, self.expected, self._team = beside.script, beside.expected, beside._team
            self._number = len(self.script)
        self._names, self._lines = shared_names(subject), io.StringIO()
        self.mind = ReferenceMind(self.brain, seed=seed, strict=strict)
        self._recorder = Recorder(self._lines)
        self._recorder.attach(self.mind)
        self.params = self
        self.call("new", seed=seed, strict=strict, brain=self._names.brain_ids.get(brain))

    def call(self, do, *answer, **arguments):
        self.script.append({"do": do, "mind": self._number, **arguments})
        self.expected += answer

    def index(self, action):
        return list(self._names.actions).index(action)

    def set(self, context):
        def fields(source, columns):
            found = [(column, follow(source, column.path)) for column in columns]
            return {column.identifier: value(column, each) for column, each in found if each is not ABSENT}

        def value(column, each):
            if enum := names.enum_of(column):
                return enum.members.get(each)
            if isinstance(each, Reading):
                return list(map(bits, each))
            return each if isinstance(each, bool) else bits(each)

        names = self._names
        given = fields(context, names.columns)
        for name, targets in names.lists.items():
            given[targets.field] = [
                {"Id": row.get("id", {"object": id(row)}), **fields(row, targets.columns)}
                for row in context[name]
            ]
        self.call("set", fields=given)

    def decide(self, context, now=None, *, is_set=False, **options):
        if not is_set:
            self.set(context)
        choice = self.mind.decide(context, now, **options)
        line = self._lines.getvalue()
        self._lines.seek(0)
        self._lines.truncate()
        if "among" in options:
            named, tags = options["among"], list(self._names.tags)
            options["among"] = [self.index(each) for each in named if each in self.brain.actions]
            options["tags"] = [tags.index(each) for each in named if each not in self.brain.actions]
        options["budget"] = bits(options.get("budget"))
        self.call("decide", json.loads(line), now=bits(now), **options)
        return choice

    def score(self, action, context, row=-1):
        target = None if row < 0 else context[self.brain.actions[action].targets][row]
        self.set(context)
        self.call("score", self.brain.score(action, context, target), action=self.index(action), row=row)

    def finish(self, now):
        self.mind.finish(now)
        self.call("finish", now=bits(now))

    def fail(self, now):
        self.mind.fail(now)
        self.call("fail", now=bits(now))

    def forget(self, name=None):
        self.mind.forget(name)
        if name in self.brain.actions:
            self.call("forget", action=self.index(name))
        else:
            self.call("forget", tag=name and list(self._names.tags).index(name))

    def cooldown_left(self, action, now):
        self.call("cooldown", self.mind.cooldown_left(action, now), action=self.index(action), now=bits(now))

    def set_team(self, joins):
        self.mind.team = self._team if joins else None
        self.call("team", joins=joins)

    def force(self, action, target, now):
        self.mind.force(action, target, now)
        self.call("force", action=self.index(action), target=target and target["id"], now=bits(now))

    def __setitem__(self, name, value):
        self.mind.params[name] = value
        self.call("param", param=list(self._names.params).index(name), value=bits(value))

    def __delitem__(self, name):
        del self.mind.params[name]
        self.call("reset", param=list(self._names.params).index(name))

    def restore(self, state, **style):
        self.mind.restore(state)
        self.call("restore", json=json.dumps(state, **style))

    def state(self):
        self.call("state", self.mind.state())
        return self.mind.state()

    def check(self):
        """C# answered as Python did. Scores may differ in their last digits, as `exp` may."""
        for step, (answer, expected) in enumerate(zip(self.answers, self.expected, strict=False)):
            if isinstance(expected, dict) and "choice" in expected:
                score = pytest.approx(expected["choice"]["score"], abs=1e-12)
                expected = expected | {"choice": expected["choice"] | {"score": score}}
            elif isinstance(expected, float):
                expected = pytest.approx(expected, abs=1e-12)
            assert answer == expected, f"answer {step} of {self.subject}"
        assert len(self.answers) == len(self.expected)


def play(folder, twins):
    """Compiles all the twins' exports as one program, and gives each twin its answers."""
    (folder / "Main.cs").write_bytes((HERE / "Main.cs").read_bytes())
    for i, twin in enumerate(twins):
        files = package_files(twin.subject, f"B{i}")
        drivers = ["Driver.cs", *["WorldDriver.cs"] * isinstance(twin.subject, Scenario)]
        texts = [text for path, text in files.items() if path.endswith(".cs")]
        texts += [(HERE / each).read_text("utf-8").replace(PLACEHOLDER, f"Volition.B{i}") for each in drivers]
        (folder / f"B{i}.cs").write_text("".join(texts), encoding="utf-8")
        (folder / f"B{i}.script").write_text("\n".join(map(json.dumps, twin.script)), encoding="utf-8")
    compile_and_run(folder)
    for i, twin in enumerate(twins):
        twin.output = folder / f"B{i}.jsonl"
        twin.answers = list(map(json.loads, twin.output.read_text("utf-8").splitlines()))
        twin.time_warnings = [each for each in twin.answers if is_time_warning(each)]
        twin.answers = [each for each in twin.answers if not is_time_warning(each)]


def is_time_warning(answer):
    return isinstance(answer, dict) and answer.get("warning", "").startswith("The game time went back")


@pytest.fixture(scope="session")
def twin_of():
    return Twin


@pytest.fixture(scope="session")
def play_in_csharp(tmp_path_factory):
    return lambda *twins: play(tmp_path_factory.mktemp("csharp"), twins)


@pytest.fixture(scope="session")
def run_csharp():
    return compile_and_run
