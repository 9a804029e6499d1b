# Kinds of input, preconditions and reuse, as docs/inputs.md has them.

# Names

- name: a one_of input scores by name, and a name that is not listed scores 0
  brain: &stances
    inputs: {stance: {one_of: [standing, crouched, prone]}}
    actions:
      fire: {consider: [{input: stance, scores: {prone: 1, crouched: 0.75}}]}
      walk: {weight: 0.5}
  steps:
    - {when: {stance: prone}, choose: fire, score: 1}
    - {when: {stance: crouched}, choose: fire, score: 0.75}
    - {when: {stance: standing}, choose: walk}
    - {when: {stance: null}, choose: walk}

- name: a target's name is tested with is, and a param may be its score
  brain:
    params: {dread: 0.25}
    inputs: {kind: {one_of: [grunt, medic, tank], of: foes}}
    actions:
      hit:
        targets: foes
        requires: [{input: kind, is: [grunt, tank]}]
        consider: [{input: kind, scores: {medic: 1, grunt: 0.5, tank: dread}}]
  steps:
    - when: {foes: [{id: m, kind: medic}, {id: t, kind: tank}, {id: g, kind: grunt}]}
      choose: hit
      target: g
    - {set: {dread: 0.75}}
    - {choose: hit, target: t, score: 0.75}

# Counts and aggregates

- name: a count takes the targets for which all of where is true
  brain:
    inputs:
      distance: {range: [0, 30], of: foes}
      armed: {type: bool, of: foes}
      close: {count_of: foes, where: [{input: distance, below: 8}, armed], range: [0, 4]}
    actions: {flee: {consider: [{input: close}]}, stay: {weight: 0.125}}
  steps:
    - when:
        foes:
          - {id: a, distance: 2, armed: true}
          - {id: b, distance: 8, armed: true}
          - {id: c, distance: 1, armed: false}
          - {id: d, distance: null, armed: true}
          - {id: e, distance: 7, armed: true}
      choose: flee
      score: 0.5
    - {when: {foes: []}, choose: stay}

- name: an aggregate passes over targets that lack its input, and has that input's range
  brain: &aggregates
    inputs:
      distance: {range: [0, 32], of: foes}
      size: {of: foes}
      least: {min_of: distance}
      most: {max_of: distance}
      mean: {mean_of: distance}
      total: {sum_of: distance}
    actions:
      least: {consider: [{input: least}]}
      most: {consider: [{input: most}]}
      mean: {consider: [{input: mean}]}
      total: {consider: [{input: total, invert: true}]}
      big: {targets: foes, consider: [{input: size}], weight: 0}
  steps:
    - when: {foes: [{id: a, distance: 12, size: 1}, {id: b, distance: null, size: 1}, {id: c, distance: 4, size: 1}]}
      among: [least]
      choose: least
      score: 0.125
    - {among: [most], choose: most, score: 0.375}
    - {among: [mean], choose: mean, score: 0.25}
    - {among: [total], choose: total, score: 0.5}

- name: over no targets a sum is 0, and the other aggregates are missing
  brain: *aggregates
  steps:
    - {when: {foes: []}, among: [least, most, mean], choose: null}
    - {choose: total, score: 1}

- name: an action with targets may compare each with an aggregate of the same list
  brain:
    inputs:
      health: {range: [0, 100], of: foes}
      usual: {mean_of: health}
      weakness: {formula: usual - health, range: [0, 40]}
      weak: {count_of: foes, where: [{input: weakness, above: 0}]}
    actions: {hit: {targets: foes, requires: [{input: weak, is: 2}], consider: [{input: weakness}]}}
  steps:
    - when: {foes: [{id: a, health: 40}, {id: b, health: 30}, {id: c, health: 80}]}
      choose: hit
      target: b
      score: 0.5
    - {when: {foes: [{id: a, health: 70}, {id: b, health: 30}, {id: c, health: 80}]}, choose: null}

# Formulas

- name: a formula is arithmetic in game units, with the usual precedence
  brain:
    params: {k: 2}
    inputs:
      a: [0, 1]
      b: [0, 1]
      f: {formula: "-a ** 2 + k * hypot(a, b) + sqrt(abs(-b)) / min(b, 9, k)", range: [0, 8]}
    actions: {go: {consider: [{input: f}]}}
  steps:
    - {when: {a: 3, b: 4}, choose: go, score: 0.25}  # -9 + 10 + 1

- name: a formula is missing when an operand is, or when it gives no finite number
  brain:
    inputs:
      a: [0, 1]
      b: [0, 1]
      f: {formula: "max(sqrt(a), 0) / b"}
    actions: {go: {consider: [{input: f, offset: 1}]}, stay: {weight: 0.5}}
  steps:
    - {when: {a: 4, b: 1}, choose: go}
    - {when: {a: null}, choose: stay}
    - {when: {a: -1}, choose: stay}
    - {when: {a: 4, b: 0}, choose: stay}
    - {when: {a: 0}, choose: stay}

# Preconditions

- name: at_least and at_most take in their ends
  brain:
    inputs: {ammo: [0, 9]}
    actions: {fire: {requires: [{input: ammo, at_least: 2, at_most: 4}]}}
  steps:
    - {when: {ammo: 1.75}, choose: null}
    - {when: {ammo: 2}, choose: fire}
    - {when: {ammo: 4}, choose: fire}
    - {when: {ammo: 4.25}, choose: null}

- name: not keeps an unknown test unknown
  brain:
    inputs: {seen: bool}
    actions: {sneak: {requires: [{not: seen}]}}
  steps:
    - {when: {seen: false}, choose: sneak}
    - {when: {seen: true}, choose: null}
    - {when: {seen: null}, choose: null}

- name: any is true when one part is, though another is missing
  brain:
    inputs: {key: bool, axe: bool}
    actions: {open: {requires: [{any: [key, axe]}]}}
  steps:
    - {when: {key: null, axe: true}, choose: open}
    - {when: {axe: false}, choose: null}
    - {when: {key: true}, choose: open}

- name: all is false when one part is, though another is missing
  brain:
    inputs: {dark: bool, alone: bool}
    actions: {rest: {requires: [{not: {all: [dark, alone]}}]}}
  steps:
    - {when: {dark: null, alone: false}, choose: rest}
    - {when: {alone: true}, choose: null}
    - {when: {dark: true}, choose: null}

- name: a hold outlasts an unknown any, and not a false one
  brain:
    inputs: {key: bool, axe: bool}
    actions: {open: {requires: [{any: [key, axe]}], hold: until_finished}, wait: {weight: 0.5}}
  steps:
    - {when: {key: true, axe: false}, choose: open}
    - {when: {key: null}, choose: open}
    - {when: {key: false}, choose: wait}

- name: a param may stand for a limit
  brain:
    params: {nerve: 30}
    inputs: {health: [0, 100]}
    actions: {flee: {requires: [{input: health, below: nerve}]}}
  steps:
    - {when: {health: 40}, choose: null}
    - {set: {nerve: 41}}
    - {choose: flee}

- name: a param may stand for an end of a range, and an empty range is a step at its low end
  brain:
    params: {reach: 18}
    inputs: {distance: [0, 100]}
    actions: {run: {consider: [{input: distance, range: [10, reach]}]}}
  steps:
    - {when: {distance: 12}, choose: run, score: 0.25}
    - {set: {reach: 5}}
    - {choose: run, score: 1}
    - {when: {distance: 9}, choose: null}

- name: starts_if is needed to start, and not to go on
  brain:
    inputs: {stamina: [0, 100]}
    actions:
      sprint: {starts_if: [{input: stamina, at_least: 50}], requires: [{input: stamina, above: 0}]}
      walk: {weight: 0.5}
  steps:
    - {when: {stamina: 40}, choose: walk}
    - {when: {stamina: 50}, choose: sprint}
    - {when: {stamina: 10}, choose: sprint}
    - {when: {stamina: 0}, choose: walk}
    - {when: {stamina: 10}, choose: walk}

- name: starts_if applies to another target of the running action
  brain: {inputs: {calm: bool}, dials: {hit: {targets: foes, starts_if: [calm]}}}
  steps:
    - {when: {calm: true, foes: [{id: a, hit: 0.5}]}, choose: hit, target: a}
    - {when: {calm: false, foes: [{id: a, hit: 0.5}, {id: b, hit: 1}]}, choose: hit, target: a}

- name: a run as the fallback does not get past starts_if
  brain:
    inputs: {tired: bool}
    fallback: rest
    actions: {rest: {starts_if: [tired]}}
  steps:
    - {when: {tired: false}, choose: rest, score: 0}
    - {choose: rest, score: 0}
    - {when: {tired: true}, choose: rest, score: 1}

# Reuse

- name: keys beside use replace those of the named consideration
  brain:
    inputs: {distance: [0, 8], noise: [0, 8]}
    considerations: {near: {input: distance, invert: true, curve: power, exponent: 2}}
    actions:
      plain: {consider: [{use: near}]}
      steep: {consider: [{use: near, exponent: 3}]}
      loud: {consider: [{use: near, input: noise, invert: false}]}
  steps:
    - {when: {distance: 4, noise: 6}, among: [plain], choose: plain, score: 0.25}
    - {among: [steep], choose: steep, score: 0.125}
    - {among: [loud], choose: loud, score: 0.5625}

- name: a group's invert and curve apply to its combined score
  brain:
    inputs: {a: [0, 1], b: [0, 1]}
    actions:
      go: {consider: [{combine: mean, invert: true, curve: power, exponent: 2, consider: [{input: a}, {input: b}]}]}
  steps:
    - {when: {a: 0, b: 0.5}, choose: go, score: 0.5625}
    - {when: {b: null}, choose: null}

- name: a tag in among stands for its actions
  brain: {dials: {jab: {tags: [melee]}, kick: {tags: [melee]}, fire: {}}}
  steps:
    - {when: {jab: 0.25, kick: 0.5, fire: 1}, among: [melee], choose: kick}
    - {among: [melee, fire], choose: fire}
