# The default cfr. `make default-cfr` trains it and puts it in the package.
#   arena train experiments/train-cfr.yaml --out runs/cfr
seed: 1
table: {seats: 2, blinds: [50, 100], stack: 10000}
train: {type: cfr, iterations: 160000000, checkpoint_every: 10000000, other_stacks: [6, 12, 25, 50]}
