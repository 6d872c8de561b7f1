# First build the bot beside this file: cc -o c_bot c_bot.c
seed: 1
hands: 500
agents:
  c-bot: {type: command, run: [./c_bot]}
  fish: {type: fish}
  shark: {type: shark}
faults: {time_limit: 1.0, then: fold}
