# What a character does here rests on the market's wear, stock and slots, on the time and on its memory.
clock: {day: 100}
needs:
  food: {rate: -1.5, start: [20, 60]}
  rest: {rate: -1, start: [40, 90]}
items:
  rations: {action: eat, gives: {food: 60}, stock: 4, takes: 4}
  stew: {action: eat, gives: {food: 45}, stock: 2, restocks: 40, takes: 6}
  berries: {action: eat, gives: {food: 30}, wear: [2, 12], recovers: 30, takes: 3}
  tent: {action: sleep, gives: {rest: 70}, takes: 15, requires: [{input: $hour, at_least: 12}]}
  log: {action: sleep, gives: {rest: 25}, wear: [1, 9], recovers: 50, takes: 7}
brain:
  actions:
    sleep: {cooldown: 12, requires: [{input: $team.sleep, below: 1}]}
