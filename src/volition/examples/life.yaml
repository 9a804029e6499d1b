# One character who must stay alive: six needs, six actions, one of each basic curve.
# The numbers are Jordi Romagosa's (2018). With them the character dies of stress.
volition: 1
step: 1
pause: 1
needs:
  fullness: {rate: -3, fatal: true}
  awake: {rate: -1, fatal: true}
  relax: {rate: -1, fatal: true}
  clean: {rate: -1, fatal: true}
  money: {rate: -2, fatal: true}
  energy: {rate: 1, fatal: true}
activities:
  eat: {takes: 4, rates: {fullness: 10}}
  sleep: {takes: 8, rates: {awake: 5, relax: 1}}
  work: {takes: 6, rates: {money: 8, relax: -4}}
  exercise: {takes: 4, rates: {relax: 15, clean: -5, energy: -10}}
  watch_tv: {takes: 2, rates: {relax: 10}}
  shower: {takes: 3, rates: {clean: 40}}
agents:
  alex: {}
brain:
  actions:
    eat:
      consider:
        - {input: fullness, invert: true, curve: logistic, midpoint: 1, steepness: 1}
    sleep:
      consider:
        - {input: awake, invert: true, curve: logit, level: 1, steepness: 1}
    work:
      consider:
        - {input: money, invert: true, scale: 0.8, offset: 0.2}
    exercise:
      consider:
        - input: relax
          invert: true
          curve: piecewise
          pieces:
            - {until: 0.6, curve: constant, value: 0}
            - {scale: 2, offset: -1.2}
    watch_tv:
      consider:
        - {curve: constant, value: 0.3}
    shower:
      consider:
        - {input: clean, invert: true, curve: power, exponent: 5}
