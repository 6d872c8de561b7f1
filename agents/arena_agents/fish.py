"""Loose and passive: plays many hands, and calls with them.

One of the four types in Ponsen, Tuyls, Kaisers and Ramon, "An Evolutionary Game-Theoretic
Analysis of Poker Strategies" (2008). The figures are this project's.
"""

from arena_agents import style


class Parameters(style.Parameters):
    vpip: style.Vpip = 0.45
    pfr: style.Pfr = 0.09
    agr: style.Agr = 0.9


blueprint = style.blueprint
