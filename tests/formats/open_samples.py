"""Small PokerNow, Open Hand History and ACPC files, with nets that were worked out on paper."""

import csv
import io
import json
import re
from datetime import UTC, datetime, timedelta

from arena_envs.acpc.game_file import GameDefinition

NICKNAMES = {"W": "wren @ idWren-001", "K": "kite @ idKite_002", "H": "heron @ idHeron003"}


def pokernow(script, day=10):
    """A log from rows in the order of play. `<W>` is a player, and `-` a row sent to another."""
    rows, start = [], datetime(2024, 3, day, 20, tzinfo=UTC)
    for i, entry in enumerate(script.strip().split("\n")):
        at = (start + timedelta(seconds=i // 4)).isoformat(timespec="milliseconds")
        entry = re.sub(r"<(\w)>", lambda who: f'"{NICKNAMES[who[1]]}"', entry)
        if entry != "-":
            rows.append((entry.replace("\\n", "\n"), at.replace("+00:00", "Z"), 10**14 + i))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("entry", "at", "order"), *reversed(rows)])
    return text.getvalue()


# Cents, antes, a straddle by the small blind, a river that is dealt twice, and a late show.
POKERNOW_ROWS = """
Game Config Changes\\n* Allow Straddle: off » on\\n* 7-2 bounty: off » 300
-- starting hand #1 (id: k3v9)  No Limit Texas Hold'em (dealer: <H>) --
The player <H> joined the game with a stack of 30.00.
Player stacks: #1 <W> (50.00) | #4 <K> (20.50) | #10 <H> (30.00)
-
Your hand is 10♠, 10♦
-
<W> posts an ante of 0.10
<K> posts an ante of 0.10
<H> posts an ante of 0.10
<W> posts a small blind of 0.25
<K> posts a big blind of 0.50
<W> posts a straddle of 1.00
<K> raises to 3.00
<H> calls 3.00
<W> folds
Flop:  [2♥, 7♣, 9♦]
<K> checks
WARNING: the admin queued the stack change for the player <W> adding 5.00 chips in the next hand.
<H> bets 4.00
<K> calls 4.00
Turn: 2♥, 7♣, 9♦ [3♠]
<K> bets 2.00
<H> raises to 22.90 and go all in
<K> calls 13.40 and go all in
Remaining players decide whether to run it twice.
<K> chooses to  run it twice.
All players in hand choose to run it twice.
Uncalled bet of 9.50 returned to <H>
<K> shows a 10♠, 10♦.
<H> shows a K♣, J♦.
River: 2♥, 7♣, 9♦, 3♠ [K♥]
River (second run): 2♥, 7♣, 9♦, 3♠ [4♥]
<H> collected 21.05 from pot with Pair, K's (combination: K♣, K♥, J♦, 9♦, 7♣)
<K> collected 21.05 from pot with Pair, 10's on the second run  (combination: 10♠, 10♦, 9♦, 7♣, 4♥)
-- ending hand #1 --
<W> shows a A♥.
<W> shows a 5♣.
"""
POKERNOW = pokernow(POKERNOW_ROWS)
NETS = {"wren": -110, "kite": 55, "heron": 55}

# A win with seven-deuce, for which the others pay after the hand. The small blind was away.
BOUNTY_ROWS = """
-- starting hand #2 (id: b7x2)  No Limit Texas Hold'em (dealer: <H>) --
Player stacks: #1 <W> (500) | #4 <K> (200) | #10 <H> (300)
<W> posts a small blind of 5
<K> posts a big blind of 10
<W> posts a missing small blind of 5
<W> posts a missed big blind of 10
<H> raises to 30
<W> folds
<K> folds
Uncalled bet of 20 returned to <H>
<H> collected 35 from pot
-- ending hand #2 --
<H> shows a 7♠, 2♦.
<W> paid 40 for the 7-2 bounty to <H>
<K> paid 40 for the 7-2 bounty to <H>
<H> collected 80 from the 7-2 bounty
Undealt cards:  [A♥, 4♥, 4♦, K♦, 9♣]
"""

# Two boards from the flop on, and a player who cannot pay the whole ante.
BOMB_POT_ROWS = """
The game's small blind was changed from 10 to 5.
The game's big blind was changed from 20 to 10.
-- starting hand #3 (id: z0z0)  No Limit Texas Hold'em (dealer: <H>) --
Player stacks: #1 <W> (500) | #4 <K> (20) | #10 <H> (300)
<W> posts a bet of 30 (bomb pot bet)
<K> calls 20 and go all in (bomb pot bet)
<H> calls 30 (bomb pot bet)
Flop:  [2♥, 7♣, 9♦]
Flop (second board):  [K♥, K♦, 3♣]
<W> bets 50
<H> folds
Uncalled bet of 50 returned to <W>
<W> shows a 9♠, 9♣.
<K> shows a K♠, Q♠.
Turn: 2♥, 7♣, 9♦ [3♠]
Turn (second board): K♥, K♦, 3♣ [5♦]
River: 2♥, 7♣, 9♦, 3♠ [J♥]
River (second board): K♥, K♦, 3♣, 5♦ [8♥]
<W> collected 50 from pot with Three of a Kind, 9's (combination: 9♠, 9♣, 9♦, J♥, 7♣)
<K> collected 30 from pot with Three of a Kind, K's on the second board  (combination: K♠)
-- ending hand #3 --
"""


def ohh_round(street, cards, *actions):
    """Each action is a player's id, its name, and an amount or cards."""
    listed = [
        {"player_id": player, "action": name}
        | {"cards" if isinstance(more, list) else "amount": more for more in rest}
        for player, name, *rest in actions
    ]
    return {"street": street, "cards": cards, "actions": listed}


def ohh_hand(raised=2.9, called=2.75, **fields):
    """The small blind raises to 3 and the big blind calls. The amounts are as a writer has them."""
    stacks = {"wren": 50, "kite": 20.5, "heron": 30, "away": 12}
    return {
        "spec_version": "1.4.6",
        "site_name": "Marsh Club",
        "game_number": "88",
        "start_date_utc": "2024-03-10T20:00:00",
        "table_name": "Reeds",
        "game_type": "Holdem",
        "bet_limit": {"bet_type": "NL", "bet_cap": 0},
        "table_size": 6,
        "currency": "EUR",
        "dealer_seat": 3,
        "small_blind_amount": 0.1,
        "big_blind_amount": 0.25,
        "hero_player_id": 0,
        "players": [
            {"id": i, "seat": i + 1, "name": name, "starting_stack": stack}
            for i, (name, stack) in enumerate(stacks.items())
        ],
        "rounds": [
            ohh_round(
                "Preflop",
                "",
                (0, "Post SB", 0.1),
                (1, "Post BB", 0.25),
                (0, "Dealt Cards", ["Ts", "Td"]),
                (2, "Fold"),
                (0, "Raise", raised),
                (1, "Call", called),
            ),
            ohh_round("Flop", ["2h", "7c", "9d"], (0, "Bet", 4), (1, "Fold", 0)),
        ],
        "pots": [{"amount": 6, "rake": 0.3, "player_wins": [{"player_id": 0, "win_amount": 5.7}]}],
    } | fields


def ohh(*hands, indent=2):
    return "\n\n".join(json.dumps({"ohh": hand}, indent=indent) for hand in hands)


OHH = ohh(ohh_hand())
OHH_NETS = {"wren": 270, "kite": -300, "heron": 0}

ACPC_GAME = GameDefinition(50, 100, (1000, 5000, 5000))
# An all-in that is passed over on later streets, then a split pot with its time.
ACPC = """\
# name/game/hands/seed marsh holdem.nolimit.3p.game 2 0
STATE:0:r300cc/r1000r1700c/cc/r2000f:AsAh|KsKh|QsQh/2c7d9h/3s/4d:2000|-300|-1700:wren|kite|heron
STATE:1:fcc/cc/cc/cc:2s3h|2d3c|QsQh/AcKdQd/Js/Td:0|0|0:kite|heron|wren # 1479132064.355
SCORE:2000|-300|-1700:wren|kite|heron
"""
