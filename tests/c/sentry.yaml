# A small brain that uses every part of the C runtime. The tests export it with `visible` as a reader.
volition: 1
inputs:
  health: {range: [0, 100]}
  stance: {one_of: [standing, prone]}
  distance: {range: [0, 20], of: foes}
  visible: {type: bool, of: foes}
  close: {count_of: foes, where: [{input: distance, below: 5}], range: [0, 4]}
params:
  nerve: {value: 0.5, range: [0.1, 1], from: nerve}
fallback: rest
actions:
  rest: {weight: 0.125}
  shoot:
    targets: foes
    tags: [attack]
    data: {sound: bang}
    weight: nerve
    inertia: 0.5
    requires:
      - visible
      - {input: stance, is: standing}
      - {input: $target.since_failed, at_least: 10}
      - {input: $target.team.attack, below: 1}
    consider: [{input: distance, invert: true}]
  flee:
    rank: 1
    rank_from: 0.5
    hold: 2
    cooldown: 5
    consider:
      - {input: health, invert: true}
      - {input: close}
