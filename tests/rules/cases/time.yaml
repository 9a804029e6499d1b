# Game time that goes back, as docs/rules.md has it.

- name: after a step back, a hold keeps what was left of it
  brain: &holding {dials: {a: {hold: 2}, b: {}}}
  steps:
    - {at: 1000, when: {a: 1, b: 0}, choose: a}
    - {at: 1000.5, when: {a: 0.5, b: 1}, choose: a}
    - {at: 0, choose: a, changed: false}
    - {at: 1.25, choose: a}
    - {at: 1.5, choose: b}

- name: after a step back, a cooldown keeps what was left of it
  brain: &cooling {dials: {a: {cooldown: 5}, b: {}}}
  steps:
    - {at: 1000, when: {a: 1, b: 0.5}, choose: a, then: finish}
    - {at: 1002, choose: b}
    - {at: 0, choose: b}
    - {at: 2.75, choose: b}
    - {at: 3, choose: a}

- name: a step back does not bring back a cooldown or a hold that was over
  brain: {dials: {a: {cooldown: 5}, b: {hold: 2}}}
  steps:
    - {at: 1000, when: {a: 1, b: 0.5}, choose: a, then: finish}
    - {at: 1001, choose: b}
    - {at: 1010, when: {a: 0.25}, choose: b}
    - {at: 1002, when: {a: 1}, choose: a}

- name: finish may be the call that steps back
  brain: {dials: {a: {cooldown: 5}, b: {cooldown: 1}, c: {}}}
  steps:
    - {at: 1000, when: {a: 1, b: 0.5, c: 0.25}, choose: a, then: finish}
    - {at: 1001, choose: b}
    - {at: 0, do: finish}
    - {at: 0.5, choose: c}
    - {at: 3.75, choose: b}
    - {at: 4, choose: a}

- name: force may be the call that steps back
  brain: *cooling
  steps:
    - {at: 1000, when: {a: 1, b: 0.5}, choose: a, then: finish}
    - {at: 0, force: b}
    - {at: 2, do: finish}
    - {at: 4.75, choose: b}
    - {at: 5, choose: a}

- name: a restored mind counts from the time at which it was saved
  brain: *cooling
  steps:
    - {at: 1000, when: {a: 1, b: 0.5}, choose: a, then: finish}
    - {at: 1001, choose: b}
    - {at: 1004, choose: b}
    - {restore: *cooling}
    - {at: 50, choose: b}
    - {at: 51, choose: a}
