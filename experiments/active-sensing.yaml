# AS-H1: a model of the opponent raises winnings.
# AS-H2: exploring to improve that model raises them further.
name: active-sensing
seed: 3
hands: 500
repeats: 30
agents:
  sensing: {type: active-sensing, epsilon: {sweep: [0, 0.1, 0.2]}}
  # The control for AS-H1: the same rule, under a prior that no evidence can move.
  no-model: {type: active-sensing, epsilon: 0, prior: 1000000000}
  non-exploring: {type: active-sensing, epsilon: 0}
  q-learning: {type: q-learning}
  deceptive: {type: deceptive}
  bou: {type: bou}
matchups:
  - [sensing, q-learning]
  - [sensing, deceptive]
  - [sensing, non-exploring]
  - [sensing, bou]
  - [no-model, q-learning]
  - [no-model, deceptive]
  - [no-model, non-exploring]
  - [no-model, bou]
