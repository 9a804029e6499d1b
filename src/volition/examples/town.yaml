# Six neighbours who work by day, shop while the shop is open, and sleep at home by night.
volition: 1
step: 1
clock: {day: 1440, starts: 6}    # a second is a minute of their day
distance_penalty: 0.01
patience: 20

needs:
  food: {rate: -0.09, start: [50, 80], critical: 15, urgency: {invert: true, curve: power, exponent: 2}}
  energy: {rate: -0.075, start: [85, 100], critical: 10}
  money: {start: [20, 40], urgency: {invert: true, scale: 0.3}}
  fun:
    rate: -0.06
    start: [40, 90]
    urgency: {invert: true, scale: 0.5}
    effects: [{when: [{input: company, below: 30}], rate: -0.04}]    # the lonely get bored sooner
  company: {rate: -0.07, start: [40, 90], urgency_scale: sociable, urgency: {invert: true, scale: 0.6}}
  # Nothing gives health. It falls with a late meal or a late night, and mends slowly.
  health:
    fatal: true
    effects:
      - {when: [{input: food, below: 25}], rate: -0.3}
      - {when: [{input: energy, below: 20}], rate: -0.1}
      - {when: [{input: food, above: 30}, {input: energy, above: 20}], rate: 0.05}

items:
  # A liking of 0 keeps everyone to their own home. Sleep ends early once energy is full.
  west_bed: {action: sleep, rates: {energy: 0.137, food: -0.04}, takes: 600, liking: west, at: [[1.6, 24.6], [4.4, 24.6]], size: [1.6, 2.3]}
  middle_bed: {action: sleep, rates: {energy: 0.137, food: -0.04}, takes: 600, liking: middle, at: [[15.6, 24.6], [18.4, 24.6]], size: [1.6, 2.3]}
  east_bed: {action: sleep, rates: {energy: 0.137, food: -0.04}, takes: 600, liking: east, at: [[29.6, 24.6], [32.4, 24.6]], size: [1.6, 2.3]}
  # Porridge is free and always there, but it is a chore.
  west_stove: {action: eat, gives: {food: 25, fun: -5}, takes: 20, liking: west, at: [8.6, 25.4], size: [0.85, 0.8]}
  middle_stove: {action: eat, gives: {food: 25, fun: -5}, takes: 20, liking: middle, at: [22.6, 25.4], size: [0.85, 0.8]}
  east_stove: {action: eat, gives: {food: 25, fun: -5}, takes: 20, liking: east, at: [36.6, 25.4], size: [0.85, 0.8]}
  west_sofa: {action: play, rates: {fun: 0.5}, takes: 40, slots: 2, liking: west, at: [0.7, 20.6], size: [1, 2.5]}
  middle_bookshelf: {action: play, rates: {fun: 0.5}, takes: 40, slots: 2, liking: middle, at: [14.5, 20.6], size: [0.4, 1.6]}
  east_piano: {action: play, rates: {fun: 0.5}, takes: 40, liking: east, at: [29, 20.6], size: [1.35, 1.5]}

  workbench:
    action: work
    rates: {money: 0.12}
    takes: 90
    slots: 2
    requires: [{input: $hour, at_least: 8, below: 16}]    # the last shift ends by 17:30
    at: [[2, 7.2], [5.4, 7.2], [8.8, 7.2]]
    size: [2, 0.8]
  # The prices are written under `advertises` too, so those who are short of money think twice.
  shop:
    action: eat
    gives: {food: 55, money: -15}
    advertises: {food: 55, money: -15}
    takes: 15
    slots: 2
    requires: [{input: $hour, at_least: 9, below: 17}, {input: money, at_least: 15}]
    stock: 4
    restocks: 240
    at: [19, 6.6]
    size: [2.4, 0.9]
  inn_table:
    action: eat
    gives: {food: 60, company: 10, money: -25}
    advertises: {food: 60, company: 10, money: -25}
    takes: 40
    slots: 4
    requires: [{input: $hour, at_least: 17, below: 22}, {input: money, at_least: 25}]
    at: [33.5, 4.5]
    size: [2, 2.1]
  apple_tree: {action: eat, gives: {food: 15}, takes: 5, stock: 2, restocks: 720, at: [[12, 23], [26, 23]], size: [0.6, 0.55]}
  skittles:
    action: play
    gives: {fun: 50}
    takes: 40
    slots: 2
    requires: [{input: $hour, at_least: 7, below: 21}]
    at: [34.5, 14]
    size: [2.8, 1.4]
    facing: 180
  campfire:
    action: play
    rates: {fun: 0.8, company: 0.2}
    takes: 60
    slots: 3
    requires: [{input: $hour, at_least: 19}, {input: $day, at_least: 2}]    # they gather wood on the first day
    at: [6, 14]
    size: [3, 2.2]

socials:
  chat: {gives: {company: 40}, takes: 15}

activities:
  potter: {takes: 30}

map:
  size: [38, 26]
  walls:
    - [0, 18, 6, 0.2]       # the west house
    - [7.6, 18, 2.4, 0.2]
    - [10, 18, 0.2, 8]
    - [14, 18, 0.2, 8]      # the middle house
    - [14.2, 18, 5.8, 0.2]
    - [21.6, 18, 2.4, 0.2]
    - [24, 18, 0.2, 8]
    - [28, 18, 0.2, 8]      # the east house
    - [28.2, 18, 5.8, 0.2]
    - [35.6, 18, 2.4, 0.2]
    - [0, 8, 11, 0.2]       # the workshop
    - [11, 5, 0.2, 3.2]
    - [11, 0, 0.2, 3]
    - [15.5, 7.8, 7, 0.2]   # the shop, which is open to the front
    - [15.5, 4.5, 0.2, 3.3]
    - [22.3, 4.5, 0.2, 3.3]
    - [28, 8, 10, 0.2]      # the inn
    - [28, 5, 0.2, 3]
    - [28, 0, 0.2, 3]
  ground:
    grass: [[0, 0, 38, 26]]
    sand: [[6, 16, 29.6, 2], [12.4, 3, 2, 13], [24, 3, 2, 13], [11.2, 3, 16.8, 1.5]]
    stone: [[14.4, 9.5, 9.6, 6.5]]
    tiles: [[15.5, 4.5, 7, 3.5]]
    wood: [[0, 18, 10.2, 8], [14, 18, 10.2, 8], [28, 18, 10, 8], [0, 0, 11.2, 8.2], [28, 0, 10, 8.2]]

agents:
  Ada: {at: [3, 22], params: {west: 1, sociable: 1.4}}
  Bruno: {at: [6, 22], params: {west: 1}}
  Chen: {at: [17, 22], params: {middle: 1, sociable: 0.6}}
  Dalia: {at: [20, 22], params: {middle: 1}}
  Emeka: {at: [31.5, 22], speed: 1.7, params: {east: 1, sociable: 1.3}}
  Freya: {at: [34, 22], speed: 1.2, params: {east: 1}}

brain:
  params:
    west: {value: 0, range: [0, 1]}
    middle: {value: 0, range: [0, 1]}
    east: {value: 0, range: [0, 1]}
    sociable: {value: 1, range: [0, 2]}
  select: weighted
  top: 2
  threshold: 0.035
  fallback: potter
  actions:
    eat: {rank: 3, rank_from: 0.14}
    sleep:
      rank: 2
      requires:
        - any: [{input: $hour, at_least: 22}, {input: $hour, below: 4}, {input: energy, below: 15}]
        - {input: food, above: 20}
    work:
      rank: 1
      weight: 3
      requires: [{input: $after.food, above: 15}]    # no shift that hunger would cut short
    play:
      requires:
        # Late in the evening, only something short and close by.
        - any: [{input: $hour, below: 21}, {all: [{input: $trip, below: 10}, {input: $takes, below: 45}]}]
    potter: {weight: 0.04}
