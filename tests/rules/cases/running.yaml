# What is running, as docs/rules.md has it: `changed`, the identity of targets, force and the time budget.

# Changed

- name: changed compares with what ran before, and nothing runs after finish
  brain: &two {dials: {a: {}, b: {}}}
  steps:
    - {do: finish, running: null}
    - {when: {a: 1, b: 0}, choose: a, changed: true, running: a}
    - {choose: a, changed: false}
    - {do: finish, running: null}
    - {choose: a, changed: true}
    - {when: {a: 0}, choose: null, changed: true}
    - {choose: null, changed: false}

- name: choosing nothing after finish is no change
  brain: *two
  steps:
    - {when: {a: 1, b: 0}, choose: a, then: finish}
    - {when: {a: 0}, choose: null, changed: false}

- name: another target is a change, and another place in the list is none
  brain: &hit {dials: {hit: {targets: foes}}}
  steps:
    - {when: {foes: [{id: orc, hit: 1}, {id: elf, hit: 0.5}]}, choose: hit, target: orc}
    - {when: {foes: [{id: elf, hit: 0.5}, {id: orc, hit: 1}]}, choose: hit, target: orc, changed: false}
    - {when: {foes: [{id: orc, hit: 0.5}, {id: elf, hit: 1}]}, choose: hit, target: elf, changed: true}

# Targets

- name: a target is known by its id, even 0
  brain: &visit {actions: {visit: {targets: places, hold: until_finished}}}
  steps:
    - {when: {places: [{id: 0}]}, choose: visit, target: 0}
    - {when: {places: [{id: 7}, {id: 0, new: 1}]}, choose: visit, target: 0, changed: false}

- name: a number or a string is its own id, and they differ
  brain: *visit
  steps:
    - {when: {places: [7]}, choose: visit, target: 7}
    - {when: {places: [inn, 7]}, choose: visit, target: 7, changed: false}
    - {when: {places: [inn, "7"]}, choose: visit, target: inn, changed: true}
    - {when: {places: [7, inn]}, choose: visit, target: inn, changed: false}

- name: of two targets with one id, the running one is the one that was chosen
  brain: {dials: {hit: {targets: foes, inertia: 0.5}}}
  steps:
    - {when: {foes: [{id: orc, hit: 0.7}, {id: orc, hit: 0.9}]}, choose: hit, target: orc, score: 0.9}
    - {choose: hit, target: orc, row: 1, score: 0.9, changed: false}

- name: of two targets with one id, a hold keeps the one in the same place
  brain: {dials: {hit: {targets: foes, hold: until_finished}}}
  steps:
    - {when: {foes: [{id: elf, hit: 0.1}, {id: orc, hit: 0.9}]}, choose: hit, target: orc}
    - {when: {foes: [{id: orc, hit: 1}, {id: orc, hit: 0.2}]}, choose: hit, target: orc, row: 1}

- name: inertia belongs to an action and its target together
  brain:
    inputs: {size: {of: [foes, loot]}}
    actions:
      hit: {targets: foes, inertia: 1, consider: [{input: size}]}
      take: {targets: loot, inertia: 1, consider: [{input: size}]}
  steps:
    - {when: {foes: [{id: 1, size: 0.25}], loot: []}, choose: hit, target: 1}
    - {when: {loot: [{id: 1, size: 0.4}]}, choose: hit, target: 1}
    - {when: {loot: [{id: 1, size: 0.6}]}, choose: take, target: 1, changed: true}

# Force

- name: force overrides scores, cooldown, hold and among until finish
  brain: &stubborn {dials: {a: {cooldown: 9}, b: {hold: 9, rank: 3}}}
  steps:
    - {at: 0, when: {a: 1, b: 0}, choose: a}
    - {at: 1, when: {b: 1}, choose: b}
    - {at: 2, force: a, running: a}
    - {at: 3, when: {a: 0.25}, among: [b], choose: a, score: 0.25, changed: true}
    - {at: 99, when: {a: null}, choose: a, score: 0, changed: false, then: finish}
    - {at: 99, when: {a: 1}, choose: b}

- name: force overrides the budget
  brain: *stubborn
  steps:
    - {at: 0, when: {a: 1, b: 0}, choose: a}
    - {at: 1, when: {b: 1}, choose: b}
    - {at: 2, force: a}
    - {at: 3, when: {a: 0.25}, among: [b], budget: 0, choose: a, score: 0.25, changed: true}

- name: force overrides a precondition and the threshold
  brain: {inputs: {armed: {}}, dials: {a: {requires: [armed]}, b: {}}, threshold: 0.5}
  steps:
    - {force: a}
    - {when: {a: 0.25, b: 1, armed: false}, choose: a, score: 0.25}

- name: forcing the running action is reported as a change, once
  brain: *two
  steps:
    - {when: {a: 1, b: 0}, choose: a}
    - {force: a}
    - {choose: a, changed: true}
    - {choose: a, changed: false}

- name: the next force replaces the last, and a forced action starts its cooldown
  brain: *stubborn
  steps:
    - {at: 0, force: a}
    - {at: 1, force: b}
    - {at: 2, when: {a: 1, b: 0}, choose: b, then: finish}
    - {at: 9.9, choose: null}
    - {at: 10, choose: a}

- name: a forced fallback is not running as the fallback, so it starts its cooldown
  brain: {dials: {a: {}, idle: {cooldown: 9}}, fallback: idle}
  steps:
    - {at: 0, force: idle}
    - {at: 0, when: {a: 0.1, idle: 1}, choose: idle, score: 1, then: finish}
    - {at: 1, choose: a}

- name: force ends when its target is gone
  brain: *hit
  steps:
    - {force: hit, target: elf}
    - {when: &both {foes: [{id: orc, hit: 1}, {id: elf, hit: 0}]}, choose: hit, target: elf}
    - {when: {foes: [{id: orc, hit: 1}]}, choose: hit, target: orc}
    - {when: *both, choose: hit, target: orc}

- name: forcing another target of the running action starts no cooldown
  brain: {dials: {hit: {targets: foes, cooldown: 9}}}
  steps:
    - {at: 0, when: *both, choose: hit, target: orc}
    - {at: 1, force: hit, target: imp}
    - {at: 2, choose: hit, target: orc, changed: true}  # There is no imp.

# The time budget. A budget of 0 has always run out.

- name: a generous budget changes nothing
  brain: *two
  steps:
    - {when: {a: 0.5, b: 0}, budget: 3600, choose: a, score: 0.5, changed: true}

- name: out of time, the running action stays
  brain: &hit_or_idle {dials: {hit: {targets: foes}, idle: {}}, fallback: idle}
  steps:
    - &hitting {when: {foes: [{id: orc, hit: 0.5}], idle: 0}, choose: hit, target: orc}
    - {when: {idle: 1}, budget: 0, choose: hit, target: orc, score: 0, changed: false, timed_out: true, draws: 0}

- name: out of time, the fallback is next when the running action's target is gone
  brain: *hit_or_idle
  steps:
    - *hitting
    - {when: {foes: []}, budget: 0, choose: idle, score: 0, changed: true, timed_out: true}

- name: out of time, the fallback is next when among omits the running action
  brain: *hit_or_idle
  steps:
    - *hitting
    - {among: [idle], budget: 0, choose: idle, score: 0, changed: true, timed_out: true}

- name: out of time, the last resort is a random action without targets that is not left out
  brain: {dials: {hit: {targets: foes}, cooling: {cooldown: 9}, omitted: {}, a: {}, b: {}}}
  seed: 1  # It draws 0.368, 0.944 and 0.045.
  steps:
    - {at: 0, force: cooling}
    - {at: 0, do: finish}
    - &resort
      at: 1
      when: {foes: [{id: orc, hit: 1}], cooling: 1, omitted: 1, a: 0.25, b: 1}
      among: [hit, cooling, a, b]
      budget: 0
      choose: a
      timed_out: true
      then: finish
      draws: 1
    - {<<: *resort, choose: b, draws: 2}
    - {<<: *resort, choose: a, draws: 3}

- name: out of time, no last resort is one that could not be chosen
  brain:
    inputs: {armed: {}}
    threshold: 0.25
    dials: {weightless: {weight: 0}, low: {}, vetoed: {requires: [armed]}, missing: {}, good: {}}
  steps:
    - &only_good
      when: {weightless: 1, low: 0.25, vetoed: 1, armed: false, missing: null, good: 0.5}
      budget: 0
      choose: good
      timed_out: true
      then: finish
    - *only_good
    - *only_good
    - *only_good
    - {when: {good: 0}, budget: 0, choose: null, timed_out: true, draws: 4}

- name: out of time, the last resort is of the highest rank
  brain: {dials: {a: {}, b: {}, c: {}, urgent: {rank: 1}}}
  steps:
    - &urgent {when: {a: 1, b: 1, c: 1, urgent: 0.25}, budget: 0, choose: urgent, timed_out: true, then: finish}
    - *urgent
    - *urgent

- name: out of time, a running action that could not be chosen does not stay
  brain: {inputs: {armed: {}}, dials: {shoot: {requires: [armed]}, idle: {}}, fallback: idle}
  steps:
    - &shooting {when: {shoot: 1, armed: true, idle: 0}, choose: shoot}
    - {when: {armed: false}, budget: 0, choose: idle, timed_out: true}
    - *shooting
    - {when: {shoot: 0}, budget: 0, choose: idle, timed_out: true}

- name: out of time, a held action stays at a score of 0, until its precondition fails
  brain: {inputs: {armed: {}}, dials: {shoot: {requires: [armed], hold: 5}}}
  steps:
    - {at: 0, when: {shoot: 1, armed: true}, choose: shoot}
    - {at: 1, when: {shoot: 0}, budget: 0, choose: shoot, timed_out: true}
    - {at: 2, when: {armed: false}, budget: 0, choose: null, timed_out: true}

- name: out of time with no last resort, the choice is none
  brain: *hit
  steps:
    - {when: *both, budget: 0, choose: null, timed_out: true, draws: 0}
