# Only push or fold at 10 big blinds, where the equilibrium is known.
#   arena train experiments/push-fold.yaml --out runs/push-fold
seed: 1
table: {seats: 2, blinds: [1, 2], stack: 20}
train: {type: cfr, iterations: 50000000, checkpoint_every: 50000000, bets: [all-in], limp: false}
