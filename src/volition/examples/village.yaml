# Six villagers, to show chains, social actions, personalities and interrupts.
volition: 1
step: 0.25
distance_penalty: 0.02    # an offer 50 m away counts half
patience: 15              # the longest that anyone waits for a slot or an answer

needs:
  # Falling to `critical` interrupts whatever does not help.
  hunger:
    rate: -0.2
    rate_scale: appetite
    start: [60, 100]
    critical: 30
    fatal: true
    urgency: {invert: true, curve: exponential, steepness: 2}
  energy:
    rate: -0.15
    start: [60, 100]
    critical: 15
    urgency: {invert: true, curve: exponential, steepness: 3}
  company: {rate: -0.2, start: [40, 90], urgency_scale: sociable, urgency: {invert: true, scale: 0.6}}
  fun: {rate: -0.22, start: [40, 90], urgency: {invert: true, scale: 0.5}}
  bladder: {rate: -0.35, start: [50, 100], critical: 40, urgency: {invert: true, curve: power, exponent: 3}}

items:
  # These have no action: they are the stations of the chains below.
  fridge: {takes: 2, at: [2, 2], size: [0.9, 0.9]}
  stove: {takes: 8, at: [6.5, 1.2], size: [0.9, 0.8]}
  table: {takes: 8, slots: 4, at: [9.5, 6], size: [2.1, 2]}
  jetty: {takes: 14, slots: 2, at: [36, 10.5]}
  campfire: {takes: 7, slots: 3, at: [29, 4], size: [3, 2.2]}

  apple_tree: {action: eat, gives: {hunger: 55}, takes: 4, wear: [5, 15], recovers: 90, at: [[19, 25], [22, 3]], size: [0.6, 0.5]}
  bed: {action: sleep, gives: {energy: 90}, takes: 45, at: [[2, 25.5], [6.5, 25.5], [31.5, 25.5], [36.5, 25.5]], size: [1.6, 2.3]}
  hammock: {action: sleep, gives: {energy: 55, fun: 15}, takes: 20, liking: outdoorsy, at: [25, 22], size: [3, 1.4], facing: 340}
  bookshelf: {action: play, gives: {fun: 60}, takes: 35, slots: 2, liking: bookish, at: [1.2, 20], size: [0.4, 1.6]}
  skittles: {action: play, gives: {fun: 55, energy: -10}, takes: 20, slots: 2, liking: outdoorsy, at: [20, 13], size: [1.4, 2.8]}
  fiddle: {action: play, gives: {fun: 40, company: 10}, takes: 15, wear: [5, 20], at: [2, 8.5], size: [0.8, 0.6]}
  outhouse: {action: relieve, gives: {bladder: 100}, takes: 5, at: [[14, 25.6], [37.5, 2]], size: [1.2, 1.3], facing: 270}

chains:
  cook: {steps: [fridge, stove]}    # only a part of `dinner`
  dinner: {action: eat, gives: {hunger: 85, company: 10}, steps: [cook, table]}
  grilled_fish:
    action: eat
    gives: {hunger: 70}
    liking: outdoorsy
    steps:
      - {use: jetty, gives: {fun: 15}}
      - campfire

socials:
  chat: {gives: {company: 50}, takes: 8}
  dance: {gives: {company: 35, fun: 50, energy: -10}, takes: 12}

activities:
  daydream: {takes: 6, rates: {fun: 1}}

map:
  size: [40, 28]
  walls:
    - [12, 0, 0.3, 3.5]     # the inn
    - [12, 5.5, 0.3, 5]
    - [0, 10.2, 12, 0.3]
    - [0, 17.5, 3.5, 0.3]   # the west cottage
    - [5, 17.5, 4, 0.3]
    - [9, 17.5, 0.3, 10.5]
    - [29, 19.5, 4, 0.3]    # the east cottage
    - [34.5, 19.5, 5.5, 0.3]
    - [29, 19.8, 0.3, 8.2]
    - [12.6, 24, 0.2, 4]    # screens for the outhouses
    - [15.2, 24, 0.2, 4]
    - [36, 0, 0.2, 3.5]
    - [37, 7, 3, 8]         # the pond
  ground:                   # like `facing`, only for the looks of `volition view`
    grass: [[0, 0, 40, 28]]
    sand: [[12.2, 3.4, 6, 2.2], [16, 5.6, 2.2, 9.4], [3.2, 15, 31.8, 1.6], [3.4, 16.6, 1.7, 1], [32.9, 16.6, 1.7, 3], [35, 6, 5, 10.6]]
    stone: [[18.2, 10.6, 4.8, 4.4]]
    wood: [[0, 0, 12.2, 10.4], [0, 17.6, 9.2, 10.4], [29.1, 19.6, 10.9, 8.4]]
    water: [[37, 7, 3, 8]]

agents:
  Inés: {at: [16, 9], params: {sociable: 1.7}}
  Bao: {at: [6, 5], params: {appetite: 1.4}}
  Zoë: {at: [4, 21], params: {bookish: 1.8, sociable: 0.5, outdoorsy: 0.6}}
  Kofi: {at: [30, 12], speed: 1.8, params: {outdoorsy: 1.7, bookish: 0.3}}
  Maya: {at: [22, 18]}
  Old Tom: {at: [33, 22], speed: 1.1, params: {appetite: 0.8, sociable: 1.3}}

brain:
  params:
    appetite: {value: 1, range: [0.5, 2]}
    sociable: {value: 1, range: [0, 2]}
    bookish: {value: 1, range: [0, 2]}
    outdoorsy: {value: 1, range: [0, 2]}
  select: weighted
  top: 2
  threshold: 0.08
  actions:
    # An advertisement multiplies into the written action of its name.
    eat: {rank: 2, rank_from: 0.12}
    relieve: {rank: 1, rank_from: 0.1}
    dance: {cooldown: 30, requires: [{input: energy, above: 40}]}
    daydream: {weight: 0.1, cooldown: 60}
