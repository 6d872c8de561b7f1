# SA-H1: no mixture agent beats both of the others.
# SA-H2: chance lets an agent beat a copy of itself.
# The "-folding" agents fold even when they could check. studies/findings.py gives the verdicts.
name: simple-agents
seed: 1
hands: 500
repeats: 30
agents:
  aggressive: {type: aggressive}
  optimistic: {type: optimistic}
  conservative: {type: conservative}
  aggressive-folding: {type: aggressive, free_fold: true}
  optimistic-folding: {type: optimistic, free_fold: true}
  conservative-folding: {type: conservative, free_fold: true}
matchups:
  - [conservative, aggressive]
  - [aggressive, optimistic]
  - [optimistic, conservative]
  - [aggressive, aggressive]
  - [optimistic, optimistic]
  - [conservative, conservative]
  - [conservative-folding, aggressive-folding]
  - [aggressive-folding, optimistic-folding]
  - [optimistic-folding, conservative-folding]
