"""Times on a site's clock, turned into UTC."""

import functools
import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from arena.formats.draft import HandError, excerpt

# The names that PokerStars gives to time zones.
_ZONES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "AT": "America/Halifax",
    "NT": "America/St_Johns",
    "AKT": "America/Anchorage",
    "HT": "Pacific/Honolulu",
    "ART": "America/Argentina/Buenos_Aires",
    "BRT": "America/Sao_Paulo",
    "WET": "Europe/Lisbon",
    "CET": "Europe/Paris",
    "EET": "Europe/Helsinki",
    "MSK": "Europe/Moscow",
    "IST": "Asia/Kolkata",
    "CCT": "Asia/Shanghai",
    "JST": "Asia/Tokyo",
    "AWT": "Australia/Perth",
    "ACT": "Australia/Adelaide",
    "AET": "Australia/Sydney",
    "NZT": "Pacific/Auckland",
}
# Hours ahead of UTC. CST and the like are North America's, where they also mean other zones.
_OFFSETS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "WEST": 1, "CEST": 2, "EEST": 3, "MSD": 4},
    **{"ADT": -3, "AST": -4, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7},
    **{"PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10, "NDT": -2.5, "NST": -3.5},
    **{"SAST": 2, "HKT": 8, "SGT": 8, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(1\d|0?\d)(?::?([0-5]\d))?", re.ASCII)


@functools.lru_cache(256)
def find_zone(name: str) -> tzinfo | None:
    """The zone with this abbreviation, IANA name or offset (`GMT-0430`), if there is one."""
    short = name.strip().upper()
    if short in _OFFSETS:
        return timezone(timedelta(hours=_OFFSETS[short]))
    if offset := _OFFSET.fullmatch(short):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    try:
        return ZoneInfo(_ZONES.get(short, name))
    except (KeyError, ValueError, OSError):
        return None


def milliseconds(moment: datetime) -> int:
    if not 1900 <= moment.year <= 2200:
        raise HandError("unreadable time", f"the year {moment.year}")
    return round(moment.timestamp() * 1000)


def on_clock(fields: tuple[str, ...], zone: tzinfo) -> datetime:
    """The moment at a year, month, day, hour, minute and second."""
    year, month, day, hour, minute, second = map(int, fields)
    try:
        return datetime(year, month, day, hour, minute, second, 0, zone)
    except ValueError as error:
        raise HandError("unreadable time", excerpt(error)) from None


def iso_time(text: str, zone: tzinfo = UTC) -> int:
    """The milliseconds of `2024-03-10T20:00:00Z`. `zone` serves if the text names none."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise HandError("unreadable time", excerpt(text)) from None
    return milliseconds(moment if moment.tzinfo else moment.replace(tzinfo=zone))


@functools.lru_cache(256)
def hour_starts(day: str, hour: str, zone: tzinfo) -> tuple[int, int]:
    """When an hour of `2023/11/05` first and last begins: one comes twice as summer time ends."""
    moment = on_clock((*day.split("/"), hour, "0", "0"), zone)
    return milliseconds(moment), milliseconds(moment.replace(fold=1))
