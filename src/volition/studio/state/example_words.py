"""An example's data in a designer's words."""

from __future__ import annotations

from volition.studio.state.data_paths import Data


def example_title(example: Data) -> str:
    """Return an example's name, or else what it expects."""
    steps = example.get("steps") or [example]
    return str(example.get("name") or ", ".join(filter(None, map(expectation_text, steps))))


def expectation_text(step: Data) -> str:
    action = f"avoid {step['avoid']}" if "avoid" in step else step.get("choose", "")
    return f"{action} [{step['target']}]" if "target" in step else str(action)


def step_text(step: Data) -> str:
    """Return a step's time, inputs and team, and what it expects."""
    given = [f"at {step['at']:.6g} s" if "at" in step else "", context_text(step.get("when", {}))]
    if "team" in step:
        mates = (expectation_text({**mate, "choose": mate["action"]}) for mate in step["team"])
        given.append(f"team: {'; '.join(mates) or 'none'}")
    outcome = [expectation_text(step), f"then {step['then']}" if "then" in step else ""]
    return " \u2192 ".join(filter(None, (", ".join(filter(None, part)) for part in (given, outcome))))


def context_text(context: Data) -> str:
    def text(name: str, value: object) -> str:
        if isinstance(value, list):
            return f"{name}: {'; '.join(map(context_text, value)) or 'none'}"
        if isinstance(value, (int, float)):
            return f"{name} {value:.6g}" if abs(value) >= 1e4 else f"{name} {value:.4g}"
        return f"{name} {'missing' if value is None else value}"

    return ", ".join(text(name, value) for name, value in context.items() if name != "id")
