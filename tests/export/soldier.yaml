# A brain that uses every kind of input, memory, teams, tags and data.
inputs:
  armed: bool
  stance: {one_of: [standing, crouched, prone]}
  health: {range: [0, 100]}
  distance: {range: [0, 30], of: enemies}
  kind: {one_of: [grunt, medic, tank], of: enemies}
  close: {count_of: enemies, where: [{input: distance, below: 8}], range: [0, 4]}
  friends: {count_of: allies, range: [0, 4]}
  nearest: {min_of: distance}
  usual: {mean_of: distance, where: [{not: {input: kind, is: tank}}]}
  pressure: {formula: "close / max(health, 1)", range: [0, 0.1]}
  behind: {formula: distance - nearest, range: [0, 20]}
considerations:
  near: {input: distance, invert: true, curve: power}
remembers: 3
fallback: wait
actions:
  wait: {weight: 0}
  strike:
    tags: [melee]
    data: {animation: swing, damage: 7.5, loud: true, frames: [3, 9], note: "a \"b\" é", none: null}
    targets: enemies
    requires:
      - armed
      - {not: {input: stance, is: prone}}
      - {input: $since.melee, at_least: 1}
      - {input: $target.since_failed, at_least: 10}
      - {input: $target.team.melee, below: 2}
    consider:
      - {use: near, exponent: 1.5}
      - {input: kind, scores: {medic: 1, grunt: 0.6}}
  kick:
    tags: [melee]
    targets: enemies
    starts_if: [{any: [$last.strike, $target.current]}]
    cooldown: 2
    consider:
      - {input: behind, invert: true}
      - {input: $target.count, range: [0, 3], invert: true}
  retreat:
    requires: [{input: $team, below: 1}]
    consider:
      - {input: pressure}
      - {input: $elapsed, range: [0, 3], invert: true}
  regroup:
    weight: 0.5
    consider: [{input: friends}, {input: usual}, {input: $since_finished, range: [0, 5]}]
