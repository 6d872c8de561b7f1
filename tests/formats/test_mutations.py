"""Whatever the bytes, the outcome is a checked hand or a reason."""

import os
import random
import re

import pytest

from tests.formats import open_samples, samples, site_samples

ROUNDS = int(os.environ.get("ARENA_MUTATIONS", 250))
TOKENS = [
    b"",
    b"0",
    b"-1",
    b"9" * 25,
    b"0.001",
    b"inf",
    b"[]",
    b"true",
    b"'x'",
    b"\xff",
    b"\0",
    b"??",
]
EXTENDED = samples.PHH + (
    "finishing_stacks = [358, 357, 100]\n_rake = 5\nseats = [2, 4, 6]\nseat_count = 6\n"
    "_posts = ['p1 small blind 5', 'p2 big blind 10']\nyear = 2020\ntime = 10:00:00\n"
    "time_zone = 'UTC'\n_cash_outs = [0, 0, 0]\n_other_boards = []\n_cap = 0\n"
)
TEXTS = {
    "pokerstars": samples.STARS,
    "capped": samples.CAPPED,
    "ggpoker": samples.GG,
    "ipoker": samples.IPOKER,
    "ignition": samples.IGNITION,
    "zone": samples.ZONE,
    "888": site_samples.EIGHT88,
    "party": site_samples.PARTY,
    "party-export": site_samples.PARTY_EXPORT,
    "winamax": site_samples.WINAMAX,
    "phh": samples.PHH,
    "phh-extended": EXTENDED,
    "pokernow": open_samples.POKERNOW,
    "bounty": open_samples.pokernow(open_samples.BOMB_POT_ROWS + open_samples.BOUNTY_ROWS),
    "ohh": open_samples.OHH,
    "acpc": open_samples.ACPC,
}


def mutate(raw, rng):
    parts = re.split(rng.choice([rb"(?<=\n)", rb"\b", rb"(?<= )", rb"(\d+)"]), raw)
    one, other = rng.randrange(len(parts)), rng.randrange(len(parts))
    match rng.randrange(7):
        case 0:
            parts[one], parts[other] = parts[other], parts[one]
        case 1:
            parts.insert(one, parts[other])
        case 2:
            parts[one] = parts[other]
        case 3:
            parts[one] = rng.randbytes(rng.randrange(4))
        case 4:
            del parts[one : rng.choice([one + 1, one + 3, None])]
        case _:
            parts[one] = rng.choice(TOKENS)
    return b"".join(parts)


@pytest.mark.slow
@pytest.mark.parametrize("name", TEXTS)
def test_a_mutated_file_gives_a_sound_hand_or_a_reason(name, tmp_path):
    (game := tmp_path / "game").write_text(str(open_samples.ACPC_GAME))
    rng, kept = random.Random(name), 0
    for _ in range(ROUNDS):
        raw = TEXTS[name].encode()
        for _ in range(rng.randint(1, 3)):
            raw = mutate(raw, rng)
        hands, refusals = samples.read(raw, game)
        assert hands or refusals, raw
        for hand in hands:
            kept += 1
            assert all(seat.net - seat.cash_out >= -seat.stack for seat in hand.seats), raw
            if not any(seat.cash_out for seat in hand.seats):
                total = sum(seat.net for seat in hand.seats)
                assert total + hand.rake + hand.fees == hand.promotion, raw
    assert 0 < kept < ROUNDS * len(samples.read(TEXTS[name], game)[0])
