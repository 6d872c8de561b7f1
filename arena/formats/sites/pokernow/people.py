"""Who is who in a log, where ids and nicknames both change and the owner goes unnamed."""

from collections import defaultdict
from collections.abc import Iterable

from arena.formats.sites.pokernow import wording
from arena.formats.sites.pokernow.rows import Row


def name_players(rows: list[Row]) -> dict[str, str]:
    """Each id's name in the log: the nickname with which that person was first dealt in.

    Two people with one nickname are the same, on another device, unless they meet in a hand.
    """
    first_ids: dict[str, str] = {}
    for row in rows:
        if change := wording.NEW_ID.fullmatch(row.words):
            old, new = change.groups()
            first_ids.setdefault(new, first_ids.get(old, old))
    nicknames: dict[str, str] = {}
    met: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        if wording.STACKS.fullmatch(row.words):
            people = [first_ids.get(player.id, player.id) for player in row.players]
            for person, player in zip(people, row.players, strict=True):
                nicknames.setdefault(person, player.nickname)
                met[person].update(people)
    names: dict[str, str] = {}
    for person, nickname in nicknames.items():
        is_taken = any(names.get(other) == nickname for other in met[person])
        names[person] = f"{nickname} @ {person}" if is_taken else nickname
    return names | {new: names[old] for new, old in first_ids.items() if old in names}


def find_owner(hands: Iterable[list[Row]], names: dict[str, str]) -> str:
    """The player to whom the log says `Your hand is`, if only one can be."""
    possible, pointed_at = set(names.values()), set()
    for rows in hands:
        stacks = next((row for row in rows if wording.STACKS.fullmatch(row.words)), None)
        own = next((row for row in rows if wording.OWN_CARDS.fullmatch(row.words)), None)
        if stacks is None or own is None:
            continue
        dealt_in = [names[player.id] for player in stacks.players]
        possible &= set(dealt_in)
        for row in rows:
            if show := wording.SHOW.fullmatch(row.words):
                shower = {names.get(player.id, "") for player in row.players}
                is_own = all(card in own.words for card in show[1].split(", "))
                possible = possible & shower if is_own else possible - shower
        if (place := _place_of(own, stacks, rows)) is not None:
            pointed_at.add(dealt_in[place])
    if len(possible) > 1:
        possible &= pointed_at
    return possible.pop() if len(possible) == 1 else ""


def _place_of(own: Row, stacks: Row, rows: list[Row]) -> int | None:
    """Each player is sent such a row in turn, and the others' leave gaps in the numbering."""
    if own.order is None or stacks.order is None:
        return None
    deal = range(stacks.order + 1, stacks.order + 1 + len(stacks.players))
    in_deal = [row for row in rows if row.order is not None and row.order in deal]
    return deal.index(own.order) if in_deal == [own] else None
