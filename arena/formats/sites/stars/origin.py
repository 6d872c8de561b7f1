"""What our own exports add to a hand, since PokerStars text has no place for it."""

from urllib.parse import parse_qsl

from arena.formats.draft import Draft
from arena.formats.money import cents

# It is dressed as chat, so that other readers pass over it. Real chat never follows the summary.
ORIGIN = '\nHoldem Arena said, "'


def read_origin(draft: Draft, summary: str) -> str:
    """Give a hand that we exported its own site and id back, and return its seats' roles.

    A role is `o` for the owner, `a` for an anonymous player, and `-` for any other.
    """
    origin = dict(parse_qsl(summary.partition(ORIGIN)[2].partition('"')[0]))
    draft.site, draft.hand_id = origin.get("source", draft.site), origin.get("id", draft.hand_id)
    if "undated" in origin:
        draft.time = None
    draft.unknown_rake = "unknown-rake" in origin
    if "unnamed" in origin:
        draft.table = ""
    draft.currency = origin.get("currency", draft.currency)
    if origin.get("size", "").isdecimal():
        draft.table_size = int(origin["size"][:3])
    fees = min(cents(origin.get("fees", "0")), max(draft.rake, 0))
    draft.rake, draft.fees = draft.rake - fees, draft.fees + fees
    return origin.get("seats", "")
