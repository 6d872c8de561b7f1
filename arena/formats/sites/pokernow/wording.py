"""What a row can say, in every wording since 2020. Each `@` is a player."""

import re

from arena_envs.engine import codes

_AMOUNT = r"(\d[\d,]*(?:\.\d+)?)"
_ALL_IN = r"(?: and (?:go )?all in)?"

START = re.compile(
    r"-- starting hand #(\d{1,9})(?: \(id: (\w+)\))? ?(.*?) ?(?:\((?:dealer: @|dead button)\))? --"
)
END = re.compile(r"-- ending hand #(\d+) --")
NO_LIMIT_HOLDEM = re.compile(r"\(?(?:(?:No Limit )?Texas Hold['’]em)?\)?")
STACKS = re.compile(r"Players? stacks: (.*)")
SEAT = re.compile(rf"(?:#(\d\d?) )?@ \({_AMOUNT}\)")
OWN_CARDS = re.compile(r"Your hand is (.*)")

POSTS = {
    "ante": codes.ANTE,
    "big blind ante": codes.DEAD_BLIND,
    "small blind": codes.SMALL_BLIND,
    "big blind": codes.BIG_BLIND,
    "straddle": codes.STRADDLE,
    "missing small blind": codes.DEAD_BLIND,
    "missed big blind": codes.POSTED_BLIND,
}
POST = re.compile(rf"@ posts an? ({'|'.join(POSTS)}) of {_AMOUNT}{_ALL_IN}")
BOMB_POT = re.compile(rf"@ (?:posts a bet of|calls) {_AMOUNT}{_ALL_IN} \(bomb pot bet\){_ALL_IN}")
PASS = re.compile(r"@ (folds|checks)")
WAGER = re.compile(rf"@ (calls|bets|raises){_ALL_IN}( to| with)? {_AMOUNT}{_ALL_IN}")
STREET = re.compile(r"(?i:(flop|turn|river))(?: \(second (run|board)\))?:[^\[]*\[(.*)\]")

UNCALLED = re.compile(rf"Uncalled bet of {_AMOUNT} returned to @")
WIN = re.compile(
    rf"@ (?:collected(?= \S+ from pot)|gained|wins) {_AMOUNT}(?: from pot)?"
    r"(?: (?:with|on the) [^(]*(?:\(hand: (.*)\)|\(combination: .*\))?)?"
)
SHOW = re.compile(r"@ shows a (.*?)\.?")
BOUNTY = re.compile(rf"@ paid {_AMOUNT} for the .{{1,20}} bounty to @")
BOUNTY_SUM = re.compile(rf"@ collected {_AMOUNT} from the .{{1,20}} bounty")

NEW_ID = re.compile(r"The player @ changed the ID from (\S+) to (\S+) because .*")
NEW_BLIND = re.compile(rf"The game's (small blind|big blind) was changed from \S+ to {_AMOUNT}\.")
# These have numbers, but move no money in a hand. The next hand's stacks show any top-up.
ASIDE = re.compile(
    r"The player @ (?:(?:created|joined|quits) the game|stand up|sit back) with (?:a|the) stack .*"
    r"|The player @ (?:requested a rebuy|rebought|changed the ID)\b.*"
    r"|The admin (?:@ )?(?:approved|updated) the player @ .*"
    r"|WARNING: the admin queued the stack change .*"
    r"|The game's .* was changed from .*"
    r"|Game Config Changes.*"
    r"|Undealt cards.*"
)
