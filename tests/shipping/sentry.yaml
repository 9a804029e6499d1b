inputs:
  noise: {}
actions:
  wait: {weight: 0.5}
  search:
    consider: [{input: noise}]
goals:
  examples:
    - {when: {noise: 0.4}, choose: search}  # It takes tuning to make this true.
