"""Rock, shark, fish and gambler: the one definition of the four styles of play.

The thresholds are those of Ponsen, Tuyls, Kaisers and Ramon, "An Evolutionary Game-Theoretic
Analysis of Poker Strategies" (2008).
"""

from arena_envs.jit.kernels import inline_kernel

STYLES = ("rock", "shark", "fish", "gambler")
ROCK, SHARK, FISH, GAMBLER = range(len(STYLES))

LOOSE_FROM = 0.25  # VPIP
AGGRESSIVE_FROM = 2.0  # AGR


@inline_kernel
def style_of(vpip: float, bets: float, calls: float) -> int:
    """The index in STYLES. `bets` (with raises) and `calls` are those after the flop."""
    aggressive = bets > 0 and bets >= AGGRESSIVE_FROM * calls
    if vpip < LOOSE_FROM:
        return SHARK if aggressive else ROCK
    return GAMBLER if aggressive else FISH
