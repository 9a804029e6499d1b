# Every key and input by which the time, stock, costs and foresight change a score.
clock: {day: 70, starts: 21.5}
distance_penalty: 0.05
needs:
  food: {rate: -0.9, start: 30, effects: [{when: [{input: wind, is: gale}], rate: -0.3}]}
  energy:
    rate: -0.4
    start: 50
    effects:
      - {when: [{any: [{input: $hour, at_least: 22}, {input: $hour, below: 6}]}], rate: drowsy}
      - {when: [{not: {input: rain, below: 0.5}}], rate: -0.2}
  health:
    fatal: true
    start: 8
    effects:
      - {when: [{input: strain, above: 110}], rate: -1.5}
      - {rate: 0.4}
  coin: {range: [0, 50], start: 20}
items:
  bunk: {action: sleep, rates: {energy: 3}, takes: 25, slots: 2, size: [2, 1], at: [3, 3]}
  bath: {action: sleep, rates: {energy: 1, health: 2, food: -2}, gives: {energy: 10}, takes: 9, wear: [1, 4]}
  stall:
    action: eat
    gives: {food: 45, coin: -8}
    advertises: {food: 45, coin: -8}
    requires: [{input: $hour, at_least: opens, below: 19}, {input: coin, at_least: 8}]
    takes: 3
    slots: 3
    stock: 2
    restocks: 31
  crate: {action: eat, gives: {food: 15}, stock: 3, slots: 2, requires: [{input: $day, above: 1}]}
  dock: {action: work, gives: {coin: 30, health: -30}, advertises: {coin: 30, health: -130}, takes: 12}
  nets: {action: work, gives: {coin: 9}, takes: 20, requires: [{input: rain, below: 0.5}], stock: 1, restocks: 4}
brain:
  params: {drowsy: -0.6, opens: 7}
  inputs:
    rain: {}
    wind: {one_of: [calm, gale]}
    strain: {range: [0, 200], formula: "200 - food - energy"}
  actions:
    sleep:
      consider:
        - {input: $hour, curve: bell, center: 0.9, offset: 0.5}
        - {input: $after.energy}
        - {input: $after.food, offset: 0.3}
      requires: [{input: $after.health, above: 0}]
    eat:
      consider: [{input: $trip, range: [0, 15], invert: true}, {input: $day, range: [0, 3]}]
    work:
      consider: [{input: $takes, range: [0, 60], invert: true}, {input: $after.health}, {input: $after.coin}]
      requires: [{input: $time, above: 5}]
