# Four weeks in a six-seat card room, with each player's true kind in players.csv.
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
agents:
  rock: {type: human, kind: rock}
  shark: {type: human, kind: shark}
  fish: {type: human, kind: fish}
  gambler: {type: human, kind: gambler}
matchups:
  pool:
    players: 2000
    shares: {rock: 0.13, shark: 0.3, fish: 0.34, gambler: 0.23}
    regulars: 0.1
    timed: true
    days: 28
