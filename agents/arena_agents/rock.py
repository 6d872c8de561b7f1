"""Tight and passive: waits for good cards, then mostly calls.

One of the four types in Ponsen, Tuyls, Kaisers and Ramon, "An Evolutionary Game-Theoretic
Analysis of Poker Strategies" (2008). The figures are this project's.
"""

from arena_agents import style


class Parameters(style.Parameters):
    vpip: style.Vpip = 0.14
    pfr: style.Pfr = 0.07
    agr: style.Agr = 1.0


blueprint = style.blueprint
