"""What a careful programmer would write for the standard brain in NumPy, and in vectorised C.

Each takes the file's plain data, and gives each agent's action and score in float32. They check nothing, keep
no state, and know only this brain's curves.
"""

import ctypes
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np

CHUNK = 16_384


def with_numpy(data):
    """A whole array at a time, with NumPy's own functions."""

    def curve(part, x):
        kind, y = part.get("curve", "linear"), x
        if kind == "power":
            y = x ** part["exponent"]
        elif kind == "logistic":
            y = 1 / (1 + np.exp(part["steepness"] * (part["midpoint"] - x)))
        elif kind == "keyframes":
            y = np.interp(x, *zip(*part["points"], strict=True)).astype(np.float32)
        return (part["scale"] * y + part["offset"]).clip(0, 1) if "scale" in part else y

    def decide(columns):
        xs, scores = {name: column.clip(0, 1) for name, column in columns.items()}, []
        for action in data["actions"].values():
            score, lift = action.get("weight", 1), 1 - 1 / len(action["consider"])
            for part in action["consider"]:
                s = curve(part, xs[part["input"]])
                score = score * s * (1 + lift - lift * s)
            scores.append(score)
        table = np.stack(scores)
        return table.argmax(axis=0), table.max(axis=0)

    return decide


def with_tuned_numpy(data):
    """In chunks that stay in the cache, with each curve written in its cheapest operations."""

    def curve(part, x):
        kind = part.get("curve", "linear")
        if kind == "power":
            y = x * x if part["exponent"] == 2 else x * x * {2.5: np.sqrt, 3: np.asarray}[part["exponent"]](x)
        elif kind == "logistic":
            y = 1 / (1 + np.exp(part["steepness"] * (part["midpoint"] - x)))
        elif kind == "keyframes":  # A sum of ramps is several times as fast as np.interp.
            y = part["points"][0][1]
            for (x0, y0), (x1, y1) in pairwise(part["points"]):
                y = y + (x.clip(x0, x1) - x0) * ((y1 - y0) / (x1 - x0))
        else:
            y = x
        return (part["scale"] * y + part["offset"]).clip(0, 1) if "scale" in part else y

    def decide(columns):
        size = len(columns["in0"])
        chosen, best = np.full(size, -1, np.int32), np.zeros(size, np.float32)
        for start in range(0, size, CHUNK):
            some = slice(start, start + CHUNK)
            xs = {name: column[some].clip(0, 1) for name, column in columns.items()}
            for index, action in enumerate(data["actions"].values()):
                score, lift = action.get("weight", 1), 1 - 1 / len(action["consider"])
                for part in action["consider"]:
                    s = curve(part, xs[part["input"]])
                    score = score * s * (1 + lift - lift * s)
                chosen[some] += (score > best[some]) * (index - chosen[some])
                np.maximum(best[some], score, out=best[some])
        return chosen, best

    return decide


PRELUDE = """
#include <string.h>
#ifdef __AVX512F__
#define LANES 16
#else
#define LANES 8
#endif
typedef float F __attribute__((vector_size(4 * LANES)));
typedef int I __attribute__((vector_size(4 * LANES)));
#define INLINE static inline __attribute__((always_inline))
INLINE F all(float x) { return x + (F){0}; }
#ifdef __AVX2__
#include <immintrin.h>
#endif
#if defined __AVX2__ && LANES == 8
INLINE F least(F a, F b) { return _mm256_min_ps(a, b); }
INLINE F root(F a) { return _mm256_sqrt_ps(a); }
INLINE F most(F a, F b) { return _mm256_max_ps(a, b); }
#else
INLINE F root(F a) { for (int i = 0; i < LANES; i++) a[i] = __builtin_sqrtf(a[i]); return a; }
INLINE F least(F a, F b) { I m = a < b; return (F)((m & (I)a) | (~m & (I)b)); }
INLINE F most(F a, F b) { I m = a > b; return (F)((m & (I)a) | (~m & (I)b)); }
#endif
INLINE F clamp(F x) { return least(most(x, all(0)), all(1)); }
INLINE F two_to(F x) {
    F rounded = most(x, all(-126)) + 12583039.0f, r = most(x, all(-126)) - (rounded - 12583039.0f);
    F p = 1 + r * (.6931472f + r * (.2402265f + r * (.0555041f + r * (.0096181f + r * .0013334f))));
    return p * (F)((I)rounded << 23);
}
"""


def with_c(data):
    """Every number is compiled in. The size must be a multiple of 16."""

    def curve(part):
        kind, x = part.get("curve", "linear"), part["input"]
        if kind == "power":
            y = f"{x} * {x}" + {2: "", 2.5: f" * root({x})", 3: f" * {x}"}[part["exponent"]]
        elif kind == "logistic":
            slope = part["steepness"] / np.log(2)
            y = f"1 / (1 + two_to({slope * part['midpoint']}f - {slope}f * {x}))"
        elif kind == "keyframes":  # A line, and a hinge at each key inside it.
            points = part["points"]
            slopes = [(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in pairwise(points)]
            hinges = [(at, b - a) for (at, _), (a, b) in zip(points[1:], pairwise(slopes), strict=False)]
            y = f"{points[0][1] - sum(at * bend for at, bend in hinges)}f + {slopes[0]}f * {x}"
            y += "".join(f" + {bend}f * most({x}, all({at}f))" for at, bend in hinges)
        else:
            y = x
        return f"clamp({float(part['scale'])}f * ({y}) + {float(part['offset'])}f)" if "scale" in part else y

    lines = [PRELUDE, "void decide(long size, float **columns, int *chosen, float *scores) {"]
    lines.append("for (long i = 0; i < size; i += LANES) { F best = all(0), s, score; I at = (I){0} - 1, m;")
    for place, name in enumerate(data["inputs"]):
        lines.append(f"F {name}; memcpy(&{name}, columns[{place}] + i, sizeof(F)); {name} = clamp({name});")
    for index, action in enumerate(data["actions"].values()):
        lift = 1 - 1 / len(action["consider"])
        lines.append(f"score = all({float(action.get('weight', 1))}f);")
        lines += [
            f"s = {curve(part)}; score *= s * ({1 + lift}f - {lift}f * s);" for part in action["consider"]
        ]
        lines.append(f"m = score > best; at = (m & {index}) | (~m & at); best = most(score, best);")
    lines.append("memcpy(chosen + i, &at, sizeof at); memcpy(scores + i, &best, sizeof best); } }")
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "brain.c")).write_text("\n".join(lines))
        built = source.with_suffix(".so")
        subprocess.run(
            ["gcc", "-O3", "-march=native", "-fno-math-errno", "-shared", "-fPIC", source, "-o", built],
            check=True,
        )
        function = ctypes.CDLL(built).decide

    def decide(columns):
        size = len(columns["in0"])
        chosen, scores = np.empty(size, np.int32), np.empty(size, np.float32)
        addresses = (ctypes.c_void_p * len(columns))(*(columns[name].ctypes.data for name in data["inputs"]))
        function(ctypes.c_long(size), addresses, chosen.ctypes, scores.ctypes)
        return chosen, scores

    return decide
