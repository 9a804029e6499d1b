# Changing the brain and restoring a mind, as docs/rules.md has them.

- name: state carries over to a new brain by name
  brain: &before {params: {own: 1, shared: 1}, dials: {cool: {cooldown: 9}, held: {hold: 5}}}
  steps:
    - {set: {own: 0.9}}
    - {at: 0, when: {cool: 1, held: 0}, choose: cool}
    - {at: 1, when: {cool: 0, held: 1}, choose: held}
    - swap: &after
        params: {shared: 2, own: {value: 0, range: [0, 0.5]}}
        dials: {new: {weight: own}, held: {hold: 5}, cool: {cooldown: 9, weight: shared}}
    - {at: 2, when: {new: 0.1, held: 0, cool: 1}, choose: held, changed: false}
    - {at: 6, choose: new, score: 0.05, changed: true}  # Its own 0.9 is held at 0.5.
    - {at: 10, choose: cool, score: 2, changed: true}

- name: state is restored into another brain by name
  brain: *before
  steps:
    - {set: {own: 0.9}}
    - {at: 0, when: {cool: 1, held: 0}, choose: cool}
    - {at: 1, when: {cool: 0, held: 1}, choose: held}
    - {restore: *after, running: held}
    - {at: 2, when: {new: 0.1, held: 0, cool: 1}, choose: held, changed: false}
    - {at: 6, choose: new, score: 0.05, changed: true}  # Its own 0.9 is held at 0.5.
    - {at: 10, choose: cool, score: 2, changed: true}

- name: losing the running action is a change
  brain: &a_and_b {dials: {a: {}, b: {}}}
  steps:
    - {when: {a: 1, b: 0}, choose: a}
    - {swap: &only_b {dials: {b: {}}}, running: null}
    - {choose: null, changed: true}

- name: force ends when a new brain lacks its action
  brain: *a_and_b
  steps:
    - {force: a}
    - {swap: *only_b}
    - {when: {b: 0.5}, choose: b}

- name: force carries over to a new brain that has its action
  brain: *only_b
  steps:
    - {force: b}
    - {swap: *a_and_b}
    - {when: {a: 1, b: 0}, choose: b, changed: true}

- name: a cooldown that a new brain lacks is dropped
  brain: &cooling {dials: {a: {cooldown: 9}}}
  steps:
    - {at: 0, when: {a: 1}, choose: a, then: finish}
    - {swap: *only_b}
    - {swap: *cooling}
    - {at: 1, choose: a}

- name: a cooldown keeps its length under a new brain
  brain: *cooling
  steps:
    - {at: 0, when: {a: 1}, choose: a, then: finish}
    - {swap: {dials: {a: {cooldown: 1}}}}
    - {at: 8.9, choose: null}
    - {at: 9, choose: a}

- name: a param that a new brain lacks applies again under a later one
  brain: &weighted {params: {w: 1}, dials: {a: {weight: w}}}
  steps:
    - {set: {w: 0.25}}
    - {swap: *only_b, params: {}}
    - {when: {a: 1, b: 1}, choose: b}
    - {swap: *weighted, params: {w: 0.25}}
    - {choose: a, score: 0.25}

- name: a param that a brain lacks is kept through restore
  brain: *weighted
  steps:
    - {set: {w: 0.25}}
    - {restore: *only_b, params: {}}
    - {restore: *weighted}
    - {when: {a: 1}, choose: a, score: 0.25}

- name: a restored mind goes on with its seed and its count of draws
  brain: &coin {dials: {a: {}, b: {}}, select: random}
  seed: 1  # It draws 0.368, 0.944 and 0.045. Seed 0 would draw 0.652, 0.701, 0.387, 0.656 and 0.788.
  steps:
    - {when: {a: 1, b: 1}, choose: a}
    - {restore: *coin, draws: 1}
    - {choose: b}
    - {choose: a}
    - {choose: b}  # 0.777
    - {choose: a}  # 0.219

- name: a restored mind finds its target again by its id
  brain: &hit {dials: {hit: {targets: foes, hold: 5}}}
  steps:
    - {at: 0, when: {foes: [{id: orc, hit: 0.1}]}, choose: hit, target: orc}
    - {restore: *hit}
    - {at: 1, when: {foes: [{id: elf, hit: 1}, {id: orc, hit: 0.1}]}, choose: hit, target: orc, changed: false}

- name: a restored mind keeps its starting rank and its lingering action
  brain: &keen {dials: {a: {hold: 5, rank: 1, rank_from: 0.8, inertia: 0.5, linger: true}, b: {}, mid: {rank: 1}}}
  steps:
    - {at: 0, when: {a: 0.9, b: 0, mid: 0}, choose: a}
    - {restore: *keen}
    - {at: 1, when: {a: 0.5, mid: 1}, choose: a, then: finish}
    - {restore: *keen}
    - {at: 2, when: {b: 0.6, mid: 0}, choose: a}

- name: a restored fallback still has no hold
  brain: &idle {dials: {a: {}, idle: {hold: 9}}, fallback: idle}
  steps:
    - {at: 0, when: {a: 0, idle: 0}, choose: idle}
    - {restore: *idle}
    - {at: 1, when: {a: 0.1}, choose: a}

- name: a restored mind keeps the cooldown length that the context last gave
  brain: &resting {params: {rest: {value: 1, from: rest}}, dials: {a: {cooldown: rest}}}
  steps:
    - {at: 0, when: {a: 1, rest: 4}, choose: a}
    - {restore: *resting}
    - {at: 1, do: finish}
    - {at: 4.9, choose: null}
    - {at: 5, choose: a}
