# Modules are looked for beside this file.
seed: 1
hands: 2000
agents:
  watchful: {type: "python_agent:Watchful", threshold: 0.75}
  pot-odds: {type: "jitted_agent:pot_odds", threshold: 0.8, bluffs: 0.05}
  conservative: {type: conservative}
