"""Carry what the designer has set up and is looking at through a rename."""

from __future__ import annotations

import dataclasses
from typing import Any

from volition.studio.state.data_paths import Data
from volition.studio.state.editing.mentions import LISTS, input_with_values
from volition.studio.state.editing.rename_history import Rename
from volition.studio.state.editing.renaming import renamed_in_pattern
from volition.studio.state.page_state import PageState
from volition.studio.state.trying.mind_setup import MindSetup
from volition.studio.state.trying.try_inputs import InputRef


def renamed_values(values: Data, rename: Rename) -> Data:
    """Return the sliders' values under the new name."""

    def entry(name: str, value: Any) -> tuple[str, Any]:
        if isinstance(value, list):
            return rename.of_name(LISTS, name), [renamed_values(target, rename) for target in value]
        if name == input_with_values(rename.table) and value == rename.old:
            return name, rename.new
        return rename.of_name("params", rename.of_name("inputs", name)), value

    return dict(entry(name, value) for name, value in values.items())


def renamed_setup(setup: MindSetup, rename: Rename) -> MindSetup:
    def action(name: str) -> str:
        return rename.of_name("tags", rename.of_name("actions", name))

    return dataclasses.replace(
        setup,
        running=setup.running and (action(setup.running[0]), setup.running[1]),
        lingering=setup.lingering and (action(setup.lingering[0]), setup.lingering[1]),
        last=setup.last and action(setup.last),
        facts={fact._replace(subject=action(fact.subject)): value for fact, value in setup.facts.items()},
        cooldowns={action(name): left for name, left in setup.cooldowns.items()},
    )


def rename_in_view(view: PageState, rename: Rename) -> None:
    def axis(ref: InputRef | None) -> InputRef | None:
        if ref is None:
            return None
        list_name = ref.list_name and rename.of_name(LISTS, ref.list_name)
        return InputRef(rename.of_name("inputs", ref.input), list_name, ref.row)

    view.part = view.part and (view.part[0], rename.of_name(*view.part))
    view.curve, view.opened_locks = rename.of_path(view.curve), rename.of_path(view.opened_locks)
    view.pinned = frozenset(map(rename.of_path, view.pinned))
    view.on_map = view.on_map and view.on_map._replace(
        name=rename.of_name(view.on_map.table, view.on_map.name)
    )
    view.x_input, view.y_input = axis(view.x_input), axis(view.y_input)
    view.opened = view.opened and (rename.of_name("actions", view.opened[0]), view.opened[1])
    view.unlocked = frozenset(renamed_in_pattern(each, rename.old, rename.new) for each in view.unlocked)
