# Memory and teams, as docs/memory.md has them.

# Seconds since

- name: since counts from the stop, and no action vetoes itself while it runs
  brain: {actions: {dash: {requires: [{input: $since, at_least: 3}]}, walk: {weight: 0.5}}}
  steps:
    - {at: 0, choose: dash}
    - {at: 1, choose: dash, then: finish}
    - {at: 3.75, choose: walk}
    - {at: 4, choose: dash}

- name: a tag makes one cooldown for several actions, and the others see the running one as just stopped
  brain: &melee
    dials:
      jab: {tags: [melee], requires: [{input: $since.melee, at_least: 3}]}
      kick: {tags: [melee], requires: [{input: $since.melee, at_least: 3}]}
      wait: {}
  steps:
    - {at: 0, when: {jab: 0.75, kick: 0.5, wait: 0.25}, choose: jab}
    - {at: 1, when: {kick: 1}, choose: jab, then: finish}
    - {at: 3.5, choose: wait}
    - {at: 4, choose: kick}

- name: a precondition that never holds may stand after one that reads the memory
  brain:
    actions:
      jab: {tags: [melee], requires: [{input: $since.melee, at_least: 3}, {input: $team.kick, below: -2}]}
      kick: {tags: [melee], weight: 0.5}
  steps:
    - {at: 0, choose: kick}
    - {at: 0, mind: second, choose: kick}

- name: a cooldown after success is not spent by a failure or an interruption
  brain: {dials: {heal: {requires: [{input: $since_finished, at_least: 20}]}, wait: {}}}
  steps:
    - {at: 0, when: {heal: 0.5, wait: 0.25}, choose: heal, then: fail}
    - {at: 1, choose: heal}
    - {at: 2, when: {wait: 1}, choose: wait}
    - {at: 3, when: {wait: 0.25}, choose: heal, then: finish}
    - {at: 22, choose: wait}
    - {at: 23, choose: heal}

- name: never is infinitely long ago, and since_interrupted counts from giving way
  brain:
    dials: {alarm: {}}
    actions:
      work: {consider: [{input: $since_interrupted, range: [0, 8], invert: true, scale: 0.5, offset: 0.25}]}
  steps:
    - {at: 0, when: {alarm: 0}, choose: work, score: 0.25}
    - {at: 1, when: {alarm: 1}, choose: alarm}
    - {at: 5, when: {alarm: 0}, choose: work, score: 0.5, then: finish}
    - {at: 7, choose: work, score: 0.375}

- name: fail starts the cooldown as finish does
  brain: {actions: {dash: {cooldown: 5}, walk: {weight: 0.5}}}
  steps:
    - {at: 0, choose: dash, then: fail, running: null}
    - {at: 4, choose: walk}
    - {at: 5, choose: dash}

- name: seconds stay exact after a long game
  brain: {actions: {dash: {requires: [{input: $since, at_least: 0.5}]}, walk: {weight: 0.5}}}
  steps:
    - {at: 100000000, choose: dash, then: finish}
    - {at: 100000000.25, choose: walk}
    - {at: 100000000.5, choose: dash}

- name: when the time goes back, what was remembered keeps its age
  brain: *melee
  steps:
    - {at: 1000, when: {jab: 1, kick: 0, wait: 0.25}, choose: jab, then: finish}
    - {at: 1001, choose: wait}
    - {at: 0, choose: wait}
    - {at: 1.75, choose: wait}
    - {at: 2, choose: jab}

# Counts, order and the running action

- name: a limit on uses lets the last use run to its end, and needs no time
  brain: &grenades {actions: {throw: {requires: [{input: $count, below: 2}]}, wait: {weight: 0.5}}}
  steps:
    - {choose: throw, then: finish}
    - {choose: throw}
    - {choose: throw, then: fail}
    - {choose: wait}

- name: a combo follows its first move, once that has finished, and only at once
  brain:
    dials:
      jab: {hold: until_finished}
      hook: {starts_if: [$last.jab, {input: $since.jab, below: 1}]}
      wait: {}
  steps:
    - {at: 0, when: {jab: 0.5, hook: 1, wait: 0.25}, choose: jab}
    - {at: 1, choose: jab, then: finish}
    - {at: 1.5, choose: hook}
    - {at: 4, choose: hook, then: finish}
    - {at: 4, choose: jab, then: finish}
    - {at: 5, when: {jab: 0}, choose: wait}

- name: last is the action that stopped most recently, whatever it is
  brain: {dials: {joke: {requires: [{not: $last}]}, nod: {}}}
  steps:
    - {when: {joke: 1, nod: 0.5}, choose: joke}
    - {choose: joke, then: finish}
    - {choose: nod, then: finish}
    - {choose: joke}

- name: elapsed grows while the candidate runs, and is 0 otherwise
  brain: {actions: {read: {consider: [{input: $elapsed, range: [0, 8], invert: true}]}, stretch: {weight: 0.375}}}
  steps:
    - {at: 10, choose: read, score: 1}
    - {at: 14, choose: read, score: 0.5}
    - {at: 16, choose: stretch}
    - {at: 17, choose: read, score: 1}

- name: elapsed with a suffix tells how long another action has been running
  brain: {actions: {rest: {starts_if: [{input: $elapsed.patrol, at_least: 5}]}, patrol: {weight: 0.5}}}
  steps:
    - {at: 0, choose: patrol}
    - {at: 4, choose: patrol}
    - {at: 5, choose: rest}
    - {at: 6, choose: rest}

- name: a formula may read the memory
  brain:
    inputs: {charge: {formula: "min($since.zap, 4) * 2", range: [0, 16]}}
    actions: {zap: {consider: [{input: charge}]}}
  steps:
    - {at: 0, choose: zap, score: 0.5, then: finish}
    - {at: 1, choose: zap, score: 0.125}

- name: a run as the fallback leaves no memory
  brain:
    fallback: idle
    dials: {idle: {}, work: {requires: [{input: $count.idle, is: 0}]}}
  steps:
    - {when: {idle: 0, work: 0}, choose: idle, then: finish}
    - {choose: idle}
    - {when: {work: 1}, choose: work}

- name: a forced run counts, and forcing the running candidate does not stop it
  brain: *grenades
  steps:
    - {choose: throw}
    - {force: throw}
    - {do: finish}
    - {choose: throw, then: finish}
    - {choose: wait}

# Targets

- name: a target that failed is left alone for a while
  brain: &doors {dials: {open: {targets: doors, requires: [{input: $target.since_failed, at_least: 10}]}}}
  steps:
    - {at: 0, when: {doors: [{id: a, open: 1}, {id: b, open: 0.5}]}, choose: open, target: a, then: fail}
    - {at: 1, choose: open, target: b, then: finish}
    - {at: 9, when: {doors: [{id: b, open: 0.5}, {id: a, open: 1}]}, choose: open, target: b}
    - {at: 10, choose: open, target: a}

- name: a change of target interrupts a run, and starts no cooldown
  brain: {dials: {loot: {targets: chests, cooldown: 9, requires: [{input: $target.count, below: 1}]}}}
  steps:
    - {at: 0, when: {chests: [{id: a, loot: 0.5}]}, choose: loot, target: a}
    - {at: 1, when: {chests: [{id: a, loot: 0.5}, {id: b, loot: 0.75}]}, choose: loot, target: b}
    - {at: 2, when: {chests: [{id: a, loot: 1}, {id: b, loot: 0.75}]}, choose: loot, target: b}

- name: one action reads what another did to the same target, in any list
  brain:
    dials:
      mark: {targets: seen}
      fire: {targets: near, requires: [{input: $target.count.mark, at_least: 1}]}
  steps:
    - when: {seen: [{id: b, mark: 0.25}], near: [{id: a, fire: 1}, {id: b, fire: 0.5}]}
      choose: mark
      target: b
    - {choose: fire, target: b}
    - {choose: fire, target: b}

- name: current is the target of the running action, whichever that is
  brain:
    dials: {chase: {targets: foes}, hit: {targets: foes, requires: [$target.current]}}
  steps:
    - when: {foes: [{id: a, chase: 0.25, hit: 1}, {id: b, chase: 0.5, hit: 0.75}]}
      choose: chase
      target: b
    - {choose: hit, target: b, then: finish}
    - {choose: chase, target: b}

- name: only the most recently written targets are remembered
  brain:
    remembers: 2
    dials: {loot: {targets: chests, requires: [{input: $target.count, below: 1}]}}
  steps:
    - when: {chests: [{id: a, loot: 1}, {id: b, loot: 0.75}, {id: c, loot: 0.5}]}
      choose: loot
      target: a
      then: finish
    - {choose: loot, target: b, then: finish}
    - {choose: loot, target: c, then: finish}
    - {choose: loot, target: a, then: finish}
    - {choose: loot, target: b}

# Forgetting, saving and changing the brain

- name: forget clears the memory and the cooldown of one action, of a tag, or of all
  brain:
    dials:
      jab: {tags: [melee], cooldown: 50}
      kick: {tags: [melee], requires: [{input: $count, below: 1}]}
      fire: {requires: [{input: $count, below: 1}]}
  steps:
    - {at: 0, when: {jab: 1, kick: 0.75, fire: 0.5}, choose: jab, then: finish}
    - {at: 1, choose: kick, then: finish}
    - {at: 2, choose: fire, then: finish}
    - {at: 3, choose: null}
    - {forget: kick}
    - {at: 4, choose: kick, then: finish}
    - {forget: melee}
    - {at: 5, choose: jab, then: finish}
    - {at: 6, choose: kick, then: finish}
    - {at: 7, choose: null}
    - {forget: null}
    - {at: 8, among: [fire], choose: fire}

- name: cooldown_left counts down to 0, and a step back leaves it as it was
  brain: {actions: {dash: {cooldown: 5}, walk: {weight: 0.5}}}
  steps:
    - {at: 10, choose: dash, cooldown_left: {dash: 0}}
    - {at: 11, do: finish, cooldown_left: {dash: 5, walk: 0}}
    - {at: 13, choose: walk, cooldown_left: {dash: 3}}
    - {at: 1, set: {}, cooldown_left: {dash: 3}}
    - {at: 20, set: {}, cooldown_left: {dash: 0}}

- name: the memory of targets is saved and restored
  brain: *doors
  steps:
    - {at: 0, when: {doors: [{id: a, open: 1}, {id: b, open: 0.5}]}, choose: open, target: a, then: fail}
    - {restore: *doors}
    - {at: 9, choose: open, target: b}
    - {at: 10, choose: open, target: a}

- name: a new brain keeps what it reads too, and drops the rest
  brain: *grenades
  steps:
    - {choose: throw, then: finish}
    - swap: {actions: {wait: {weight: 0.5}, throw: {requires: [{input: $count, below: 1}]}}}
    - {choose: wait}
    - swap: {actions: {wait: {weight: 0.5}, throw: {weight: 0}}}
    - {swap: *grenades}
    - {choose: throw, then: finish}
    - {choose: throw}

# Teams

- name: a choice counts for the team at once, and a mind does not count itself
  brain: {actions: {flank: {tags: [bold], requires: [{input: $team.bold, below: 1}]}, cover: {weight: 0.5}}}
  steps:
    - {choose: flank}
    - {mind: second, choose: cover}
    - {choose: flank, then: finish}
    - {mind: second, choose: flank}
    - {choose: cover}

- name: no more than two go for one target, and a mind that leaves frees its place
  brain: {dials: {hit: {targets: foes, requires: [{input: $target.team.hit, below: 2}]}}}
  steps:
    - {when: {foes: [{id: a, hit: 1}, {id: b, hit: 0.5}]}, choose: hit, target: a}
    - {mind: second, choose: hit, target: a}
    - {mind: third, choose: hit, target: b}
    - {choose: hit, target: a}
    - {mind: second, do: leave}
    - {mind: third, choose: hit, target: a}
    - {mind: second, choose: hit, target: a}

- name: a team counts minds of other brains, and forced actions
  brain: {actions: {advance: {requires: [{input: $team.suppress, at_least: 1}]}, wait: {weight: 0.5}}}
  steps:
    - {choose: wait}
    - {mind: gunner, swap: {actions: {suppress: {weight: 0}, wait: {}}}}
    - {mind: gunner, force: suppress}
    - {choose: advance}
