"""Small histories in each site's format, with the nets that were worked out for them on paper."""

from pathlib import Path

from arena.formats.check.drafts import check_hands
from arena.formats.draft import Refusal
from arena.formats.site import ReadOptions
from arena.formats.sources import read_bytes
from arena.log.hand import hands_of

# A side pot, a returning player's dead blind, awkward names, and a seat that is not dealt in.
STARS = """\
PokerStars Hand #7001:  Hold'em No Limit (€5/€10 EUR) - 2023/07/04 18:30:00 CET [2023/07/04 12:30:00 ET]
Table 'Kestrel IV' 6-max Seat #6 is the button
Seat 1: wren: folds (€1,200 in chips)
Seat 2: Zoë [x] (€100 in chips)
Seat 3: away (€400 in chips) is sitting out
Seat 4: kite (€900.50 in chips)
Seat 6: heron (€300 in chips)
wren: folds: posts small blind €5
Zoë [x]: posts big blind €10
kite: posts small & big blinds €15
*** HOLE CARDS ***
Dealt to kite [Qs Qd]
kite: raises €20 to €30
heron: calls €30
wren: folds: folds
Zoë [x]: raises €70 to €100 and is all-in
kite: calls €70
heron: calls €70
*** FLOP *** [2h 7c 9d]
kite: bets €500
heron: calls €200 and is all-in
Uncalled bet (€300) returned to kite
*** TURN *** [2h 7c 9d] [3s]
*** RIVER *** [2h 7c 9d 3s] [Kh]
*** SHOW DOWN ***
kite: shows [Qs Qd] (a pair of Queens)
heron: mucks hand
kite collected €398 from side pot
Zoë [x]: shows [Ah Ad] (a pair of Aces)
Zoë [x] collected €309 from main pot
*** SUMMARY ***
Total pot €710 Main pot €309. Side pot €398. | Rake €3
Board [2h 7c 9d 3s Kh]
Seat 1: wren: folds (small blind) folded before Flop
Seat 2: Zoë [x] (big blind) showed [Ah Ad] and won (€309) with a pair of Aces
Seat 4: kite showed [Qs Qd] and won (€398) with a pair of Queens
Seat 6: heron (button) mucked [Jc Js]


"""  # noqa: E501
STARS_NETS = {"wren: folds": -500, "Zoë [x]": 20900, "kite": 9300, "heron": -30000}

# A cap, and a river that is dealt twice.
CAPPED = """\
PokerStars Hand #7002:  Hold'em No Limit ($1/$2 - $40 Cap -  USD) - 2023/01/04 12:30:00 ET
Table 'Petrel' 2-max Seat #1 is the button
Seat 1: kite ($90 in chips)
Seat 2: heron ($70 in chips)
kite: posts small blind $1
heron: posts big blind $2
*** HOLE CARDS ***
kite: calls $1
heron: checks
*** FLOP *** [2h 7c 9d]
heron: checks
kite: checks
*** TURN *** [2h 7c 9d] [3s]
heron: bets $38 and has reached the $40 cap
kite: calls $38 and has reached the $40 cap
*** FIRST RIVER *** [2h 7c 9d 3s] [Kh]
*** SECOND RIVER *** [2h 7c 9d 3s] [4h]
*** FIRST SHOW DOWN ***
heron: shows [Qs Qd] (a pair of Queens)
kite: shows [Kc Jd] (a pair of Kings)
kite collected $39.50 from pot
*** SECOND SHOW DOWN ***
heron collected $39.50 from pot
*** SUMMARY ***
Total pot $80 | Rake $1


"""

# The site's money in the pot, a jackpot fee, and a player who pays for insurance.
GG = """\
Poker Hand #RC55: Hold'em No Limit ($0.1/$0.25) - 2024/02/03 10:00:00
Table 'RushAndCash1' 6-max Seat #1 is the button
Seat 1: 0a1b2c3d ($25 in chips)
Seat 2: Hero ($10 in chips)
Seat 3: 99ffee00 ($30.5 in chips)
Cash Drop to Pot : total $2.5
Hero: posts small blind $0.1
99ffee00: posts big blind $0.25
*** HOLE CARDS ***
Dealt to 0a1b2c3d
Dealt to Hero [As Ac]
Dealt to 99ffee00
0a1b2c3d: folds
Hero: raises $9.75 to $10 and is all-in
99ffee00: calls $9.75
Hero: shows [As Ac]
99ffee00: shows [8d 8h]
*** FLOP *** [2c 5d Th]
Hero: Chooses to EV Cashout
*** TURN *** [2c 5d Th] [Js]
*** RIVER *** [2c 5d Th Js] [3c]
Hero: Pays Cashout Risk ($2)
*** SHOWDOWN ***
Hero collected $21.5 from pot
*** SUMMARY ***
Total pot $22.5 | Rake $0.75 | Jackpot $0.25 | Bingo $0 | Fortune $0 | Tax $0


"""
GG_NETS = {"Hero": 950, "99ffee00": -1000, "0a1b2c3d": 0}

IPOKER = """\
<?xml version="1.0" encoding="utf-8"?>
<session sessioncode="1">
 <general>
  <mode>real</mode><gametype>Holdem NL €5/€10</gametype><tablename>Dune</tablename>
  <tablecurrency>EUR</tablecurrency><nickname>Hero</nickname><tablesize>6</tablesize>
 </general>
 <game gamecode="31">
  <general><startdate>2022-08-01 20:00:00</startdate><players>
   <player seat="1" name="Hero" chips="€1.250,50" dealer="0" bet="€90" win="€71,50"/>
   <player seat="3" name="Player 3" chips="€500" dealer="0" bet="€10" win="€0"/>
   <player seat="10" name="tern &amp; co" chips="€800" dealer="1" bet="€35" win="€0"/>
  </players></general>
  <round no="0">
   <action no="1" player="Hero" type="1" sum="€5"/>
   <action no="2" player="Player 3" type="2" sum="€10"/>
   <action no="3" player="tern &amp; co" type="2" sum="€15"/>
  </round>
  <round no="1">
   <cards type="Pocket" player="Hero">H10 DA</cards>
   <cards type="Pocket" player="Player 3">X X</cards>
   <action no="4" player="tern &amp; co" type="4" sum="€0"/>
   <action no="5" player="Hero" type="23" sum="€30"/>
   <action no="6" player="Player 3" type="0" sum="€0"/>
   <action no="7" player="tern &amp; co" type="3" sum="€20"/>
  </round>
  <round no="2">
   <cards type="Flop">S2 C9 HK</cards>
   <action no="8" player="Hero" type="5" sum="€60"/>
   <action no="9" player="tern &amp; co" type="0" sum="€0"/>
  </round>
 </game>
</session>
"""
IPOKER_NETS = {"Hero": 4150, "Player 3": -1000, "tern & co": -3500}

# A side pot, a dead blind, a seat that is not dealt in, and a loser who mucks.
IGNITION = """\
Ignition Hand #901 TBL#77 HOLDEM No Limit - 2023-03-04 21:15:09
Seat 1: Big Blind ($10 in chips)
Seat 4: UTG [ME] ($1,090.50 in chips)
Seat 5: UTG+1 ($40 in chips)
Seat 7: Dealer ($30 in chips)
Seat 9: Small Blind ($120 in chips)
Dealer : Set dealer [7]
Small Blind : Small Blind $0.50
UTG+1 : Seat sit out
Big Blind : Big blind $1
UTG  [ME] : Posts dead chip $1.50
*** HOLE CARDS ***
Big Blind : Card dealt to a spot [Ah Ad]
UTG  [ME] : Card dealt to a spot [Qs Qd]
Dealer : Card dealt to a spot [Jc Js]
Small Blind : Card dealt to a spot [8c 3d]
UTG  [ME] : Raises $2 to $3
Dealer : Calls $3
Small Blind : Folds (timeout)
UTG+1 : Table deposit $60
Seat re-join
Big Blind : All-in(raise) $9 to $10
UTG  [ME] : Calls $7
Dealer : Calls $7
*** FLOP *** [2h 7c 9d]
UTG  [ME] : Bets $50
Dealer : All-in $20
UTG  [ME] : Return uncalled portion of bet $30
*** TURN *** [2h 7c 9d] [3s]
*** RIVER *** [2h 7c 9d 3s] [Kh]
UTG  [ME] : Showdown [Qs Qd Kh 9d 7c] (One pair)
Dealer : Mucks [Jc Js] (One pair)
Big Blind : Showdown [Ah Ad Kh 9d 7c] (One pair)
UTG  [ME] : Hand result-Side pot $38.30
Big Blind : Hand result $29.70
*** SUMMARY ***
Total Pot($71)
Board [2h 7c 9d 3s Kh]
Seat+1: Big Blind $29.70  with One pair [Ah Ad-Ah Ad Kh 9d 7c]


"""
IGNITION_NETS = {"Small Blind": -50, "Big Blind": 1970, "Hero": 780, "Dealer": -3000}

ZONE = """\
Bovada Hand #902  Zone Poker ID#12 HOLDEMZonePoker No Limit - 2023-03-04 21:16:00
Seat 1: Dealer ($25 in chips)
Seat 2: Small Blind [ME] ($31 in chips)
Seat 3: Big Blind ($18.40 in chips)
Dealer : Set dealer [1]
Small Blind  [ME] : Small Blind $0.10
Big Blind : Big blind $0.25
*** HOLE CARDS ***
Dealer : Card dealt to a spot [Kc Tc]
Small Blind  [ME] : Card dealt to a spot [9s 2d]
Big Blind : Card dealt to a spot [6h 5h]
Small Blind  [ME] : Leave(Auto)
Dealer : Raises $0.75 to $0.75
Small Blind  [ME] : Folds
Big Blind : Calls $0.50
*** FLOP *** [Ks Jd 2c]
Big Blind : Checks
Dealer : Bets $1
Big Blind : Folds
Dealer : Return uncalled portion of bet $1
Dealer : Does not show [Kc Tc] Show1 [Kc] (One pair)
Dealer : Hand result $1.52
Enter(Auto)
*** SUMMARY ***


"""

PHH = """\
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [5, 10, 0]
min_bet = 10
starting_stacks = [300, 120, 400]
players = ['wren', 'kite', 'heron']
actions = [
  'd dh p1 KcKd', 'd dh p2 AhAs', 'd dh p3 8c8d',
  'p3 cbr 30', 'p1 cbr 300  # all-in', 'p2 cc', 'p3 cc',
  'd db 2s7hJd', 'd db 4c', 'd db Qs',
]
"""
PHH_NETS = {"wren": 60, "kite": 240, "heron": -300}


def read(text, game=None):
    """The sound hands of a text, and the refusals."""
    raw = text.encode() if isinstance(text, str) else text
    found = list(read_bytes(iter([raw]), ReadOptions(Path("sample"), game=game)))
    drafts = [one for one in found if not isinstance(one, Refusal)]
    refusals = [one for one in found if isinstance(one, Refusal)]
    batch, _, faults = check_hands(drafts)
    return list(hands_of(batch)) if len(batch) else [], [*refusals, *faults.values()]


def only_hand(text):
    hands, refusals = read(text)
    assert refusals == []
    (hand,) = hands
    return hand


def only_refusal(text):
    hands, refusals = read(text)
    assert hands == []
    (refusal,) = refusals
    return f"{refusal.reason}: {refusal.detail}"


def nets(hand):
    return {seat.player: seat.net for seat in hand.seats}


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text
