# Step 5 of docs/rules.md, and cooldowns.

# Holds

- name: a held action is kept until exactly the end
  brain: &held {dials: {a: {hold: 2}, b: {}, high: {rank: 2}, mid: {rank: 1}}}
  steps:
    - &start {at: 10, when: {a: 0.9, b: 0, high: 0, mid: 0}, choose: a}
    - {at: 11.999, when: {a: 0.25, b: 1}, choose: a, score: 0.25, changed: false}
    - {at: 12, choose: b}

- name: a held action is kept at score zero
  brain: *held
  steps:
    - *start
    - {at: 11.999, when: {a: 0, b: 1}, choose: a, score: 0, changed: false}
    - {at: 12, choose: b}

- name: a held action is kept with a missing input
  brain: *held
  steps:
    - *start
    - {at: 11.999, when: {a: null, b: 1}, choose: a, score: 0, changed: false}
    - {at: 12, choose: b}

- name: until_finished needs no clock
  brain: {dials: {a: {hold: until_finished}, b: {}}}
  steps:
    - {when: {a: 1, b: 0}, choose: a}
    - {when: {a: 0, b: 1}, choose: a, then: finish}
    - {choose: b}

- name: finish ends a timed hold
  brain: *held
  steps:
    - *start
    - {at: 10.5, do: finish}
    - {at: 11, when: {b: 1}, choose: b}

- name: the fallback does not pre-empt a held action whose score fell to zero
  brain: {dials: {a: {hold: 5}, idle: {}}, fallback: idle}
  steps:
    - {at: 0, when: {a: 1, idle: 0}, choose: a}
    - {at: 1, when: {a: 0}, choose: a}

- name: a hold ends when a precondition fails, and missing is not failing
  brain: {dials: {a: {hold: 2, requires: [{input: a, above: 0.5}]}, b: {}}}
  steps:
    - {at: 10, when: {a: 0.9, b: 0}, choose: a}
    - {at: 10, when: {a: null, b: 0.1}, choose: a}
    - {at: 10, when: {a: 0.5}, choose: b}

- name: a hold ends when one precondition fails though other inputs are missing
  brain: &guarded
    inputs: {armed: {}, seen: {}}
    dials: {a: {hold: until_finished, requires: [armed, seen]}, b: {}}
  steps:
    - {when: {a: 1, b: 0.1, armed: true, seen: true}, choose: a}
    - {when: {a: null, armed: null, seen: false}, choose: b}

- name: a held action scores zero when only a precondition's input is missing
  brain: *guarded
  steps:
    - {when: {a: 0.5, b: 0.1, armed: true, seen: true}, choose: a}
    - {when: {b: 1, seen: null}, choose: a, score: 0}

- name: a hold ends when among omits it
  brain: *held
  steps:
    - *start
    - {at: 10, when: {a: 0.1, b: 1}, among: [a, b], choose: a}
    - {at: 10, when: {a: 1, b: 0.1}, among: [b], choose: b}

- name: a hold ends when its target is gone
  brain: {dials: {hit: {targets: foes, hold: 9}}}
  steps:
    - {at: 0, when: {foes: [{id: orc, hit: 0.9}, {id: elf, hit: 0.2}]}, choose: hit, target: orc}
    - {at: 1, when: {foes: [{id: elf, hit: 0.2}]}, choose: hit, target: elf, changed: true}
    - {at: 2, when: {foes: []}, choose: null, score: 0, changed: true}

- name: a hold ends when a precondition fails for its own target, and not for another
  brain:
    inputs: {seen: {of: foes}}
    dials: {hit: {targets: foes, hold: 9, requires: [seen]}}
  steps:
    - {at: 0, when: {foes: [{id: orc, hit: 0.5, seen: 1}]}, choose: hit, target: orc}
    - at: 1
      when: {foes: [{id: imp, hit: 1, seen: 0}, {id: orc, hit: null, seen: 1}, {id: elf, hit: 1, seen: 1}]}
      choose: hit
      target: orc
      score: 0
    - at: 2
      when: {foes: [{id: orc, hit: 1, seen: 0}, {id: elf, hit: 0.1, seen: 1}]}
      choose: hit
      target: elf

- name: a target whose only input is missing is not gone
  brain: {dials: {hit: {targets: foes, hold: 9}}}
  steps:
    - {at: 0, when: {foes: [{id: orc, hit: 0.9}]}, choose: hit, target: orc}
    - {at: 1, when: {foes: [{id: orc, hit: null}, {id: elf, hit: 1}]}, choose: hit, target: orc, score: 0}

- name: a rival must outrank the starting rank
  brain: &ranked {dials: {a: {hold: 2, rank: 1, rank_from: 0.8}, b: {}, high: {rank: 2}, mid: {rank: 1}}}
  steps:
    - *start
    - {at: 10, when: {a: 0.1, mid: 1}, choose: a}
    - {at: 10, when: {high: 0.1}, choose: high}

- name: a rival must outrank the present rank
  brain: *ranked
  steps:
    - {at: 10, when: {a: 0.7, b: 0, high: 0, mid: 0}, choose: a}
    - {at: 10, when: {a: 0.81, mid: 1}, choose: a}
    - {at: 10, when: {a: 0.79}, choose: mid}

- name: a held action with a missing input keeps its starting rank
  brain: *ranked
  steps:
    - *start
    - {at: 10, when: {a: null, mid: 1}, choose: a, score: 0}
    - {at: 10, when: {high: 0.1}, choose: high}

- name: inertia counts towards a held action's present rank
  brain: {dials: {a: {hold: 9, rank: 1, rank_from: 0.75, inertia: 0.5}, mid: {rank: 1}}}
  steps:
    - {at: 0, when: {a: 0.5, mid: 0}, choose: a}
    - {at: 1, when: {mid: 1}, choose: a}
    - {at: 2, inertia: false, choose: mid}

- name: a rival that is left out, dropped or below its rank_from ends no hold
  brain:
    inputs: {armed: {}}
    dials: {a: {hold: 9}, alarm: {rank: 1, rank_from: 0.5, requires: [armed], cooldown: 2}, siren: {rank: 1}}
    threshold: 0.25
  steps:
    - {at: 0, when: {a: 0.3, alarm: 1, siren: 0, armed: true}, choose: alarm, then: finish}
    - {at: 0, choose: a}
    - {at: 1, choose: a}  # It is cooling down.
    - {at: 2, when: {armed: false}, choose: a}
    - {at: 2, when: {armed: null}, choose: a}
    - {at: 2, when: {armed: true}, among: [a], choose: a}
    - {at: 2, when: {alarm: 0.4, siren: 0.25}, choose: a}
    - {at: 2, when: {alarm: 0.5}, choose: alarm}

- name: another target of the same action never ends a hold
  brain: {dials: {hit: {targets: foes, hold: 9, rank: 1, rank_from: 0.8}}}
  steps:
    - {at: 0, when: {foes: [{id: orc, hit: 0.5}]}, choose: hit, target: orc}
    - {at: 1, when: {foes: [{id: elf, hit: 1}, {id: orc, hit: 0.5}]}, choose: hit, target: orc}

- name: once a rival ends a hold, another target of the held action may win
  brain: {dials: {hit: {targets: foes, hold: 9, rank: 2, rank_from: 0.8}, mid: {rank: 1}}}
  steps:
    - {at: 0, when: {mid: 0, foes: [{id: orc, hit: 0.5}]}, choose: hit, target: orc}
    - {at: 1, when: {mid: 1, foes: [{id: elf, hit: 0.9}, {id: orc, hit: 0.5}]}, choose: hit, target: elf}

- name: choosing the same candidate again does not renew its hold
  brain: *held
  steps:
    - *start
    - {at: 13, when: {a: 1}, choose: a}
    - {at: 13.5, when: {a: 0.1, b: 1}, choose: b}

- name: choosing an action again after finish starts a new hold
  brain: *held
  steps:
    - *start
    - {at: 11, do: finish}
    - {at: 11, choose: a}
    - {at: 12.5, when: {b: 1}, choose: a}
    - {at: 13, choose: b}

# Cooldowns

- name: a cooldown is over at its end exactly
  brain: {actions: {dash: {cooldown: 5}, walk: {weight: 0.5}}}
  steps:
    - {at: 0, choose: dash, then: finish}
    - {at: 4.9, choose: walk}
    - {at: 5, choose: dash}

- name: a cooldown starts at finish, and not while the action runs
  brain: &cooling {dials: {a: {cooldown: 3}, b: {}}}
  steps:
    - {at: 0, when: {a: 1, b: 0}, choose: a}
    - {at: 1, choose: a}
    - {at: 5, do: finish}
    - {at: 7.999, when: {b: 0.1}, choose: b}
    - {at: 8, choose: a}

- name: a cooldown starts when another action is chosen
  brain: *cooling
  steps:
    - {at: 0, when: {a: 1, b: 0}, choose: a}
    - {at: 5, when: {a: 0, b: 1}, choose: b, then: finish}
    - {at: 7.999, when: {a: 1, b: 0.1}, choose: b}
    - {at: 8, choose: a}

- name: a cooldown starts when another action is forced
  brain: *cooling
  steps:
    - {at: 0, when: {a: 1, b: 0}, choose: a}
    - {at: 5, force: b}
    - {at: 5, do: finish}
    - {at: 7.999, when: {b: 0.1}, choose: b}
    - {at: 8, choose: a}

- name: a cooldown starts when nothing is chosen
  brain: *cooling
  steps:
    - {at: 0, when: {a: 1, b: 0}, choose: a}
    - {at: 5, when: {a: 0}, choose: null}
    - {at: 7.999, when: {a: 1}, choose: null}
    - {at: 8, choose: a}

- name: a second finish does not restart a cooldown
  brain: *cooling
  steps:
    - {at: 0, when: {a: 1, b: 0}, choose: a, then: finish}
    - {at: 2, do: finish}
    - {at: 3, choose: a}

- name: late in a long game, a cooldown is still over at its end exactly
  brain: *cooling
  steps:
    - {at: 100000000.25, when: {a: 1, b: 0}, choose: a, then: finish}
    - {at: 100000003.125, choose: null}
    - {at: 100000003.25, choose: a}

- name: game time may be negative
  brain: *cooling
  steps:
    - {at: -5, when: {a: 1, b: 0}, choose: a, then: finish}
    - {at: -2.5, choose: null}
    - {at: -2, choose: a}

- name: a change of target starts no cooldown, and restarts the hold
  brain: &volley {dials: {hit: {targets: foes, cooldown: 99, hold: 2}}}
  steps:
    - {at: 0, when: {foes: [{id: a, hit: 1}, {id: b, hit: 0.5}]}, choose: hit, target: a}
    - {at: 2, when: {foes: [{id: a, hit: 0.5}, {id: b, hit: 1}]}, choose: hit, target: b}
    - {at: 3.9, when: {foes: [{id: a, hit: 1}, {id: b, hit: 0.5}]}, choose: hit, target: b}
    - {at: 4, choose: hit, target: a}

- name: a cooldown covers every target of its action
  brain: *volley
  steps:
    - {at: 0, when: {foes: [{id: a, hit: 1}, {id: b, hit: 0.5}]}, choose: hit, target: a, then: finish}
    - {at: 1, choose: null}

- name: a cooldown read from the context is as the last decision saw it
  brain: &resting {params: {rest: {value: 1, from: rest}}, dials: {a: {cooldown: rest}}}
  steps:
    - {at: 0, when: {a: 1, rest: 4}, choose: a}
    - {at: 1, do: finish}
    - {at: 4.9, without: [rest], choose: null}
    - {at: 5, choose: a}

- name: a cooldown read from the context is as the decision that stops the action sees it
  brain: *resting
  steps:
    - {at: 0, when: {a: 1, rest: 4}, choose: a}
    - {at: 1, when: {a: 0, rest: 2}, choose: null}
    - {at: 2.9, when: {a: 1, rest: 0}, choose: null}
    - {at: 3, when: {rest: 9}, choose: a}

- name: the length of a cooldown is fixed when the action stops
  brain: *resting
  steps:
    - {at: 0, when: {a: 1, rest: null}, choose: a}
    - {set: {rest: 4}}
    - {at: 1, do: finish}
    - {set: {rest: 0}}
    - {at: 4.9, choose: null}
    - {set: {rest: 9}}
    - {at: 5, choose: a}
