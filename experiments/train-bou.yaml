# The default bou. `make default-bou` trains it and puts it in the package.
#   arena train experiments/train-bou.yaml --out runs/bou
# To train on hands of your own, replace `opponents` with `log: FOLDER` under `train`.
seed: 7000
train: {type: bou, hands: 200000, queries: 600000, seats: [2, 2, 2, 2, 2, 6]}
opponents:
  - aggressive
  - optimistic
  - conservative
  - always-call
  - always-fold
  - always-raise
  - random
  - rock
  - shark
  - fish
  - gambler
