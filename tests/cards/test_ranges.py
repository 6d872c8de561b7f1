import copy
import pickle
import re

import pytest
from pokerkit import parse_range

from arena_envs import InputError, Range
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.notation import CARD_NAMES

WIDE = "22+,A2s+,K2s+,Q5s+,J7s+,T7s+,97s+,86s+,75s+,65s,54s,A4o+,K9o+,Q9o+,J9o+,T9o"


@pytest.mark.parametrize(
    "text", [WIDE, "TT-22", "22-TT", "AK", "AT+", "T9s-65s", "J9o-53o", "KQ-76", "AhKh 2c2d"]
)
def test_a_range_holds_the_combos_that_pokerkit_reads(text):
    ours = {
        frozenset(CARD_NAMES[card] for card in row) for row in HOLDINGS[Range(text).weights > 0]
    }
    assert ours == {frozenset(map(repr, combo)) for combo in parse_range(text)}
    assert len(Range(text)) == len(ours)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("AJs-A8s", "AJs,ATs,A9s,A8s"),
        ("A8 \N{EN DASH} AJ", "AJ,AT,A9,A8"),
        ("JTs+", "JTs,QJs,KQs,AKs"),
        (" qq+ \n aks;ako,\n", "QQ,KK,AA,AK"),
        ("1010, a10S, 10h9H:0.10", "TT,ATs,Th9h:.1"),
        ("KAs, kdah, asks", "AKs,AhKd"),
        ("KQo : 50%", "KQo:0.5"),
        ("Random", "any"),
        ("QQ+:0.5,AA,KK:0", "QQ:0.5,AA"),
        ("AA,AA", "AA"),
    ],
)
def test_ways_to_write_one_range(text, same):
    assert Range(text) == Range(same)
    assert hash(Range(text)) == hash(Range(same))


def test_weights_length_and_membership():
    hands = Range("AA, KQo:0.25, 7h6h")
    assert (len(hands), hands.weights.sum(), len(Range("any,72o:0"))) == (19, 10, 1314)
    assert all(hand in hands for hand in ("AsAd", "6h 7h", (51, 50), "KQo", Range("AA,KsQd")))
    assert not any(hand in hands for hand in ("KsQs", "76s", "KQ", (0, 1)))
    assert hands != Range("AA,KQo,7h6h")


def test_a_range_prints_and_is_copied_and_cannot_be_changed():
    hands = Range("22+, KQo: 0.5,")
    assert (str(hands), repr(hands)) == ("22+,KQo:0.5", "Range('22+,KQo:0.5')")
    for other in (pickle.loads(pickle.dumps(hands)), copy.deepcopy(hands), Range(hands)):
        assert other == hands
        with pytest.raises(ValueError, match="read-only"):
            other.weights[0] = 0


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        *(
            (part, "write hands")
            for part in ("AX", "A", "AKx", "AK++", "AhKh+", "22-", "15%", ":1")
        ),
        *((f"AK:{weight}", "a weight") for weight in ("", "2", "-1", "nan", "101%", "1:1")),
        ("AAs", "a pair"),
        ("AhAh", "the card Ah is given twice"),
        ("AJs-A2o", "both ends"),
        ("AJs-K2s", "the ends"),
        ("AA-A2", "the ends"),
    ],
)
def test_a_bad_range_names_the_part_that_is_wrong(part, cause):
    with pytest.raises(InputError, match=re.escape(f"{part!r} in the range: {cause}")):
        Range(f"QQ+,{part},76s")


@pytest.mark.parametrize("text", ["", " , ", "AA:0", None, 22, ["AA"]])
def test_a_range_is_text_with_a_hand_in_it(text):
    with pytest.raises(InputError, match="range"):
        Range(text)
