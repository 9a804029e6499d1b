# A guard who patrols, chases the nearest enemy, attacks, heals and flees.
# Try: volition decide guard health=20 potions=1
volition: 1
inputs:
  health: {range: [0, 100]}
  potions: {range: [0, 5]}
  distance: {range: [0, 30], of: enemies}   # read from each of the context's `enemies`
params:
  panic: {value: 0.7, range: [0.4, 0.9]}    # the share of health lost at which fear sets in
select: best
fallback: patrol
actions:
  patrol: {weight: 0.2}
  chase:
    targets: enemies
    inertia: 0.25                           # stays on one enemy unless another is clearly better
    hold: 1
    consider:
      - {input: distance, invert: true, scale: 0.8}
      - {input: health, range: [20, 60]}    # 0 at 20, 1 from 60 up
  attack:
    targets: enemies
    requires: [{input: distance, below: 2}]
    inertia: 0.25
    consider:
      - {input: health, range: [10, 50]}
  heal:
    requires: [{input: potions, above: 0}]
    hold: 2
    cooldown: 10
    consider:
      - {input: health, invert: true, curve: power, exponent: 2}
  flee:
    targets: enemies
    rank: 1                                 # from a score of 0.8 it beats everything, even a hold
    rank_from: 0.8
    inertia: 0.25
    cooldown: 5
    consider:
      - {input: health, invert: true, curve: logistic, midpoint: panic, steepness: 12}
      - {input: distance, invert: true, range: [10, 30]}
