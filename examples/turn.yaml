# The big blind has called a raise before the flop, and a bet on it. Try: arena solve turn.yaml
board: Jh8h4c2s
ranges:
  - "99-22, AJs-A2s, KJs-K8s, QTs+, J9s+, T8s+, 97s+, 86s+, 76s, 65s, AJo, KJo, QJo, JTo, T9o:0.5"
  - "88+, 44, AJs+, A5s-A3s, KTs+, QTs+, JTs, T9s, AJo+, KQo:0.5, Ah9h, 7h6h"
pot: 100
stack: 400
bets: [0.5, 1]
raises: [all-in]
