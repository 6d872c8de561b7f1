"""What our own exports add to a hand, since PokerStars text has no place for it."""

from urllib.parse import parse_qsl

from arena.formats.draft import Draft, HandError
from arena.formats.escapes import unescape
from arena.formats.money import cents

# It is dressed as chat, so that other readers pass over it. Real chat never follows the summary.
ORIGIN = '\nHoldem Arena said, "'


def restore_names(draft: Draft) -> None:
    draft.names = [unescape(name) for name in draft.names]
    draft.owner = unescape(draft.owner)
    draft.table = unescape(draft.table)
    if len(set(draft.names)) < len(draft.names):
        raise HandError("impossible table", "a name comes twice")


def read_origin(draft: Draft, summary: str) -> None:
    """Give a hand that we exported its own site, id, owner and anonymous seats back."""
    origin = dict(parse_qsl(summary.partition(ORIGIN)[2].partition('"')[0]))
    draft.site, draft.hand_id = origin.get("source", draft.site), origin.get("id", draft.hand_id)
    roles = origin.get("seats", "")[: len(draft.names)]
    draft.owner = draft.names[roles.index("o")] if "o" in roles else ""
    draft.anonymous = sum(1 << seat for seat, role in enumerate(roles) if role == "a")
    if "undated" in origin:
        draft.time = None
    draft.unknown_rake = "unknown-rake" in origin
    if "unnamed" in origin:
        draft.table = ""
    draft.currency = origin.get("currency", draft.currency)
    if origin.get("size", "").isdecimal():
        draft.table_size = int(origin["size"][:3])
    fees = min(cents(origin.get("fees", "0")), draft.rake)
    draft.rake, draft.fees = draft.rake - fees, draft.fees + fees
