# A heads-up network that learns to beat four built-in agents. Needs the extra `rl`.
#   arena train experiments/ppo.yaml --out runs/ppo
seed: 1
table: {seats: 2, blinds: [1, 2], stack: 200}
train: {type: ppo, steps: 3000000, history: 4}
opponents: [aggressive, optimistic, conservative, always-call]
