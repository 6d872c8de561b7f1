"""Hands of 888, PartyPoker and Winamax, written for the tests, with nets worked out by hand."""

# The pot is 90.50, of which 2.50 is rake. Of kite's last bet, 20 is not called.
EIGHT88 = """\
#Game No : 7001
***** 888poker Hand History for Game 7001 *****
$0.50/$1 Blinds No Limit Holdem - *** 04 03 2023 21:20:00
Table Lowland 6 Max (Real Money)
Seat 9 is the button
Total number of players : 4
Seat 1: wren ( $50 )
Seat 2: kite 2 ( $1,064 )
Seat 4: heron ( $44 )
Seat 9: tern ( $70 )
wren posts small blind [$0.50]
kite 2 posts big blind [$1]
tern posts dead blind [$1 + $1]
** Dealing down cards **
Dealt to heron [ Ah, Qd ]
heron raises [$4]
tern folds
wren folds
kite 2 calls [$3]
** Dealing flop ** [ Qs, 7h, 2c ]
kite 2 checks
heron bets [$5]
kite 2 raises [$60]
heron calls [$35]
** Dealing turn ** [ Jd ]
** Dealing river ** [ 3s ]
** Summary **
heron shows [ Ah, Qd ]
kite 2 mucks [ Kc, Qh ]
heron collected [ $88 ]

"""
EIGHT88_NETS = {"wren": -50, "kite 2": -4400, "heron": 4400, "tern": -200}

# The pot is 21.05, of which 1 is rake. What wren wins is the 0.05 that was not called.
PARTY = """\
Game #8001 starts.

#Game No : 8001
***** Hand History for Game 8001 *****
$25 USD NL Texas Hold'em - Saturday, March 04, 16:20:00 EST 2023
Table Table  4411 (No DP) (Real Money)
Seat 2 is the button
Total number of players : 5/6
Seat 6: heron ( $10.40 USD )
Seat 2: tern ( $30 USD )
Seat 3: wren ( $10.45 USD )
Seat 1: snipe ( $12 USD )
Seat 4: kite 2 ( $1,025 USD )
wren posts small blind [$0.10 USD].
snipe is sitting out
kite 2 posts big blind [$0.25 USD].
** Dealing down cards **
Dealt to heron [  Ah Qd ]
heron raises [$0.75 USD]
snipe: tern raises [$5 USD]
tern has been reconnected and has 20 seconds to act.
tern folds
wren is all-In  [$10.35 USD]
kite 2 folds
heron is all-In  [$9.65 USD]
** Dealing Flop ** [ Qs, 7h, 2c ]
** Dealing Turn ** [ Jd ]
** Dealing River ** [ 3s ]
wren doesn't show [ 9c, 9h ]a pair of Nines.
heron shows [ Ah, Qd ]a pair of Queens.
wren wins $0.05 USD from the side pot 1 with a pair of Nines.
heron wins $20.05 USD from the main pot with a pair of Queens.
"""
PARTY_NETS = {"wren": -1040, "kite 2": -25, "heron": 965, "tern": 0}

# Player1 takes 9 for a hand that loses. The pot is 20.10, of which 1 is rake.
PARTY_EXPORT = """\
***** Hand History For Game 1677964800000ab1cd2 *****
0.10/0.25 Texas Holdem Game Table (NL) - Sat Mar 04 16:20:00 EST 2023
Table Lowland (Real Money) -- Seat 1 is the button
Total number of players : 4/6
Seat 1: Hero ($25)
Seat 2: Player2 ($30)
Seat 3: Player1 ($10)
Seat 5: Player3 ($1,200)
Player2 posts small blind (0.10)
Player1 posts big blind (0.25)
** Dealing down cards **
Dealt to Hero [ Ah, Qd ]
Hero raises 0.75 to 0.75
Player2 folds
Player1 raises 2.25 to 2.50
Hero raises 24.25 to 25
Hero is all-In.
Player1 calls (7.50)
Player1 is all-In.
Creating Main Pot with $ 19.10 with Player1, Hero
Player1 Cash-out Premium % is 1.0
Player1 opted for cash-out
Player1 probabilty is 47.60
Player1 Cashout Amount is 9
** Dealing Flop ** :  [ Qs, 7h, 2c ]
** Dealing Turn ** :  [ Jd ]
** Dealing River ** :  [ 3s ]
** Summary **
Main Pot: $19.10 Rake: $1.0
Board: [ Qs, 7h, 2c, Jd, 3s ]
Hero balance $34.10, bet $25, collected $34.10, net +$9.10[ Ah, Qd ] [ a pair of queens -- Ah,Qs ]
Player2 balance $29.90, lost $0.10 (folded)
Player1 Cashed out  balance $9, bet $10, collected $9, lost -$1[ 9c, 9h ] [ a pair of nines ]
Player3 balance $1,200, sits out
"""
PARTY_EXPORT_NETS = {"Hero": 910, "Player2": -10, "Player1": -100}

# Tern pays 0.50 dead and raises to 4. The pot is 19, of which 1 is rake, and 0.10 is not called.
WINAMAX = """\
Winamax Poker - CashGame - HandId: #90-1-1677964800 - Holdem no limit (0.50€/1€) - \
2023/03/04 21:20:00 UTC
Table: 'Lowland 02' 5-max (real money) Seat #5 is the button
Seat 1: wren (50€)
Seat 2: kite 2 (9€)
Seat 3: snipe (0€)
Seat 4: tern (70€)
Seat 5: Incognito 5 (44€)
*** ANTE/BLINDS ***
wren posts small blind 0.50€
kite 2 posts big blind 1€
snipe denies big blind
tern posts small blind 0.50€ out of position
tern posts big blind 1€ out of position
Dealt to wren [8d 3c]
*** PRE-FLOP ***
tern raises 3€ to 4.50€
Incognito 5 folds
wren folds
kite 2 calls 3€
*** FLOP *** [Qs 7h 2c]
kite 2 checks
tern bets 5.10€
kite 2 calls 5€ and is all-in
*** TURN *** [Qs 7h 2c][Jd]
*** RIVER *** [Qs 7h 2c Jd][3s]
*** SHOW DOWN ***
kite 2 shows [Ah Qd] (One pair : Queens)
tern shows [9c 9h] (One pair : 9)
kite 2 collected 18€ from main pot
tern collected 0.10€ from side pot 1
*** SUMMARY ***
Total pot 18.10€ | Rake 1€
Board: [Qs 7h 2c Jd 3s]
Seat 2: kite 2 (big blind) showed [Ah Qd] and won 18€ with One pair : Queens
Seat 4: tern showed [9c 9h] and won 0.10€ with One pair : 9

"""
WINAMAX_NETS = {"wren": -50, "kite 2": 900, "tern": -950, "Incognito 5": 0}
