# Has no rifle and never retreats. It charges, and follows a jab with a slam.
volition: 1
extends: soldier.yaml
inputs: {health: null, ammo: null, close: null, danger: null}
params:
  reach: 2.2
actions:
  shoot: null
  reload: null
  retreat: null
  charge:
    tags: [attack]
    targets: enemies
    weight: 0.6
    inertia: 0.25
    requires:
      - {input: $target.team.attack, below: 2}
      - {input: $target.since_failed, at_least: 3}  # a rock was in the way
    starts_if: [{input: distance, above: reach, below: 14}]
    consider:
      - {use: near}
      - {input: kind, scores: {sniper: 1, medic: 0.9, soldier: 0.8, brawler: 0.8}}
  jab:
    tags: [attack]
    data: {seconds: 0.4, damage: 9}
    targets: enemies
    weight: 0.8
    hold: until_finished
    requires: [{input: $target.team.attack, below: 2}]
    starts_if: [{input: distance, at_most: reach}]
    consider: [{use: near}]
  slam:
    tags: [attack]
    data: {seconds: 0.7, damage: 24}
    targets: enemies
    hold: until_finished
    requires: [{input: $target.team.attack, below: 2}]
    starts_if: [$last.jab, {input: $target.since_finished.jab, below: 0.5}]
goals:
  examples:
    - name: charges, jabs and slams
      steps:
        - when: {enemies: [{id: a, kind: soldier, distance: 9, visible: true}]}
          choose: charge
        - {at: 1, when: {enemies: [{id: a, kind: soldier, distance: 1, visible: true}]}, choose: jab}
        - {at: 1.4, choose: jab, then: finish}
        - {at: 1.5, choose: slam, then: finish}
        - {at: 2.2, choose: jab}
    - name: does not slam after a jab that missed
      steps:
        - {when: {enemies: [{id: a, kind: soldier, distance: 1, visible: true}]}, choose: jab, then: fail}
        - {at: 0.1, choose: jab}
    - name: gives up on those it cannot reach, and walks
      steps:
        - when:
            enemies:
              - {id: a, kind: soldier, distance: 6, visible: false}
              - {id: b, kind: soldier, distance: 9, visible: false}
          choose: charge
          target: a
          then: fail
        - {at: 0.1, choose: charge, target: b, then: fail}
        - {at: 0.2, choose: advance, target: a}
        - {at: 3, choose: charge, target: a}
