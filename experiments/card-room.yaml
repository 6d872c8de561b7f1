# Four weeks in a six-seat card room, with each player's true style in players.csv.
#   arena run experiments/card-room.yaml --out runs/card-room
#   arena analyze runs/card-room --scheme complete
name: card-room
seed: 1
hands: 1000000
table:
  seats: 6
  blinds: [25, 50]
  stack: 5000
  rake: {rate: 0.05, cap: 200}
agents: [rock, shark, fish, gambler]
matchups:
  pool:
    players: 2000
    shares: {rock: 0.2, shark: 0.3, fish: 0.3, gambler: 0.2}
    regulars: 0.1
    days: 28
