# The search bot against each mixture agent.
seed: 1
agents:
  searcher: {type: "search_agent:Searcher"}
  aggressive: aggressive
  optimistic: optimistic
  conservative: conservative
matchups:
  - [searcher, aggressive]
  - [searcher, optimistic]
  - [searcher, conservative]
hands: 3000
