# One strategy, in Python and compiled.
seed: 1
hands: 10000
agents:
  ranges: {type: "range_agent:RangePlayer"}
  jitted-ranges: {type: "jitted_range_agent:range_player"}
  shark: {type: shark}
