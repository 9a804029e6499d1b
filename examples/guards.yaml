# The guards' brain. Edit and save it while guards.py runs, and they change at once.
volition: 1
inputs:
  health: {range: [0, 100]}
  distance: {range: [0, 220], of: thieves}   # in pixels; they notice nobody further away
  loot: {range: [0, 4], of: thieves}
params:
  panic: {value: 0.55, range: [0.3, 0.9]}    # the share of health lost at which fear sets in
fallback: patrol
actions:
  patrol: {weight: 0.1}
  chase:
    targets: thieves
    inertia: 0.4                             # stays on one thief unless another is clearly better
    hold: 0.5
    consider:
      - {input: distance, invert: true, curve: power, exponent: 0.5}
      - {input: loot, scale: 0.5, offset: 0.5}
      - {input: health, range: [30, 60]}
  flee:
    targets: thieves
    rank: 1                                  # from a score of 0.5 it beats everything, even a hold
    rank_from: 0.5
    inertia: 0.5
    hold: 1
    consider:
      - {input: health, invert: true, curve: logistic, midpoint: panic, steepness: 20}
      - {input: distance, invert: true, range: [60, 160]}
  heal:
    hold: until_finished
    consider:
      - {input: health, invert: true, range: [20, 70]}
