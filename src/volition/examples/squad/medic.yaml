# Carries three bandages for its allies, and a pistol.
volition: 1
extends: soldier.yaml
inputs:
  ally_health: {range: [0, 100], of: allies, from: health}
actions:
  shoot: {data: {seconds: 0.7, damage: 5}}
  heal:
    data: {seconds: 1, health: 40}
    targets: allies
    rank: 1
    hold: until_finished
    requires:
      - {input: $count, below: 3}                   # three bandages a life
      - {input: $target.team, below: 1}             # one medic to a patient
      - {input: $target.since, at_least: 4}
    starts_if: [{input: ally_health, below: 60}]
    consider:
      - {input: ally_health, invert: true}
      - {use: near}
goals:
  examples:
    - name: heals the worst hurt before it shoots
      when:
        health: 100
        ammo: 4
        enemies: [{id: a, kind: soldier, distance: 5, visible: true}]
        allies: [{id: x, ally_health: 50, distance: 3}, {id: y, ally_health: 20, distance: 5}]
      choose: heal
      target: y
    - name: leaves a patient to another medic
      when:
        health: 100
        ammo: 4
        enemies: []
        allies: [{id: x, ally_health: 50, distance: 3}, {id: y, ally_health: 20, distance: 5}]
      team: [{action: heal, target: y}]
      choose: heal
      target: x
    - name: runs out of bandages
      steps:
        - when: {health: 100, ammo: 4, enemies: [], allies: [{id: x, ally_health: 20, distance: 3}]}
          choose: heal
          then: finish
        - {at: 1, avoid: heal}
        - {at: 5, choose: heal, then: finish}
        - {at: 10, choose: heal, then: finish}
        - {at: 60, avoid: heal}
