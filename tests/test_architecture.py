"""Rules for the layout of the source that import-linter cannot check."""

import ast
import graphlib
import re
from collections import Counter

import pytest
from support import ROOT

SOURCE = ROOT / "src"
MOST_MODULES_IN_A_FOLDER = 22


def module_name(path):
    return ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")


PATHS = {module_name(path): path for path in sorted(SOURCE.rglob("*.py"))}
TREES = {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in PATHS.items()}


def imported_modules(tree):
    """Volition's modules that a module imports anywhere: at its top, in a function, or for types."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in PATHS)
        elif isinstance(node, ast.ImportFrom) and node.module in PATHS:
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in PATHS else node.module


def is_private(name):
    standard_library = ("_asdict", "_exit", "_fields", "_make", "_replace")
    return name.startswith("_") and not name.endswith("__") and name not in standard_library


def private_names_defined(tree):
    """Functions, classes, variables and fields of `self` that a module defines."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and is_own(node):
            yield node.attr


def is_own(attribute):
    return isinstance(attribute.value, ast.Name) and attribute.value.id in ("self", "cls")


def foreign_private_names():
    """Each use of an underscored name that no module of the same folder defines."""
    defined = {}
    for name, tree in TREES.items():
        defined.setdefault(PATHS[name].parent, set()).update(private_names_defined(tree))
    for name, tree in TREES.items():
        folder = PATHS[name].parent
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and is_private(node.attr) and node.attr not in defined[folder]:
                yield f"{name}:{node.lineno}: {node.attr}"
            elif isinstance(node, ast.ImportFrom) and node.module in PATHS:
                is_foreign = PATHS[node.module].parent != folder
                yield from (
                    f"{name}: {each.name}" for each in node.names if is_foreign and is_private(each.name)
                )


def type_names(tree):
    """The classes and type aliases at the top of a module."""
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name) and re.fullmatch("_?[A-Z]+[a-z].*", target.id):
                yield target.id


def repeated(names):
    return sorted(name for name, count in Counter(names).items() if count > 1)


def test_no_modules_import_each_other_in_a_circle():
    imports = {name: set(imported_modules(tree)) - {name} for name, tree in TREES.items()}

    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail("a circle of imports: " + " <- ".join(error.args[1]))


def test_no_package_uses_the_underscored_names_of_another():
    assert list(foreign_private_names()) == []


def test_no_two_modules_share_a_name():
    assert repeated(path.stem for path in PATHS.values() if path.stem != "__init__") == []


def test_no_two_types_share_a_name():
    assert repeated(name for tree in TREES.values() for name in type_names(tree)) == []


def test_no_folder_holds_more_modules_than_a_reader_can_take_in():
    counts = Counter(path.parent.name for path in PATHS.values() if path.stem != "__init__")

    assert {folder: count for folder, count in counts.items() if count > MOST_MODULES_IN_A_FOLDER} == {}
