# The three mixture agents in every mix at a six-seat table.
name: demo
seed: 1
hands: 50000
table: {seats: 6, blinds: [1, 2], stack: 200}
agents: [aggressive, optimistic, conservative]
matchups: all-profiles
