# Steps 1 to 4 of docs/rules.md: candidates, inertia, threshold and rank.

# Candidates

- name: the highest score wins
  brain: &three {dials: {a: {}, b: {}, c: {}}}
  steps:
    - {when: {a: 0.2, b: 0.7, c: 0.4}, choose: b, score: 0.7, changed: true}

- name: an action is scored once for each target
  brain: {dials: {hit: {targets: foes}}}
  steps:
    - when: {foes: [{id: orc, hit: 0.3}, {id: elf, hit: 0.8}, {id: imp, hit: 0.5}]}
      choose: hit
      target: elf
      row: 1
      score: 0.8

- name: an empty list of targets leaves its action out
  brain: &hit_or_rest {dials: {hit: {targets: foes}, rest: {}}}
  steps:
    - {when: {foes: [], rest: 0.1}, choose: rest}

- name: an empty list of targets is not missing under strict
  brain: *hit_or_rest
  strict: true
  steps:
    - {when: {foes: [], rest: 0.1}, choose: rest}

- name: among leaves out the other actions, for one decision
  brain: *three
  steps:
    - {when: {a: 0.9, b: 0.1, c: 0}, among: [b], choose: b, then: finish}
    - {among: [], choose: null}
    - {choose: a}

- name: the order of among settles no tie
  brain: *three
  steps:
    - {when: {a: 0.5, b: 0.5, c: 0.5}, among: [c, b], choose: b}

- name: a bare precondition needs a value that is not zero, and takes no part in the score
  brain: {inputs: {ammo: {}}, actions: {shoot: {weight: 0.4, requires: [ammo]}}}
  steps:
    - {when: {ammo: 0}, choose: null, score: 0}
    - {when: {ammo: false}, choose: null, score: 0}
    - {when: {ammo: -3}, choose: shoot, score: 0.4}

- name: above is strict, and in game units though the range ends at 1
  brain: {inputs: {ammo: {}}, actions: {shoot: {weight: 0.4, requires: [{input: ammo, above: 5}]}}}
  steps:
    - {when: {ammo: 5}, choose: null, score: 0}
    - {when: {ammo: 6}, choose: shoot, score: 0.4}

- name: below is strict, and a missing input does not pass it
  brain: {inputs: {ammo: {}}, actions: {shoot: {weight: 0.4, requires: [{input: ammo, below: 2}]}}}
  steps:
    - {when: {ammo: 2}, choose: null, score: 0}
    - {when: {ammo: null}, choose: null, score: 0}
    - {when: {ammo: 0}, choose: shoot, score: 0.4}

- name: above and below make a window
  brain: {inputs: {ammo: {}}, actions: {shoot: {weight: 0.4, requires: [{input: ammo, above: 1, below: 3}]}}}
  steps:
    - {when: {ammo: 2}, choose: shoot, score: 0.4}
    - {when: {ammo: 1}, choose: null}
    - {when: {ammo: 3}, choose: null}

- name: every precondition must pass
  brain: {inputs: {ammo: {}, armed: {}}, actions: {shoot: {requires: [ammo, armed]}}}
  steps:
    - {when: {ammo: 1, armed: false}, choose: null}
    - {when: {ammo: 0, armed: true}, choose: null}
    - {when: {ammo: 1}, choose: shoot}

- name: a precondition is tested for each target
  brain: {dials: {hit: {targets: foes, requires: [{input: hit, below: 0.6}]}}}
  steps:
    - {when: {foes: [{id: orc, hit: 0.9}, {id: elf, hit: 0.5}]}, choose: hit, target: elf}

# Inertia

- name: the running score counts one plus inertia times, and is reported without it
  brain: {dials: {b: {}, a: {inertia: 0.5}}}
  steps:
    - {when: {a: 0.5, b: 0}, choose: a}
    - {when: {b: 0.75}, choose: a, score: 0.5}
    - {when: {b: 0.76}, choose: b, score: 0.76}

- name: inertia above one counts as one
  brain: {dials: {b: {}, a: {inertia: 9}}}
  steps:
    - {when: {a: 0.5, b: 0}, choose: a}
    - {when: {b: 1}, choose: a, score: 0.5}
    - {when: {a: 0.3, b: 0.61}, choose: b}

- name: inertia below zero counts as zero
  brain: {dials: {b: {}, a: {inertia: -1}}}
  steps:
    - {when: {a: 0.5, b: 0}, choose: a}
    - {when: {b: 0.5}, choose: a, score: 0.5}

- name: inertia can be set aside for one decision
  brain: {dials: {a: {inertia: 1}, b: {}}}
  steps:
    - {when: {a: 0.5, b: 0}, choose: a}
    - {when: {b: 0.4}, inertia: false, choose: a}
    - {when: {b: 0.6}, choose: a}
    - {inertia: false, choose: b}

- name: two targets that trade places by a hair cause no switching
  brain: {dials: {hit: {targets: foes, inertia: 0.1}}}
  steps:
    - &orc_ahead {when: {foes: [{id: orc, hit: 0.51}, {id: elf, hit: 0.5}]}, choose: hit, target: orc}
    - &elf_ahead {when: {foes: [{id: orc, hit: 0.5}, {id: elf, hit: 0.51}]}, choose: hit, target: orc}
    - *orc_ahead
    - *elf_ahead
    - {when: {foes: [{id: orc, hit: 0.5}, {id: elf, hit: 0.56}]}, choose: hit, target: elf}

- name: inertia stops flicker at the threshold and at rank_from
  brain: {dials: {a: {inertia: 0.5, rank: 1, rank_from: 0.75}, b: {}}, threshold: 0.625}
  steps:
    - {when: {a: 0.75, b: 0.9}, choose: a}
    - {when: {a: 0.5}, choose: a, score: 0.5}
    - {when: {a: 0.49}, choose: b}

- name: a lingering action keeps its inertia after finish, and choosing nothing does not end that
  brain: &lingering {dials: {a: {inertia: 0.5, linger: true}, b: {}}}
  steps:
    - {when: {a: 0.5, b: 0}, choose: a, then: finish}
    - {when: {a: 0}, choose: null}
    - {when: {a: 0.5, b: 0.6}, choose: a, changed: true}

- name: without linger, inertia ends at finish
  brain: {dials: {a: {inertia: 0.5}, b: {}}}
  steps:
    - {when: {a: 0.5, b: 0}, choose: a, then: finish}
    - {when: {a: 0}, choose: null}
    - {when: {a: 0.5, b: 0.6}, choose: b, changed: true}

- name: lingering ends when another action is chosen
  brain: *lingering
  steps:
    - {when: {a: 0.5, b: 0}, choose: a, then: finish}
    - {when: {b: 1}, choose: b, then: finish}
    - {when: {b: 0.6}, choose: b}

- name: an action that stops without finish does not linger
  brain: *lingering
  steps:
    - {when: {a: 0.5, b: 0}, choose: a}
    - {when: {a: 0}, choose: null}
    - {when: {a: 0.5, b: 0.6}, choose: b}

- name: setting inertia aside covers a lingering action too
  brain: *lingering
  steps:
    - {when: {a: 0.5, b: 0}, choose: a, then: finish}
    - {when: {b: 0.6}, inertia: false, choose: b}

- name: a lingering action is not running, so it wins no tie
  brain: {dials: {b: {}, a: {inertia: 0.5, linger: true}}}
  steps:
    - {when: {a: 0.5, b: 0}, choose: a, then: finish}
    - {when: {b: 0.75}, choose: b}

- name: only the finished target lingers
  brain: {dials: {hit: {targets: foes, inertia: 0.5, linger: true}}}
  steps:
    - {when: {foes: [{id: orc, hit: 0.5}]}, choose: hit, target: orc, then: finish}
    - {when: {foes: [{id: elf, hit: 0.6}, {id: orc, hit: 0.5}]}, choose: hit, target: orc, changed: true}

- name: lingering does not lift a cooldown, and outlasts it
  brain: {dials: {a: {inertia: 0.5, linger: true, cooldown: 2}, b: {}}}
  steps:
    - {at: 0, when: {a: 0.5, b: 0}, choose: a, then: finish}
    - {at: 1, choose: null}
    - {at: 2, when: {b: 0.6}, choose: a}

# Threshold and rank

- name: a score of zero does not pass the default threshold
  brain: *three
  steps:
    - {when: {a: 0, b: 0, c: 0}, choose: null}

- name: a score must be above the threshold
  brain: {dials: {a: {}}, threshold: 0.25}
  steps:
    - {when: {a: 0.25}, choose: null}
    - {when: {a: 0.26}, choose: a}

- name: a rank holds from rank_from
  brain: &meal {dials: {tv: {}, eat: {rank: 1, rank_from: 0.75}}}
  steps:
    - {when: {tv: 0.9, eat: 0.75}, top: 1, choose: eat, then: finish}
    - {when: {eat: 0.74}, top: 1, choose: tv}

- name: a rank holds from rank_from under a random selector, and is applied before top
  brain: *meal
  steps:
    - {when: {tv: 0.9, eat: 0.75}, select: random, top: 1, choose: eat, then: finish}
    - {when: {eat: 0.74}, select: random, top: 1, choose: tv}

- name: below rank_from an action still competes at rank zero
  brain: *meal
  steps:
    - {when: {tv: 0.3, eat: 0.5}, choose: eat}

- name: a rank does not save a candidate from the threshold
  brain: &ranks {dials: {a: {rank: 5}, b: {}, c: {rank: 2}, d: {rank: 2}}}
  steps:
    - {when: {a: 0, b: 0.1, c: 0, d: 0}, choose: b}

- name: only the highest rank stays, and scores decide within it
  brain: *ranks
  steps:
    - {when: {a: 0.1, b: 1, c: 0.3, d: 0.4}, choose: a}
    - {when: {a: 0}, choose: d}

- name: each target reaches rank_from on its own score
  brain: {dials: {rest: {}, hit: {targets: foes, rank: 1, rank_from: 0.75}}}
  steps:
    # Were the orc or rest among the candidates, the first draw of seed 0 (0.652) would not pick the elf.
    - when: {rest: 1, foes: [{id: elf, hit: 0.8}, {id: orc, hit: 0.7}]}
      select: random
      choose: hit
      target: elf
