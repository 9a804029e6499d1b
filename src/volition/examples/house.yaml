# Four characters among items that advertise. The items are José Javier Caraballo's (2024).
# The brain has no actions of its own: add an item, and the characters start to use it.
volition: 1
step: 0.1
needs:
  # Hunger and energy matter little until they are low, and then they dominate.
  hunger: {rate: -0.4, urgency: {invert: true, curve: exponential, steepness: 4}}
  energy: {rate: -0.35, urgency: {invert: true, curve: exponential, steepness: 4}}
  # Fun is never above 0.5, so it stays below a starving character's hunger.
  fun: {rate: -0.6, urgency: {invert: true, scale: 0.5}}
  hygiene: {rate: -0.4, urgency: {invert: true, curve: power, exponent: 2, scale: 0.7}}
  bladder: {rate: -0.5, urgency: {invert: true, curve: power, exponent: 2, scale: 0.8}}
items:
  fridge: {action: eat, gives: {hunger: 80}, takes: 5, wear: [10, 100], at: [1, 1], size: [0.9, 0.9], facing: 0}
  kitchen: {action: eat, gives: {hunger: 60}, takes: 6, wear: [10, 100], at: [4, 0.8], size: [2.4, 0.8]}
  food: {action: eat, gives: {hunger: 20}, takes: 2, wear: [10, 100], at: [3, 4.2], size: [1.2, 1.7]}
  bed: {action: rest, gives: {energy: 100}, takes: 10, wear: [10, 100], at: [1.6, 12], size: [1.6, 2.3]}
  sofa: {action: rest, gives: {energy: 60}, takes: 7, wear: [10, 100], at: [9.2, 1.2], size: [1, 2.4], facing: 0}
  mini_sofa: {action: rest, gives: {energy: 30}, takes: 4, wear: [10, 100], at: [4.6, 12.8], size: [1.1, 1]}
  beach_chair: {action: rest, gives: {energy: 20}, takes: 4, wear: [10, 100], at: [18.2, 2], size: [1.7, 1.3]}
  arcade: {action: have_fun, gives: {fun: 80}, takes: 8, wear: [10, 100], at: [13.8, 7], size: [0.9, 0.9]}
  tv: {action: have_fun, gives: {fun: 60}, takes: 8, wear: [10, 100], at: [12.6, 0.8], size: [0.9, 1.5], facing: 200}
  watering_can: {action: have_fun, gives: {fun: 40}, takes: 5, wear: [10, 100], at: [18.6, 7], size: [1.3, 1.9]}
  chess: {action: have_fun, gives: {fun: 30}, takes: 6, wear: [10, 100], at: [9.6, 5.4], size: [1, 2]}
  laptop: {action: have_fun, gives: {fun: 30}, takes: 5, wear: [10, 100], at: [1, 8.4], size: [1.3, 1.4]}
  bath: {action: clean, gives: {hygiene: 100}, takes: 8, wear: [10, 100], at: [7.6, 12.8], size: [1.2, 2]}
  well: {action: clean, gives: {hygiene: 70}, takes: 5, wear: [10, 100], at: [17.8, 11.8], size: [1.4, 1.4]}
  toilet_sink: {action: clean, gives: {hygiene: 30}, takes: 2, wear: [10, 100], at: [13.8, 10.6], size: [0.6, 0.9]}
  toilet: {action: empty_bladder, gives: {bladder: 100}, takes: 3, wear: [10, 100], at: [[10, 13.1], [13.6, 13.1]], size: [0.6, 0.9]}
map:
  size: [20, 14]
  walls:
    - [6, 0, 0.2, 2.6]        # kitchen, with a doorway to the living room
    - [6, 4.2, 0.2, 3.2]
    - [0, 6.4, 6, 0.2]        # bedroom
    - [6, 8.8, 0.2, 5.2]
    - [6.2, 9.2, 1.8, 0.2]    # bathroom and lavatory
    - [9.2, 9.2, 2.8, 0.2]
    - [13.2, 9.2, 1.8, 0.2]
    - [11.2, 9.4, 0.2, 4.6]
    - [15, 0, 0.2, 3.4]       # the door to the garden
    - [15, 5, 0.2, 9]
  ground:                     # like `facing`, only for the looks of `volition view`
    tiles: [[0, 0, 6.1, 6.5], [6.1, 9.3, 9, 4.7]]
    carpet: [[0, 6.5, 6.1, 7.5], [8.2, 0.4, 3.6, 2.4]]
    grass: [[15.1, 0, 4.9, 14]]
    stone: [[15.1, 3.4, 2.4, 1.6]]
agents:
  ana: {at: [8, 3.4], speed: 1.5}
  ben: {at: [11.6, 3.6], speed: 1.5}
  cleo: {at: [8, 7.4], speed: 1.5}
  dev: {at: [11.6, 7], speed: 1.5}
brain: {select: random, top: 3, threshold: 0.03}
