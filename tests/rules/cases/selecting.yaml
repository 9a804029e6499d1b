# Steps 6 and 7 of docs/rules.md, and randomness. By the formula on that page, the first draws are:
#
#   seed  0: 0.652 0.701 0.387 0.656 0.788 0.146 0.779 0.265
#   seed  1: 0.368 0.944 0.045 0.777 0.219 0.774 0.626 0.247
#   seed -1: 0.366 0.741 0.511 0.927 0.512 0.154 0.870 0.724

# Ties and top

- name: a tie goes to the action listed first
  brain: {dials: {sleep: {}, eat: {weight: 2}}}
  steps:
    - {when: {sleep: 0.5, eat: 0.25}, choose: sleep}

- name: a tie goes to the target given first
  brain: &hit {dials: {hit: {targets: foes}}}
  steps:
    - {when: {foes: [{id: z, hit: 0.5}, {id: a, hit: 0.5}]}, choose: hit, target: z}

- name: a tie goes to the running action
  brain: &four {dials: {a: {}, b: {}, c: {}, d: {}}}
  steps:
    - {when: {a: 0, b: 1, c: 0, d: 0}, choose: b}
    - {when: {a: 0.5, b: 0.5, c: 0.5}, choose: b, changed: false}
    - {inertia: false, choose: b, changed: false, then: finish}
    - {choose: a}

- name: a tie goes to the running target
  brain: *hit
  steps:
    - {when: {foes: [{id: orc, hit: 0.5}]}, choose: hit, target: orc}
    - {when: {foes: [{id: elf, hit: 0.5}, {id: orc, hit: 0.5}]}, choose: hit, target: orc, changed: false}

- name: a tie at the top cut goes to the running action
  brain: *four
  steps:
    - {when: {a: 0, b: 1, c: 0, d: 0}, choose: b}
    - {when: {a: 0.5, b: 0.5, c: 0.5}, select: random, top: 1, choose: b, changed: false}

- name: a tie at the top cut goes to the earlier, and those kept are drawn in declared order
  brain: &best_three {dials: {a: {}, b: {}, c: {}, d: {}}, select: random, top: 3}
  seed: 1
  steps:
    - {when: {a: 0.5, b: 0.9, c: 0.5, d: 0.8}, choose: b}  # 0.368 is in the second third.
    - {choose: d}
    - {choose: a}

- name: select and top replace the brain's for one decision
  brain: *best_three
  seed: 1
  steps:
    - {when: {a: 0.9, b: 0.8, c: 0.7, d: 0.1}, select: best, choose: a, draws: 0}
    - {top: 1, choose: a, draws: 1}
    - {top: 9, choose: d}  # 0.944 of four
    - {choose: a}
    - {choose: c}  # 0.777 of three

- name: top counts each target as a candidate
  brain: {dials: {hit: {targets: foes}, rest: {}}, select: random, top: 2}
  steps:
    - when: {rest: 0.5, foes: [{id: orc, hit: 0.9}, {id: elf, hit: 0.8}, {id: imp, hit: 0.1}]}
      choose: hit
      target: elf

- name: inertia counts at the top cut
  brain: &keen {dials: {a: {inertia: 1}, b: {}}}
  steps:
    - {when: {a: 0.4, b: 0}, choose: a}
    - {when: {b: 0.7}, select: random, top: 1, choose: a}

# Draws

- name: random draws evenly and anew at each decision
  brain: &coin {dials: {a: {}, b: {}}, select: random}
  steps:
    - {when: {a: 0.01, b: 1}, choose: b}
    - {choose: b}
    - {choose: a, score: 0.01}
    - {choose: b}
    - {choose: b}
    - {choose: a, draws: 6}

- name: a negative seed draws by the same formula
  brain: *coin
  seed: -1
  steps:
    - {when: {a: 1, b: 1}, choose: a}
    - {choose: b}
    - {choose: b}
    - {choose: b}
    - {choose: b}
    - {choose: a}

- name: weighted draws in proportion to score
  brain: &weighted {dials: {a: {}, b: {}, c: {}, d: {}}, select: weighted}
  seed: 1
  steps:  # The shares end at 0.1, 0.3, 0.9 and 1.
    - {when: {a: 0.05, b: 0.1, c: 0.3, d: 0.05}, choose: c}
    - {choose: d}
    - {choose: a}
    - {choose: c}
    - {choose: b}

- name: inertia counts in a weighted draw
  brain: *keen
  steps:
    - {when: {a: 0.5, b: 0}, choose: a}
    - {when: {b: 0.5}, select: weighted, choose: a}  # 0.652 is below two thirds.

- name: a weighted draw of 0 does not pick a score of zero
  brain: *weighted
  seed: 1673409643681460
  steps:
    - {when: &quarter {a: 0, b: 0.25, c: 0.75, d: 0}, choose: b}

- name: a weighted draw of 0.249 is within a first share of 0.25
  brain: *weighted
  seed: 1790048565208991
  steps:
    - {when: *quarter, choose: b}

- name: a weighted draw of exactly 0.25 is past a first share of 0.25
  brain: *weighted
  seed: -1221910593781988
  steps:
    - {when: *quarter, choose: c}

- name: the highest weighted draw does not pick a score of zero
  brain: *weighted
  seed: &highest -546496943813714  # Its first draw is 1 - 2 ** -53.
  steps:
    - {when: *quarter, choose: c}

- name: the highest even draw picks the last candidate
  brain: *weighted
  seed: *highest
  steps:
    - {when: *quarter, select: random, choose: c}

- name: one draw is used whenever there is a candidate to select
  brain: {dials: {a: {hold: 1}}, select: random, fallback: a}
  steps:
    - {at: 0, when: {a: 0}, choose: a, draws: 0}  # The fallback
    - {at: 1, when: {a: 1}, choose: a, draws: 1}  # The only candidate
    - {at: 1.5, choose: a, draws: 1}  # Held
    - {at: 2, choose: a, draws: 2}
    - {at: 3, force: a}
    - {at: 9, choose: a, draws: 2}

- name: choosing nothing uses no draw
  brain: *coin
  steps:
    - {when: {a: 0, b: 0}, choose: null, draws: 0}

# The fallback

- name: with nothing left and no fallback the choice is none
  brain: *four
  steps:
    - {when: {a: 0, b: 0, c: 0, d: 0}, choose: null, score: 0, changed: false}

- name: the fallback scores zero and ignores among
  brain: {dials: {a: {}, idle: {}}, fallback: idle}
  steps:
    - {when: {a: 0, idle: 0.5}, among: [a], choose: idle, score: 0, changed: true}
    - {among: [], choose: idle, score: 0, changed: false}

- name: the fallback ignores its preconditions and a missing input
  brain: {inputs: {calm: {}}, dials: {idle: {requires: [calm]}}, fallback: idle}
  steps:
    - {when: {idle: 0.5, calm: false}, choose: idle, score: 0}
    - {when: {idle: null, calm: true}, choose: idle, score: 0}
    - {when: {idle: 0.5}, choose: idle, score: 0.5, changed: false}

- name: the fallback has no hold and starts no cooldown
  brain: &slow_idle {dials: {a: {}, idle: {hold: 9, cooldown: 9}}, fallback: idle}
  steps:
    - {at: 0, when: {a: 0, idle: 0}, choose: idle}
    - {at: 1, when: {a: 0.1}, choose: a}
    - {at: 2, when: {idle: 0.5}, choose: idle, score: 0.5}

- name: finishing the fallback starts no cooldown
  brain: *slow_idle
  steps:
    - {at: 0, when: {a: 0, idle: 0}, choose: idle, then: finish}
    - {at: 1, when: {a: 0.1, idle: 0.5}, choose: idle, score: 0.5, changed: true}

- name: the fallback ignores its own cooldown, which still runs
  brain: *slow_idle
  steps:
    - {at: 0, when: {a: 0, idle: 1}, choose: idle, score: 1}
    - {at: 1, do: finish}
    - {at: 2, choose: idle, score: 0}
    - {at: 9.9, choose: idle, score: 0}
    - {at: 10, choose: idle, score: 1, changed: false}

- name: when the fallback wins on its score, its hold starts, and so will its cooldown
  brain: *slow_idle
  steps:
    - {at: 0, when: {a: 0, idle: 0}, choose: idle}
    - {at: 5, when: {idle: 0.5}, choose: idle, score: 0.5, changed: false}
    - {at: 13.9, when: {a: 1}, choose: idle}
    - {at: 14, choose: a}
    - {at: 22.9, when: {a: 0.1}, choose: a}
    - {at: 23, choose: idle}

- name: an action that was last chosen as the fallback starts no cooldown
  brain: *slow_idle
  steps:
    - {at: 0, when: {a: 0, idle: 0.5}, choose: idle, score: 0.5}
    - {at: 9, when: {idle: 0}, choose: idle, score: 0, changed: false}
    - {at: 10, when: {a: 0.1}, choose: a}
    - {at: 11, when: {idle: 0.5}, choose: idle, score: 0.5}

- name: the running fallback has inertia like any running action
  brain: {dials: {a: {}, idle: {inertia: 0.5}}, fallback: idle}
  steps:
    - {when: {a: 0, idle: 0}, choose: idle}
    - {when: {a: 0.6, idle: 0.5}, choose: idle, score: 0.5}

- name: choosing the fallback ends another action's lingering
  brain: {dials: {a: {inertia: 0.5, linger: true}, idle: {}}, fallback: idle}
  steps:
    - {when: {a: 0.5, idle: 0}, choose: a, then: finish}
    - {when: {a: 0}, choose: idle}
    - {when: {a: 0.5, idle: 0.6}, choose: idle}
