# A brain that uses every part of the language, for language.py.
inputs:
  armed: bool
  stance: {one_of: [standing, crouched, prone]}
  health: {range: [0, 100]}
  distance: {range: [0, 30], of: enemies}
  kind: {one_of: [grunt, medic, tank], of: enemies}
  close: {count_of: enemies, where: [{input: distance, below: 8}], range: [0, 4]}
  nearest: {min_of: distance}
  pressure: {formula: "close / max(health, 1)", range: [0, 0.2]}
params: {nerve: 40}
considerations:
  near: {input: distance, invert: true, curve: power}
actions:
  strike:
    tags: [melee]
    data: {animation: swing}
    targets: enemies
    requires:
      - {not: {input: stance, is: prone}}
      - {input: $since.melee, at_least: 3}
      - {input: $target.since_failed, at_least: 10}
      - {input: $target.team.strike, below: 2}
    consider:
      - {use: near, exponent: 3}
      - {input: kind, scores: {medic: 1, grunt: 0.6}}
  shoot:
    targets: enemies
    weight: 0.6
    requires: [armed]
    consider:
      - {use: near}
      - {input: $target.current, scale: 0.25, offset: 0.75}
  grenade:
    requires: [{input: $count, below: 3}, {any: [{input: close, at_least: 4}, {input: nearest, below: 1}]}]
  retreat:
    starts_if: [{input: health, below: nerve}]
    consider:
      - {combine: max, curve: power, consider: [{input: pressure}, {input: health, invert: true}]}
  patrol:
    weight: 0.2
    consider: [{input: $elapsed, range: [0, 30], invert: true}]
