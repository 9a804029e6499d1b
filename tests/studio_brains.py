"""A brain that uses the whole language, and one that extends it."""

from volition.studio.state.editing import edits
from volition.studio.state.editing.rename_history import Rename

SOLDIER = """\
# The base.
inputs:
  armed: bool
  stance: {one_of: [standing, crouched, prone]}
  health: {range: [0, 100]}
  distance: {range: [0, 30], of: enemies}
  kind: {one_of: [grunt, healer, tank], of: enemies}
  close: {count_of: enemies, where: [{input: distance, below: 8}], range: [0, 4]}
  nearest: {min_of: distance}
  pressure: {formula: "close / max(health, nerve)", range: [0, 0.2]}
  rested: {formula: "min($since.strike, 9)", range: [0, 9]}
params:
  nerve: 40
considerations:
  near: {input: distance, invert: true, curve: power}
  trouble: {combine: max, curve: power, consider: [{input: pressure}, {input: health, invert: true}]}
remembers: 4
actions:
  strike:
    tags: [melee]
    data: {animation: swing, frames: 12, speed: 1.0, code: "007", loops: false}
    targets: enemies
    requires:
      - {not: {input: stance, is: prone}}
      - {input: $since.melee, at_least: 3}
      - {input: $target.since_failed, at_least: 10}
      - {input: $target.team.strike, below: 2}
    consider:
      - {use: near, exponent: 3}
      - {input: kind, scores: {healer: 1, grunt: 0.6}}
  shoot:
    targets: enemies
    weight: 0.6
    requires: [armed]
    consider:
      - {use: near}
      - {input: rested, scale: 0.25, offset: 0.75}
  grenade:
    requires:
      - {input: $count, below: 3}
      - {any: [{input: close, at_least: 4}, {input: nearest, below: 1}, $last.strike]}
  retreat:
    starts_if: [{input: health, below: nerve}]
    consider: [{use: trouble}]
  patrol:
    weight: 0.1
    consider: [{input: $elapsed, range: [0, nerve], curve: sine}]
goals:
  examples:
    - name: leaves alone what it could not reach
      steps:
        - when: {armed: 1, stance: standing, health: 90, enemies: [{id: a, distance: 2, kind: healer}]}
          choose: strike
          then: fail
        - {at: 4, avoid: strike}
"""
MEDIC = """\
# The medic.
extends: soldier.yaml
actions:
  shoot: {weight: 0.3}   # a poor shot
  grenade: null
  heal: {weight: 0.15}
"""


def write_squad(folder):
    (folder / "soldier.yaml").write_text(SOLDIER, encoding="utf-8")
    (folder / "medic.yaml").write_text(MEDIC, encoding="utf-8")


def rename(session, table, old, new):
    session.edit(edits.rename_part(session.version, table, old, new), Rename(table, old, new))
