# A table that learns to beat the three mixture agents.
#   arena train experiments/train-q-learning.yaml --out runs/q-learning
seed: 1
train: {type: q-learning, hands: 200000}
opponents: [aggressive, optimistic, conservative]
