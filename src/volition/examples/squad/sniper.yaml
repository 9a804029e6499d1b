# Shoots slowly and hard from far away, and backs off from anyone who comes near.
volition: 1
extends: soldier.yaml
inputs:
  nearest: {min_of: distance, of: enemies}
params:
  reach: 20
actions:
  shoot: {data: {seconds: 1.8, damage: 22}}
  retreat:
    starts_if: [{any: [{input: nearest, below: 6}, {input: danger, at_least: 0.06}]}]
goals:
  examples:
    - name: shoots from where a soldier would advance
      when: {health: 100, ammo: 4, enemies: [{id: a, kind: soldier, distance: 18, visible: true}]}
      choose: shoot
    - name: drops its aim when an enemy comes near
      steps:
        - when: {health: 100, ammo: 4, enemies: [{id: a, kind: brawler, distance: 9, visible: true}]}
          choose: shoot
        - {at: 1, when: {enemies: [{id: a, kind: brawler, distance: 5, visible: true}]}, choose: retreat}
