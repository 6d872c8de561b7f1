"""Tight and aggressive: plays few hands, and bets them.

One of the four types in Ponsen, Tuyls, Kaisers and Ramon, "An Evolutionary Game-Theoretic
Analysis of Poker Strategies" (2008). The figures are this project's.
"""

from arena_agents import style


class Parameters(style.Parameters):
    vpip: style.Vpip = 0.2
    pfr: style.Pfr = 0.16
    agr: style.Agr = 3.0


blueprint = style.blueprint
