# A soldier with a rifle, and the base of the sniper, the brawler and the medic.
# Try: volition test squad
volition: 1
inputs:
  health: {range: [0, 100]}
  ammo: {range: [0, 4]}
  distance: {range: [0, 40], of: [enemies, allies]}
  visible: {type: bool, of: enemies}
  kind: {one_of: [soldier, sniper, brawler, medic], of: enemies}
  close: {count_of: enemies, where: [visible, {input: distance, below: 12}], range: [0, 5]}
  danger: {formula: "close / max(health, 1)", range: [0, 0.1]}
params:
  reach: {value: 11, range: [1, 30]}          # metres from which it attacks
considerations:
  near: {input: distance, invert: true, curve: power}
actions:
  advance:
    targets: enemies
    weight: 0.2
    inertia: 0.25
    hold: 0.5
    requires: [{any: [{input: distance, above: reach}, {not: visible}]}]
    consider:
      - {use: near}
      - {input: $target.team.attack, range: [0, 3], invert: true}  # towards those who are left alone
  shoot:
    tags: [attack]
    data: {seconds: 0.7, damage: 9}
    targets: enemies
    hold: until_finished
    requires:
      - {input: ammo, above: 0}
      - {input: $target.team.attack, below: 2}      # two on one enemy at most
      - {input: $target.since_failed, at_least: 1}  # not at one who has just dodged behind a rock
    starts_if: [visible, {input: distance, at_most: reach}]
    consider:
      - {use: near}
      - {input: kind, scores: {medic: 1, brawler: 0.9, sniper: 0.9, soldier: 0.8}}
  reload:
    data: {seconds: 1.5}
    weight: 0.5
    hold: until_finished
    requires: [{input: ammo, below: 1}]
  retreat:
    data: {seconds: 1.5}
    rank: 1
    hold: until_finished
    requires: [{input: $since, at_least: 6}]        # then it turns and fights
    starts_if: [{input: danger, at_least: 0.06}]
goals:
  examples:
    - name: walks into reach, and then shoots
      steps:
        - when: {health: 100, ammo: 4, enemies: [{id: a, kind: soldier, distance: 20, visible: true}]}
          choose: advance
        - {at: 3, when: {enemies: [{id: a, kind: soldier, distance: 10, visible: true}]}, choose: shoot}
    - name: leaves an enemy to the two who are attacking it
      steps:
        - when:
            health: 100
            ammo: 4
            enemies:
              - {id: a, kind: soldier, distance: 4, visible: true}
              - {id: b, kind: soldier, distance: 9, visible: true}
          team: [{action: shoot, target: a}, {action: shoot, target: a}]
          choose: shoot
          target: b
          then: finish
        - {at: 1, team: [{action: shoot, target: a}], choose: shoot, target: a}
    - name: turns to another enemy after a miss, and back a second later
      steps:
        - when:
            health: 100
            ammo: 4
            enemies:
              - {id: a, kind: soldier, distance: 4, visible: true}
              - {id: b, kind: soldier, distance: 9, visible: true}
          choose: shoot
          target: a
          then: fail
        - {at: 0.1, choose: shoot, target: b, then: finish}
        - {at: 1, choose: shoot, target: a}
    - name: shoots a medic before a soldier who is a little nearer
      when:
        health: 100
        ammo: 4
        enemies:
          - {id: a, kind: soldier, distance: 8, visible: true}
          - {id: b, kind: medic, distance: 9, visible: true}
      choose: shoot
      target: b
    - name: reloads an empty rifle
      when: {health: 100, ammo: 0, enemies: [{id: a, kind: soldier, distance: 8, visible: true}]}
      choose: reload
    - name: stands its ground when it is unhurt
      when: {health: 100, ammo: 4, enemies: [{id: a, kind: soldier, distance: 11.5, visible: true}]}
      choose: advance
    - name: retreats when badly hurt, but not twice in a row
      steps:
        - when: {health: 10, ammo: 4, enemies: [{id: a, kind: soldier, distance: 8, visible: true}]}
          choose: retreat
          then: finish
        - {at: 1, choose: shoot}
        - {at: 6, choose: retreat}
