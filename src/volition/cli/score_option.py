"""Find the game that `volition tune --score` or `--gym` names."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

import cloudpickle

from volition.errors import UsageError
from volition.faults import unknown
from volition.tune.gym_games import GymScore


def score_named(
    score: str | None, env_id: str | None, definition: object, *, for_cluster: bool
) -> Callable[..., float] | None:
    """Return the score function of `--score` or of `--gym`, or None if there is neither."""
    if score is not None and env_id is not None:
        raise UsageError("--score and --gym each name the game. Give one of them.")
    if env_id is not None:
        game = gym_game(env_id)
        game.check(definition)
        return game
    return None if score is None else _function_named(score, for_cluster)


def gym_game(env_id: str) -> GymScore:
    """Return the game. An id such as `my_module:MyGame-v0` may name a module of the current folder."""
    if ":" in env_id:
        _look_in(Path.cwd())
    return GymScore(env_id)


def _function_named(text: str, for_cluster: bool) -> Callable[..., float]:
    source, _, name = text.rpartition(":")
    if not source or not name.isidentifier():
        raise UsageError(
            f"--score takes a module or a .py file, a colon and a function, as in game:score, not {text!r}."
        )
    is_file = source.lower().endswith(".py")
    if is_file and not Path(source).is_file():
        raise UsageError(f"--score {text}: there is no file {source}.")
    folder = Path(source).resolve().parent if is_file else Path.cwd()
    _look_in(folder)
    try:
        module = import_module(Path(source).stem if is_file else source)
    except (Exception, SystemExit) as error:  # It is the user's code, so it may raise anything.
        raise UsageError(f"--score {text}: importing it failed: {type(error).__name__}: {error}") from error
    if is_file and not _is_in(module, folder):
        raise UsageError(
            f"--score {text}: Python has another module named {module.__name__}. Rename the file."
        )
    functions = {key: each for key, each in vars(module).items() if callable(each)}
    if name not in functions:
        raise UsageError(
            f"--score {text}: {unknown('function', name, [key for key in functions if key[0] != '_'])}"
        )
    if for_cluster and _is_in(module, folder):  # The cluster's machines do not have this folder.
        cloudpickle.register_pickle_by_value(module)
    function: Callable[..., float] = functions[name]
    return function


def _look_in(folder: Path) -> None:
    """Put a folder on the import path for good, as worker processes inherit that."""
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


def _is_in(module: ModuleType, folder: Path) -> bool:
    return Path(getattr(module, "__file__", None) or "/").resolve().is_relative_to(folder.resolve())
