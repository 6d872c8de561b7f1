"""Loose and aggressive: plays many hands, and bets them.

One of the four types in Ponsen, Tuyls, Kaisers and Ramon, "An Evolutionary Game-Theoretic
Analysis of Poker Strategies" (2008). The figures are this project's.
"""

from arena_agents import style


class Parameters(style.Parameters):
    vpip: style.Vpip = 0.4
    pfr: style.Pfr = 0.28
    agr: style.Agr = 3.2


blueprint = style.blueprint
