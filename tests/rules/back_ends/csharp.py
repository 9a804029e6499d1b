"""The exported C#, on Mono. Each case becomes a method of one program, which prints a line for each answer.

The program uses only the export's public members. Names in a case must be lower-case words joined by
underscores, so that their C# names are plain PascalCase.
"""

import json
import math
import subprocess

from rules.calls import Decision, Finish, Force, Restore, SetParams, Swap, id_of, inputs_of, lists_of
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
        brains = dict.fromkeys(each.brain for case in cases for each in [case, *case.calls])
        namespaces = {brain: export_csharp(brain, folder / f"brain{i}") for i, brain in enumerate(brains)}
        runs = [f"Run(Case{i});" for i in range(len(cases))]
        methods = ["\n".join(method(f"Case{i}", case, namespaces)) for i, case in enumerate(cases)]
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
            yield answer | {"draws": answer["state"]["draws"], "params": params}


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def method(name, case, namespaces):
    """Yield the lines of the method that plays a case. Each mind has a block of its own."""
    yield f"static void {name}() {{ string saved; {{"
    yield from new_mind(namespaces[case.brain], case.seed, case.strict)
    for call in case.calls:
        space, now, printed = namespaces[call.brain], literal(call.now), {}
        match call:
            case Decision():
                yield from fill_inputs(call, space)
                yield f"choice = mind.Decide(inputs, {now}, {options(call.options, space)});"
                printed = {
                    "choose": f"Json({space}.Brain.NameOf(choice.Action))",
                    "target": 'choice.Target.IsNone ? "null" : choice.Target.Text == null'
                    " ? Json(choice.Target.Number) : Json(choice.Target.Text)",
                    "row": 'choice.Row < 0 ? "null" : Json(choice.Row)',
                    "score": "Json(choice.Score)",
                    "changed": "Json(choice.Changed)",
                    "timed_out": "Json(choice.TimedOut)",
                }
            case Finish():
                yield f"mind.Finish({now});"
            case Force():
                target = f"default({space}.TargetId)" if call.target is None else literal(call.target)
                yield f"mind.Force({space}.ActionId.{pascal(call.action)}, {target}, {now});"
            case SetParams():
                for param, value in call.values.items():
                    key = f"{space}.ParamId.{pascal(param)}"
                    yield f"mind.Params.Reset({key});" if value is None else f"mind.Params[{key}] = {value};"
            case Swap() | Restore():  # In C#, a brain is changed by restoring into a mind of another export.
                yield "saved = mind.State(); } {"
                yield from new_mind(space, 0, case.strict)
                yield "mind.Restore(saved);"
            case _:
                raise NotImplementedError(call)
        printed |= {"running": f"Json({space}.Brain.NameOf(mind.Action))", "state": "mind.State()"}
        printed |= {
            f".{each}": f"Json(mind.Params[{space}.ParamId.{pascal(each)}])" for each in call.brain.params
        }
        yield "Print(" + ", ".join(f'"{key}", {code}' for key, code in printed.items()) + ");"
    yield "} }"


def new_mind(space, seed, strict):
    yield f"{space}.Mind.Warn = null;"
    yield f"var mind = new {space}.Mind({seed}) {{ Strict = {literal(strict)} }};"
    yield f"var inputs = new {space}.Inputs();"
    yield f"{space}.Choice choice;"


def fill_inputs(call, space):
    """Yield the statements that put a decision's context into `inputs`."""
    keys = inputs_of(call.brain)
    for name, param in call.brain.params.items():
        if param.from_ and param.from_ not in keys.values():
            keys[name] = param.from_
    for name, key in keys.items():
        yield f"inputs.{pascal(name)} = {reading(call.context, key, space)};"
    for name, inputs in lists_of(call.brain).items():
        yield f"inputs.{pascal(name)}.Clear();"
        for target in call.context[name]:
            fields = [f"Id = {literal(id_of(target))}"]
            fields += [f"{pascal(each)} = {reading(target, key, space)}" for each, key in inputs.items()]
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


def options(given, space):
    fields = []
    for key, value in given.items():
        match key:
            case "among":
                actions = ", ".join(f"{space}.ActionId.{pascal(each)}" for each in value)
                fields.append(f"Among = new {space}.ActionId[] {{ {actions} }}")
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
