"""Tight and aggressive: plays few hands, and bets them."""

from arena_agents import style


class Parameters(style.Parameters):
    vpip: style.Vpip = 0.2
    pfr: style.Pfr = 0.16
    agr: style.Agr = 3.0


blueprint = style.blueprint
