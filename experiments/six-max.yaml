# A six-seat player that beats a pool of people after rake. Needs the extra `rl`.
#   arena train six-max --out runs/six-max
seed: 1
table: {seats: 6, blinds: [25, 50], stack: 5000, rake: {rate: 0.05, cap: 200}}
agents:
  people: {type: human} # each seat of each hand is drawn from 256 of them
judges: [shark, fish]
judge_hands: 20000
train:
  type: ppo
  steps: 8000000
  checkpoint_every: 2000000
  compact: true
  all_in_equity: true
  critic_sees_cards: true
  pot_fractions: [0.33, 0.75, 1.5]
  hidden: [128, 128]
  tables: 2048
  rollout: 16
  batch_size: 2048
  epochs: 1
  learning_rate: 0.002
  entropy_bonus: 0.03
  final_entropy_bonus: 0.003
  gae_lambda: 0.6
