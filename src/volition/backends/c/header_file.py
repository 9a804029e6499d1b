"""Write a brain's own C header: constants for its names, and structs for its inputs."""

from __future__ import annotations

import hashlib
import json
import textwrap
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from volition.backends.c.brain_bytes import context_params
from volition.backends.c.brain_tables import BrainTables
from volition.backends.c.c_names import CScope, in_comment, pascal_case, snake_case
from volition.model.inputs import BOOL, Param
from volition.model.table import Table


def signature_of(tables: BrainTables, params: Mapping[str, Param]) -> int:
    """Return a hash of all that a header tells a game. Brains with the same hash can replace each other."""
    inputs = tables.program.inputs
    described = [
        list(tables.actions),
        [
            [source, [[name, inputs[name].one_of] for name in names]]
            for source, names in tables.columns.items()
        ],
        [[each, inputs[each].one_of, bool(inputs[each].lists)] for each in tables.readers if each in inputs],
        [[each.name, each.takes_target] for each in tables.readers if each not in inputs],
        list(params),
        context_params(params),
    ]
    return int.from_bytes(hashlib.blake2b(json.dumps(described).encode(), digest_size=8).digest())


class HeaderNotes(NamedTuple):
    """More for a header's comments. It is written as it is, so it must hold none of the user's text."""

    preface: str = ""
    meanings: Mapping[str, str] = Table()
    """By input: what to say in place of its range."""


def header_source(name: str, tables: BrainTables, params: Mapping[str, Param], notes: HeaderNotes) -> str:
    """Return the text of `name`.h. The name is an identifier in lower case."""
    return _HeaderWriter(name, tables, params, notes).source()


class _HeaderWriter:
    def __init__(
        self, name: str, tables: BrainTables, params: Mapping[str, Param], notes: HeaderNotes
    ) -> None:
        self._name, self._type, self._macro = name, pascal_case(name), name.upper()
        self._tables = tables
        self._inputs = tables.program.inputs
        self._params = params
        self._notes = notes
        own = [f"{self._macro}_{each}" for each in ("BRAIN_H", "SIGNATURE", "ACTION_COUNT")]
        self._globals = CScope([*own, *(f"{name}_{each}" for each in ("load", "context", "default_inputs"))])

    def source(self) -> str:
        tables, macro = self._tables, self._macro
        readers = [each if isinstance(each, str) else each.name for each in tables.readers]
        parts = [
            f"/* Exported by Volition. Change the brain and export it again. */\n"
            f"#ifndef {macro}_BRAIN_H\n#define {macro}_BRAIN_H",
            self._preface(),
            '#include "volition.h"',
            f"#define {macro}_SIGNATURE UINT64_C({signature_of(tables, self._params):#018x})",
            self._enum("action", tables.actions, f"    {macro}_ACTION_COUNT\n"),
            self._enum("list", tables.lists),
            self._enum("param", self._params),
            self._enum("reader", readers),
            *(
                self._enum(snake_case(name, "input"), each.one_of or ())
                for name, each in self._inputs.items()
            ),
            *map(self._targets, tables.lists),
            self._context(),
            self._load(),
            "#endif\n",
        ]
        return "\n\n".join(filter(None, parts))

    def _preface(self) -> str:
        lines = "\n * ".join(textwrap.wrap(self._notes.preface, width=100))
        return f"/* {lines} */" if lines else ""

    def _enum(self, kind: str, names: Iterable[str], last: str = "") -> str:
        constants = [
            (self._globals.add(f"{self._macro}_{kind}_{snake_case(name, 'n')}".upper()), name)
            for name in names
        ]
        lines = "".join(f"    {constant}, /* {in_comment(name)} */\n" for constant, name in constants)
        return f"enum {{\n{lines}{last}}};" if lines or last else ""

    def _field(self, scope: CScope, name: str) -> tuple[str, str]:
        """Return an input's identifier, and its line in a struct."""
        field, declared = scope.add(snake_case(name, "input")), self._inputs.get(name)
        if declared is None:
            meaning = "a param; VOL_MISSING leaves it to the mind"
        elif name in self._notes.meanings:
            meaning = self._notes.meanings[name]
        elif declared.one_of is not None:
            meaning = f"one of {self._macro}_{snake_case(name, 'input').upper()}_..."
        else:
            meaning = "0 or 1" if declared.type == BOOL else f"{declared.low:g} to {declared.high:g}"
        return field, f"    double {field}; /* {in_comment(name)}: {meaning} */\n"

    def _targets(self, name: str) -> str:
        word, scope = snake_case(name, "list"), CScope(["id"])
        struct = self._globals.add(f"{self._type}{pascal_case(word)}Item")
        fields = "".join(self._field(scope, each)[1] for each in self._tables.columns[name])
        return f"""\
/* One target in the list {in_comment(name)}. */
typedef struct {struct} {{
    VolId id;
{fields}}} {struct};

/* The items must last until the decision is made. */
static inline VolTargets {self._globals.add(f"{self._name}_{word}")}(const {struct}* items, int count) {{
    VolTargets targets = {{items, count, NULL}};
    return targets;
}}"""

    def _context(self) -> str:
        struct, scope = f"{self._type}Inputs", CScope()
        values = [
            self._field(scope, each) for each in [*self._tables.columns[None], *context_params(self._params)]
        ]
        lists = [(scope.add(snake_case(each, "list")), each) for each in self._tables.lists]
        fields = [line for _, line in values]
        fields += [f"    VolTargets {field}; /* {in_comment(name)} */\n" for field, name in lists]
        defaults = ["VOL_MISSING"] * len(values) + ["{NULL, 0, NULL}"] * len(lists)
        first_list = (
            f"(const VolTargets*)((const char*)inputs + offsetof({struct}, {lists[0][0]}))"
            if lists
            else "NULL"
        )
        declarations = "".join(fields) or "    double unused; /* C allows no empty struct. */\n"
        return f"""\
typedef struct {struct} {{
{declarations}}} {struct};

/* Returns inputs that are all missing, with no targets. */
static inline {struct} {self._name}_default_inputs(void) {{
    {struct} inputs = {{{", ".join(defaults) or "0"}}};
    return inputs;
}}

/* Returns a context that points at the inputs, and so sees later changes to them. */
static inline VolContext {self._name}_context(const {struct}* inputs) {{
    VolContext context = {{(const double*)inputs, NULL, NULL, NULL, NULL}};
    context.lists = {first_list};
    return context;
}}"""

    def _load(self) -> str:
        return f"""\
/* Does what vol_brain_load does, and refuses a brain that does not fit this header. */
static inline VolStatus {self._name}_load(
    const void* bytes, size_t size, const VolAllocator* allocator, VolBrain** brain) {{
    VolStatus status = vol_brain_load(bytes, size, allocator, brain);
    if (status != VOL_OK || vol_brain_signature(*brain) == {self._macro}_SIGNATURE) return status;
    vol_brain_destroy(*brain);
    *brain = NULL;
    return VOL_OTHER_INTERFACE;
}}"""
