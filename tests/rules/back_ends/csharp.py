"""The exported C#, on Mono. Each case becomes a method of one program, which prints a line for each answer.

The program uses only the export's public members. Names in a case must be lower-case words joined by
underscores, so that their C# names are plain PascalCase.
"""

import json
import math
import subprocess

from rules.calls import (
    Decision,
    Fail,
    Finish,
    Force,
    Forget,
    Leave,
    Restore,
    SetParams,
    Swap,
    id_of,
    inputs_of,
    lists_of,
)
from support import program

from volition import Reading, export_csharp

PROGRAM = """
using System;
using System.Globalization;

static class Cases
{
    static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        RUNS
    }

    static void Run(Action play)
    {
        try { play(); }
        catch (Exception error) { Print("error", Json(error.ToString())); }
        Console.WriteLine();
    }

    // Prints a JSON array of names and values in turn.
    static void Print(params string[] parts)
    {
        for (int i = 0; i < parts.Length; i += 2) parts[i] = Json(parts[i]);
        Console.Write("[" + string.Join(",", parts) + "]\\t");
    }

    static string Json(bool value) => value ? "true" : "false";

    static string Json(double value) => value.ToString("G17");

    static string Json(string text)
    {
        if (text == null) return "null";
        return "\\"" + string.Concat(Array.ConvertAll(text.ToCharArray(), c => $"\\\\u{(int)c:x4}")) + "\\"";
    }

    METHODS
}
"""


class CSharp:
    """Answers from what the compiled program printed."""

    # `Inputs` has a field for each input, which leaves no path to follow, and it always has its lists.
    cannot_express = frozenset({"nested context", "missing list"})
    tolerance = 1e-12

    def __init__(self, cases, folder):
        """Export each brain, compile everything together, and run it."""
        mcs, mono = program("mcs"), program("mono")
        namespaces = export_all(cases, folder)
        runs = [f"Run(Case{i});" for i in range(len(cases))]
        methods = ["\n".join(method(f"Case{i}", case, namespaces[case])) for i, case in enumerate(cases)]
        source = PROGRAM.replace("RUNS", "\n".join(runs)).replace("METHODS", "\n".join(methods))
        (folder / "Cases.cs").write_text(source, encoding="utf-8")
        run(folder, mcs, "-checked", "-langversion:7", "-out:cases.exe", "-recurse:*.cs")
        self.output = dict(zip(cases, run(folder, mono, "cases.exe").splitlines(), strict=True))

    def play(self, case):
        """Yield the answer to each of the case's calls."""
        for printed in map(json.loads, self.output[case].split("\t")[:-1]):
            answer = dict(zip(printed[::2], printed[1::2], strict=True))
            assert "error" not in answer, answer["error"]
            params = {key[1:]: value for key, value in answer.items() if key.startswith(".")}
            cooldowns = {key[1:]: value for key, value in answer.items() if key.startswith("-")}
            yield answer | {"draws": answer["state"]["draws"], "params": params, "cooldown_left": cooldowns}


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def has_team(case):
    return any(call.mind != case.calls[0].mind or isinstance(call, Leave) for call in case.calls)


def brains_of(case):
    return list(dict.fromkeys(each.brain for each in [case, *case.calls]))


def export_all(cases, folder):
    """Return each case's namespace for each of its brains. The brains of a team are exported together."""
    alone = dict.fromkeys(brain for case in cases if not has_team(case) for brain in brains_of(case))
    alone = {brain: export_csharp(brain, folder / f"brain{i}") for i, brain in enumerate(alone)}
    namespaces = dict.fromkeys(cases, alone)
    for i, case in enumerate(filter(has_team, cases)):
        named = {f"b{j}": brain for j, brain in enumerate(brains_of(case))}
        namespaces[case] = dict.fromkeys(named.values(), export_csharp(named, folder / f"team{i}"))
    return namespaces


def method(name, case, namespaces):
    """Yield the lines of the method that plays a case."""
    yield f"static void {name}() {{"
    if has_team(case):
        yield f"var team = new {namespaces[case.brain]}.Team();"
    minds = {each: f"mind_{each}" for each in dict.fromkeys(call.mind for call in case.calls)}
    for variable in minds.values():
        yield from new_mind(variable, case, case.brain, namespaces, case.seed)
    for i, call in enumerate(case.calls):
        mind = minds[call.mind]
        if isinstance(call, (Swap, Restore)):  # In C#, a brain is changed by restoring into another mind.
            old, mind = mind, f"mind{i}"
            minds[call.mind] = mind
            yield from new_mind(mind, case, call.brain, namespaces, 0)
            yield f"{mind}.Restore({old}.State());"
            if has_team(case):
                yield f"{old}.Team = null;"
        yield "{"
        yield f"var mind = {mind}; var inputs = {mind}_inputs;"
        yield from statements(call, namespaces[call.brain])
        printed = answer(call, namespaces[call.brain])
        yield "Print(" + ", ".join(f'"{key}", {code}' for key, code in printed.items()) + ");"
        yield "}"
    yield from (f"GC.KeepAlive({variable});" for variable in minds.values())  # Or it would leave its team.
    yield "}"


def new_mind(variable, case, brain, namespaces, seed):
    space = namespaces[brain]
    arguments, members = f"{seed}", f"Strict = {literal(case.strict)}"
    if has_team(case):
        arguments = f"{space}.BrainId.B{brains_of(case).index(brain)}, {seed}"
        members += ", Team = team"
    yield f"{space}.Mind.Warn = null;"
    yield f"var {variable} = new {space}.Mind({arguments}) {{ {members} }};"
    yield f"var {variable}_inputs = new {space}.Inputs();"


def statements(call, space):
    """Yield the statements that make a call on `mind`."""
    now = literal(call.now)
    match call:
        case Decision():
            yield from fill_inputs(call, space)
            yield f"var choice = mind.Decide(inputs, {now}, {options(call, space)});"
        case Finish():
            yield f"mind.Finish({now});"
        case Fail():
            yield f"mind.Fail({now});"
        case Forget():
            yield f"mind.Forget({'' if call.name is None else action_or_tag(call.name, call.brain, space)});"
        case Leave():
            yield "mind.Team = null;"
        case Force():
            target = f"default({space}.TargetId)" if call.target is None else literal(call.target)
            yield f"mind.Force({space}.ActionId.{pascal(call.action)}, {target}, {now});"
        case SetParams():
            for param, value in call.values.items():
                key = f"{space}.ParamId.{pascal(param)}"
                yield f"mind.Params.Reset({key});" if value is None else f"mind.Params[{key}] = {value};"
        case Swap() | Restore():
            pass
        case _:
            raise NotImplementedError(call)


def answer(call, space):
    """Return the expression for each JSON value to print. A param's key starts with ".", a cooldown's "-"."""
    printed = {"running": f"Json({space}.Brain.NameOf(mind.Action))", "state": "mind.State()"}
    for each in call.brain.params:
        printed[f".{each}"] = f"Json(mind.Params[{space}.ParamId.{pascal(each)}])"
    for each in call.expected.get("cooldown_left", ()):
        printed[f"-{each}"] = f"Json(mind.CooldownLeft({space}.ActionId.{pascal(each)}, {literal(call.now)}))"
    if isinstance(call, Decision):
        printed |= {
            "choose": f"Json({space}.Brain.NameOf(choice.Action))",
            "target": 'choice.Target.IsNone ? "null" : choice.Target.Text == null'
            " ? Json(choice.Target.Number) : Json(choice.Target.Text)",
            "row": 'choice.Row < 0 ? "null" : Json(choice.Row)',
            "score": "Json(choice.Score)",
            "changed": "Json(choice.Changed)",
            "timed_out": "Json(choice.TimedOut)",
        }
    return printed


def action_or_tag(name, brain, space):
    return f"{space}.{'ActionId' if name in brain.actions else 'TagId'}.{pascal(name)}"


def fill_inputs(call, space):
    """Yield the statements that put a decision's context into `inputs`."""

    def assignment(name, source, key):
        if name in call.brain.inputs and call.brain.inputs[name].one_of:
            value = source.get(key)
            return (
                f"{pascal(name)} = {'null' if value is None else f'{space}.{pascal(name)}Id.{pascal(value)}'}"
            )
        return f"{pascal(name)} = {reading(source, key, space)}"

    keys = inputs_of(call.brain)
    for name, param in call.brain.params.items():
        if param.from_ and param.from_ not in keys.values():
            keys[name] = param.from_
    for name, key in keys.items():
        yield f"inputs.{assignment(name, call.context, key)};"
    for name, inputs in lists_of(call.brain).items():
        yield f"inputs.{pascal(name)}.Clear();"
        for target in call.context[name]:
            fields = [f"Id = {literal(id_of(target))}"]
            fields += [assignment(each, target, key) for each, key in inputs.items()]
            yield f"inputs.{pascal(name)}.Add(new {space}.{pascal(name)}Target {{ {', '.join(fields)} }});"


def reading(source, key, space):
    if key not in source:
        return f"default({space}.Reading)"
    value = source[key]
    if value is None:
        return f"{space}.Reading.Missing"
    if isinstance(value, Reading):
        parts = [literal(math.nan if part is None else part) for part in value]
        return f"new {space}.Reading({', '.join(parts)})"
    return literal(value)


def options(call, space):
    fields = []
    for key, value in call.options.items():
        match key:
            case "among":
                ids = [action_or_tag(each, call.brain, space) for each in value]
                for field, kind in (("Among", f"{space}.ActionId"), ("AmongTags", f"{space}.TagId")):
                    listed = [each for each in ids if each.startswith(kind)]
                    fields.append(f"{field} = new {kind}[] {{ {', '.join(listed)} }}")
            case "inertia":
                fields.append(f"IgnoreInertia = {literal(not value)}")
            case "select":
                fields.append(f"Select = {space}.Selector.{pascal(value)}")
            case _:
                fields.append(f"{pascal(key)} = {literal(value)}")
    return f"new {space}.Options {{ {', '.join(fields)} }}"


def literal(value):
    """Return None, a bool, a number or a string as C#."""
    not_finite = {
        "NaN": "double.NaN",
        "Infinity": "double.PositiveInfinity",
        "-Infinity": "double.NegativeInfinity",
    }
    text = json.dumps(value)
    return not_finite.get(text, text)


def pascal(name):
    return name.title().replace("_", "")
