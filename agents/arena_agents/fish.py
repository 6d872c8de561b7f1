"""Loose and passive: plays many hands, and calls with them."""

from arena_agents import style


class Parameters(style.Parameters):
    vpip: style.Vpip = 0.45
    pfr: style.Pfr = 0.09
    agr: style.Agr = 0.9


blueprint = style.blueprint
