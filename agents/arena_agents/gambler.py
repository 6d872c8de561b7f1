"""Loose and aggressive: plays many hands, and bets them."""

from arena_agents import style


class Parameters(style.Parameters):
    vpip: style.Vpip = 0.4
    pfr: style.Pfr = 0.28
    agr: style.Agr = 3.2


blueprint = style.blueprint
