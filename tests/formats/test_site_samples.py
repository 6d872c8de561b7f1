"""What holds alike for 888, PartyPoker and Winamax."""

from datetime import timedelta
from itertools import pairwise

import pytest

from arena.export.exporting import export_hands
from arena.formats.importing import import_hands
from arena.log.reader import open_log
from arena_envs.engine import codes
from tests.formats.samples import STARS, nets, only_hand, only_refusal, read
from tests.formats.site_samples import EIGHT88, PARTY, PARTY_EXPORT, WINAMAX
from tests.formats.test_importing import unpack
from tests.hands import hands_in

TEXTS = {"888": EIGHT88, "party": PARTY, "party-export": PARTY_EXPORT, "winamax": WINAMAX}
# No payment, or a call that disagrees with the hand's own total.
DAMAGED = {
    "888": ["ValidHandTests-InValidHand_1.txt"],
    "partypoker": ["Limits-Limit6.txt", "ValidHandTests-InValidHand_1.txt"],
    "winamax": ["HandActionTests-PostingDead.txt"],
}
OUT_OF_SCOPE = ("another game", "tournament", "not a hand history")


@pytest.mark.parametrize("name", TEXTS)
def test_an_unknown_line_with_an_amount_is_quoted_wherever_it_stands(name):
    lines = TEXTS[name].splitlines()
    first_seat = next(i for i, line in enumerate(lines) if line.startswith("Seat ") and ":" in line)
    for at in range(first_seat, len(lines) + 1):
        text = "\n".join([*lines[:at], "tern pays insurance [$2]", *lines[at:]])
        assert only_refusal(text) == "unreadable line: 'tern pays insurance [$2]'"


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_cut_anywhere_gives_the_right_nets_or_no_hand(name):
    text = TEXTS[name]
    cuts = "\n".join(text[:end] for end in range(len(text) // 2, len(text) + 1))
    hands, refusals = read(cuts)
    assert len(hands) + len(refusals) == len(text) + 1 - len(text) // 2
    assert {tuple(nets(hand).items()) for hand in hands} == {tuple(nets(only_hand(text)).items())}


@pytest.mark.parametrize(
    ("own", "other"),
    [(PARTY, STARS), (EIGHT88, WINAMAX), (WINAMAX, PARTY), (WINAMAX, STARS)],
    ids=lambda text: text[:5],
)
def test_another_sites_hand_in_the_same_file_is_reported(own, other):
    hands, refusals = read(own + other + own)
    assert hands == [only_hand(own)] * 2
    assert [refusal.reason for refusal in refusals] == ["another site"]


@pytest.mark.parametrize("kind", ["phh", "pokerstars"])
def test_owners_and_exports(tmp_path, kind):
    files = [tmp_path / f"{name}.txt" for name in TEXTS]
    for file in files:
        file.write_text(TEXTS[file.stem], encoding="utf-8")
    assert import_hands(files, tmp_path / "log").imported == len(TEXTS)
    owners = [owner for _, owner in open_log(tmp_path / "log").manifest.heroes]
    assert sorted(owners) == ["Hero", "heron", "heron", "wren"]
    export_hands(tmp_path / "log", kind, tmp_path / "out.phhs")
    import_hands(tmp_path / "out.phhs", tmp_path / "again")
    first, again = ([hand.seats for hand in hands_in(tmp_path / log)] for log in ("log", "again"))
    assert first == again


def test_a_short_big_blind_that_is_called_in_full_comes_back_from_phh(tmp_path):
    text = EIGHT88.partition("kite 2 posts")[0].replace("$1,064", "$0.20") + (
        "kite 2 posts big blind [$0.20]\nheron calls [$1]\ntern folds\nwren calls [$0.50]\n"
        "** Dealing flop ** [ Qs, 7h, 2c ]\nwren bets [$1]\nheron folds\n"
        "** Dealing turn ** [ Jd ]\n** Dealing river ** [ 3s ]\nwren collected [ $2.10 ]\n"
    )
    (tmp_path / "hand.txt").write_text(text)
    import_hands(tmp_path / "hand.txt", tmp_path / "log")
    export_hands(tmp_path / "log", "phh", tmp_path / "out.phhs")
    again = only_hand((tmp_path / "out.phhs").read_text())
    assert nets(again) == {"wren": 110, "kite 2": -20, "heron": -100, "tern": 0}


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    """Each site's sound hands, and the files with a no-limit cash hand that was refused."""
    folder = unpack(shared, "sites", tmp_path_factory.mktemp("sites"))
    found = {site: ([], []) for site in DAMAGED}
    for site, (kept, refused) in found.items():
        for file in sorted(next(folder.rglob(site)).iterdir()):
            hands, refusals = read(file.read_bytes())
            kept += hands
            refused += [file.name for refusal in refusals if refusal.reason not in OUT_OF_SCOPE]
    return found


@pytest.mark.parametrize(("site", "sound"), [("888", 22), ("partypoker", 248), ("winamax", 28)])
def test_every_undamaged_real_hand_is_read(real, site, sound):
    kept, refused = real[site]
    assert (len(kept), refused) == (sound, DAMAGED[site])


def follows(hand, later):
    """The samples have gaps. Winamax counts a table's hands; elsewhere the blinds move one on."""
    if hand.table != later.table:
        return False
    if hand.source == "winamax":
        return int(later.hand_id.split("-")[1]) - int(hand.hand_id.split("-")[1]) == 1
    moved_on = poster(hand, codes.BIG_BLIND) == poster(later, codes.SMALL_BLIND)
    return moved_on and later.time - hand.time < timedelta(minutes=3)


def poster(hand, blind):
    return next((hand.seats[e.seat].player for e in hand.history if e.kind == blind), None)


@pytest.mark.parametrize(("site", "least"), [("888", 3), ("partypoker", 1400), ("winamax", 20)])
def test_real_nets_lead_to_the_next_stacks(real, site, least):
    agreed = 0
    for hand, later in pairwise(sorted(real[site][0], key=lambda hand: (hand.table, hand.time))):
        stacks = {seat.player: seat.stack for seat in later.seats if follows(hand, later)}
        for seat in (seat for seat in hand.seats if seat.player in stacks):
            added = stacks[seat.player] - seat.stack - seat.net
            # Players top up to the full buy-in, or by whole dollars.
            is_round = stacks[seat.player] == 100 * hand.big_blind or added % 100 == 0
            assert added == 0 or (added > 0 and is_round), (hand.hand_id, seat.player)
            agreed += added == 0
    assert agreed >= least
