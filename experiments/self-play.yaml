# A sound heads-up player from self-play alone, in five minutes of one core. Needs the extra `rl`.
#   arena train self-play --out runs/self-play
seed: 1
table: {seats: 2, blinds: [1, 2], stack: 200}
opponents: self-play
judge_hands: 10000
train:
  type: ppo
  steps: 12000000
  checkpoint_every: 1500000
  latest: 1 # it plays itself as it is now, and learns from both seats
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
  magnet: 0.04
  entropy_bonus: 0.03
  final_entropy_bonus: 0.003
  gae_lambda: 0.6
