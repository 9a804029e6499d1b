"""The standard brain as a careful programmer would write it in C, in three ways.

Every number is a constant in the code, powers are products and roots, and nothing is divided that need
not be. The C does less than a mind: it checks no input and keeps no state.
"""

import math
from itertools import pairwise
from typing import Any

CELLS = 32

_START = """
#include <math.h>
#include <time.h>

static inline double clamp(double x) { x = x > 0 ? x : 0; return x < 1 ? x : 1; }
static inline double compensate(double s) { return s * (1.75 - 0.75 * s); }

double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}
"""
_LOOP = """
void {name}(const double *rows, int count, int *choices) {{
    for (int row = 0; row < count; row++) {{
        double x[{inputs}], best = 0, s;
        int choice = -1;
        for (int i = 0; i < {inputs}; i++) x[i] = clamp(rows[row * {inputs} + i]);
        {body}
        choices[row] = choice;
    }}
}}
"""
_POWERS = {2: "{x} * {x}", 3: "{x} * {x} * {x}", 2.5: "{x} * {x} * sqrt({x})"}


def _curve(part: dict[str, Any]) -> str:
    x, kind = f"x[{part['input'][2:]}]", part.get("curve")
    if kind == "logistic":
        return f"compensate(1 / (1 + exp({part['steepness']} * ({part['midpoint']} - {x}))))"
    if kind == "keyframes":  # The segment is found without a branch.
        spans = list(pairwise(part["points"]))
        slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in spans]
        starts = [a[1] - slope * a[0] for (a, _), slope in zip(spans, slopes, strict=True)]
        found = " + ".join(f"({x} >= {a[0]})" for a, _ in spans[1:])
        tables = f"static const double m[] = {_listed(slopes)}, b[] = {_listed(starts)};"
        return f"compensate(({{ {tables} int k = {found}; m[k] * {x} + b[k]; }}))"
    shape = _POWERS[part["exponent"]].format(x=x) if kind == "power" else x
    return f"compensate(clamp({part['scale']} * {shape} + {part['offset']}))"


def _highest(part: dict[str, Any], low: float, high: float) -> float:
    """Return the most that a consideration adds to the product. Each is monotonic between its keys."""

    def at(x: float) -> float:
        if part.get("curve") == "logistic":
            return 1 / (1 + math.exp(part["steepness"] * (part["midpoint"] - x)))
        if part.get("curve") == "keyframes":
            a, b = next((a, b) for a, b in pairwise(part["points"]) if x <= b[0])
            return a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0])
        return min(max(part["scale"] * x ** part.get("exponent", 1) + part["offset"], 0), 1)

    top = max(map(at, [low, high, *(x for x, _ in part.get("points", ()) if low < x < high)]))
    return top * (1.75 - 0.75 * top) * (1 + 1e-9)


def _listed(numbers: list[Any]) -> str:
    return "{" + ", ".join(map(str, numbers)) + "}"


def _with_ceilings(actions: list[list[dict[str, Any]]], inputs: int) -> str:
    cell_ranges = [(cell / CELLS, min((cell + 1) / CELLS, 1)) for cell in range(CELLS + 1)]
    tops = [[[_highest(part, *each) for each in cell_ranges] for part in parts] for parts in actions]
    table = _listed([_listed([_listed(cells) for cells in parts]) for parts in tops])
    lines = [f"static const double tops[][4][{CELLS + 1}] = {table};", f"double most[{len(actions)}];"]
    lines += [f"int at{i} = (int)(x[{i}] * {CELLS});" for i in range(inputs)]
    for a, parts in enumerate(actions):
        look_ups = (f"tops[{a}][{p}][at{part['input'][2:]}]" for p, part in enumerate(parts))
        lines.append(f"most[{a}] = {' * '.join(look_ups)};")
    lines += [
        f"for (int a = choice = 0; a < {len(actions)}; a++) if (most[a] > most[choice]) choice = a;",
        "best = score(choice, x); most[choice] = 0;",
        f"for (int a = 0; a < {len(actions)}; a++)",
        "    if (most[a] > best && (s = score(a, x)) > best) { best = s; choice = a; }",
    ]
    return "\n".join(lines)


def c_source(data: dict[str, Any]) -> str:
    """`every` scores all actions, `early` leaves one that cannot win, and `ceilings` skips as C# does."""
    actions, inputs = [action["consider"] for action in data["actions"].values()], len(data["inputs"])
    every, early, cases = [], [], []
    for a, parts in enumerate(actions):
        line, power, logistic, keys = map(_curve, parts)
        whole, keep = f"{line} * {power} * {keys} * {logistic}", f"{{ best = s; choice = {a}; }}"
        every.append(f"if ((s = {whole}) > best) {keep}")
        early.append(f"if ((s = {line} * {power} * {keys}) > best && (s *= {logistic}) > best) {keep}")
        cases.append(f"case {a}: return {whole};")
    score = f"static double score(int a, const double *x) {{ switch (a) {{ {' '.join(cases)} }} return 0; }}"
    bodies = {
        "every": "\n".join(every),
        "early": "\n".join(early),
        "ceilings": _with_ceilings(actions, inputs),
    }
    loops = (_LOOP.format(name=name, inputs=inputs, body=body) for name, body in bodies.items())
    return "".join([_START, score, *loops])
