# Inputs and params, as docs/rules.md has them.

# Values

- name: a bool is a number, and infinities clamp
  brain: &health {inputs: {health: {range: [0, 200]}}, actions: {a: {consider: [{input: health}]}}}
  steps:
    - {when: {health: true}, choose: a, score: 0.005}
    - {when: {health: .inf}, choose: a, score: 1}
    - {when: {health: -.inf}, choose: null, score: 0}

- name: minus infinity is a value, and not missing
  brain: {inputs: {health: {}}, actions: {a: {consider: [{input: health, invert: true}]}}}
  steps:
    - {when: {health: -.inf}, choose: a, score: 1}

- name: a Reading brings its own range, for one decision
  brain: *health
  steps:
    - {when: {health: {value: 30, range: [20, 60]}}, choose: a, score: 0.25}
    - {when: {health: {value: 99, range: [20, 60]}}, choose: a, score: 1}
    - {when: {health: 100}, choose: a, score: 0.5}

- name: a consideration's own range replaces even a Reading's
  brain:
    inputs: {health: {range: [0, 200]}}
    actions: {a: {consider: [{input: health, range: [20, 60], invert: true}]}}
  steps:
    - {when: {health: {value: 30, range: [0, 1000]}}, choose: a, score: 0.75}

- name: each target's Reading has its own range
  brain: &hit {dials: {hit: {targets: foes}}}
  steps:
    - when: {foes: [{id: orc, hit: {value: 50, range: [0, 100]}}, {id: imp, hit: {value: 3, range: [0, 4]}}]}
      choose: hit
      target: imp
      score: 0.75

- name: a precondition takes a Reading in game units
  brain: {inputs: {ammo: {}}, actions: {shoot: {requires: [{input: ammo, above: 5}]}}}
  steps:
    - {when: {ammo: {value: 6, range: [0, 2]}}, choose: shoot}
    - {when: {ammo: {value: 5, range: [0, 2]}}, choose: null}
    - {when: {ammo: {value: 6, range: [2, 2]}}, choose: null}

# Paths

- name: an input is found under its from key
  brain: {inputs: {health: {from: hp}}, actions: {a: {consider: [{input: health}]}}}
  steps:
    - {when: {hp: 0.25, health: 1}, choose: a, score: 0.25}

- name: a path leads through mappings and lists, and a key that holds dots is tried first
  brain: {inputs: {health: {from: stats.bars.1}}, actions: {a: {consider: [{input: health}]}}}
  steps:
    - {when: {stats: {bars: [1, 0.25]}}, choose: a, score: 0.25}
    - {when: {stats.bars.1: 0.5}, choose: a, score: 0.5}

# Missing inputs

- name: a missing input leaves the action out, however it is missing
  brain:
    inputs: {health: {}}
    actions: {a: {combine: max, consider: [{input: health}, {curve: constant, value: 1}]}}
  steps:
    - {choose: null}
    - {when: {health: null}, choose: null}
    - {when: {health: .nan}, choose: null}
    - {when: {health: {value: 1, range: [5, 5]}}, choose: null}
    - {when: {health: {value: 1, range: [5, 0]}}, choose: null}
    - {when: {health: {value: 1, range: [0, null]}}, choose: null}
    - {when: {health: {value: 1, range: [0, .inf]}}, choose: null}
    - {when: {health: {value: null, range: [0, 1]}}, choose: null}
    - {when: {health: 0}, choose: a}
    - {without: [health], choose: null}

- name: an action is left out though the missing input could not matter
  brain:
    inputs: {a: {}, b: {}}
    actions:
      x:
        consider:
          - {input: a, curve: piecewise, pieces: [{input: b, until: 0.1}, {curve: constant, value: 1}]}
      y: {consider: [{combine: max, consider: [{input: a}, {input: b}]}]}
  steps:
    - {when: {a: 1, b: null}, choose: null}
    - {when: {b: 0}, choose: x, score: 1}

- name: a NaN does not win by being listed first
  brain: {dials: {a: {}, b: {}}}
  steps:
    - {when: {a: .nan, b: 0.1}, choose: b}

- name: a target with a NaN does not win by being given first
  brain: *hit
  steps:
    - {when: {foes: [{id: orc, hit: .nan}, {id: elf, hit: 0.1}]}, choose: hit, target: elf}

- name: a target's missing input leaves out that target alone, and only for actions that name it
  brain: {dials: {hit: {targets: foes}, hug: {targets: foes}}}
  steps:
    - when: {foes: [{id: orc, hit: .nan, hug: 0.2}, {id: elf, hit: 0.1}]}
      choose: hug
      target: orc
    - {among: [hit], choose: hit, target: elf}

- name: a list of targets that is absent or null leaves its action out
  brain: {dials: {hit: {targets: foes}, rest: {}}}
  steps:
    - {when: {rest: 0.1}, choose: rest}
    - {when: {foes: null}, choose: rest}

- name: without a hold, the running action is left out when its input goes missing
  brain: {dials: {a: {inertia: 1}, b: {}}}
  steps:
    - {when: {a: 1, b: 0.1}, choose: a}
    - {when: {a: null}, choose: b}

# Params

- name: a param is the context's, else the mind's own, else the brain's
  brain: &moody
    params: {w: {value: 0.5, range: [0.2, 0.8], from: mood}}
    dials: {a: {weight: w}}
  steps:
    - {when: {a: 1}, choose: a, score: 0.5}
    - {set: {w: 0.6}}
    - {choose: a, score: 0.6}
    - {when: {mood: 0.3}, choose: a, score: 0.3, params: {w: 0.6}}
    - {when: {mood: null}, choose: a, score: 0.6}
    - {when: {mood: .nan}, choose: a, score: 0.6}
    - {set: {w: null}, params: {w: 0.5}}
    - {choose: a, score: 0.5}

- name: a param from the context is held within its range
  brain: *moody
  steps:
    - {when: {a: 1, mood: -5}, choose: a, score: 0.2}
    - {when: {mood: .inf}, choose: a, score: 0.8}
    - {without: [mood], choose: a, score: 0.5}

- name: a mind's own param is held within its range
  brain: *moody
  steps:
    - {set: {w: 9.5}, params: {w: 0.8}}
    - {when: {a: 1}, choose: a, score: 0.8}
    - {set: {w: -1}, params: {w: 0.2}}

- name: a param may read the same key as an input
  brain: {params: {w: {value: 1, range: [0, 4], from: a}}, dials: {a: {weight: w}}}
  steps:
    - {when: {a: 0.5}, choose: a, score: 0.25}
    - {when: {a: 3}, choose: a, score: 3}

- name: a param stands for inertia
  brain: {params: {p: {value: 0, range: [0, 1], from: mood}}, dials: {a: {inertia: p}, b: {}}}
  steps:
    - {when: {a: 0.5, b: 0}, choose: a}
    - {when: {b: 0.7, mood: 0.5}, choose: a}
    - {when: {mood: 0.25}, choose: b}

- name: a param stands for rank_from
  brain: {params: {p: {value: 1, range: [0, 1], from: mood}}, dials: {a: {rank: 1, rank_from: p}, b: {}}}
  steps:
    - {when: {a: 0.5, b: 0.9}, choose: b}
    - {when: {mood: 0.5}, choose: a}

- name: a param stands for a hold
  brain: {params: {p: {value: 1, range: [0, 9], from: mood}}, dials: {a: {hold: p}, b: {}}}
  steps:
    - {at: 0, when: {a: 0.5, b: 0, mood: 4}, choose: a}
    - {at: 3.9, when: {b: 1}, choose: a}
    - {at: 4, choose: b}

- name: a param stands for a number of a curve
  brain:
    inputs: {x: {}}
    params: {p: {value: 1, range: [1, 3], from: mood}}
    actions: {a: {consider: [{input: x, curve: power, exponent: p}]}}
  steps:
    - {when: {x: 0.5}, choose: a, score: 0.5}
    - {when: {mood: 2}, choose: a, score: 0.25}
