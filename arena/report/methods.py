"""A sentence on each method and term that a page may use."""

INTERVALS = {
    "bb/100": (
        "Big blinds won in 100 hands; all stakes count alike in it, "
        "so over mixed stakes its sign can differ from that of the money."
    ),
    "95% interval": (
        "The range in which the true figure lies 19 times out of 20; "
        "if it includes zero, luck alone could explain the result."
    ),
}

RANKING = {
    "Beyond luck": (
        "A difference too large for chance, by a test that is the stricter "
        "the more pairs are compared."
    ),
}

NASH = {
    "Nash average": (
        "An agent's result against the mix of these agents that none of them beats, "
        "so that winning more from a weak opponent does not raise it."
    ),
}

LESS_LUCK = {
    "Raw": (
        "The chips that were really won; the other winrates have the luck that the run measured "
        "taken out, which makes them as precise as the number of raw hands given."
    ),
}

FAULTS = {"Fault": "A decision at which an agent crashed, ran out of time or broke the rules."}

BANKROLLS = {"Bankroll": "The chips won since a session began, averaged over the sessions."}

# By the estimator's key.
ESTIMATORS = {
    "raw": "What was really won, luck included.",
    "equity": "The result if each all-in had paid its average over the cards still to come.",
    "card_luck": (
        "The all-in adjusted result, less what the cards that the player saw were worth "
        "above or below the average."
    ),
    "corrected": "The result less the luck that the run measured as it dealt each card.",
}

MONEY = {
    "All-in adjusted": ESTIMATORS["equity"],
    "At showdown": "In hands where the player was still in when the cards were compared.",
}

HABITS = {
    "Winning regulars": (
        "Opponents with many hands at tables of this size, who still win once luck is allowed for."
    ),
}

STYLES = {
    "VPIP": "The share of hands in which a player puts money in by choice before the flop.",
    "PFR": "The share of hands in which a player raises before the flop.",
    "AGR": "A player's bets and raises after the flop, for each call.",
}

FIELD = {
    "Style map": (
        "Each player's statistics are flattened to two dimensions, "
        "and a cluster is a set of players who lie near one another."
    ),
}

EVOLUTION = {
    "Label": (
        "The strategy that a player is taken to play, read from a window of their hands: "
        "the same one that gives the results, or the previous one, which cannot see their luck."
    ),
    "Selection": "A model in which strategies that win more than average gain players.",
    "Mutation": "In that model, players also try other strategies at random, at the rate given.",
    "Attractor": (
        "A mix of strategies at which the population settles; "
        "its basin is the share of starting mixes that end there."
    ),
    "Saddle, repeller": "A mix that is at rest, but that a small change can move away from.",
    "Bootstrap draw": (
        "The same analysis on a random resample of the hands, to see if its outcome was luck."
    ),
}
