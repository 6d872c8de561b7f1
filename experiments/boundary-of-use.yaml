# BoU-H1: features beyond hand strength help. studies/findings.py trains the control that lacks them.
# BoU-H2: choosing a strategy by region beats each strategy that looks at hand strength alone.
# The default bou met none of q-learning, deceptive and active-sensing in training.
name: boundary-of-use
seed: 4
hands: 500
repeats: 30
agents: [bou, aggressive, optimistic, conservative, q-learning, deceptive, active-sensing]
matchups:
  - [bou, q-learning]
  - [bou, deceptive]
  - [bou, active-sensing]
  - [aggressive, q-learning]
  - [aggressive, deceptive]
  - [optimistic, q-learning]
  - [optimistic, deceptive]
  - [conservative, q-learning]
  - [conservative, deceptive]
