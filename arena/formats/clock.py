"""Times on a site's clock, turned into UTC."""

import functools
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
_OFFSETS = {"UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "BST": 1, "WEST": 1, "CEST": 2, "EEST": 3}


@functools.lru_cache(256)
def find_zone(name: str) -> tzinfo | None:
    """The zone with this abbreviation or IANA name, if there is one."""
    if name in _OFFSETS:
        return timezone(timedelta(hours=_OFFSETS[name]))
    try:
        return ZoneInfo(_ZONES.get(name, name))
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


def agreed_time(readings: list[datetime]) -> int:
    """One moment that is shown on one or two clocks. The last is the site's own."""
    moment = readings[-1]
    # An hour comes twice when summer time ends. The other clock tells which one is meant.
    if len(readings) > 1:
        again = milliseconds(moment.replace(fold=1))
        if again == milliseconds(readings[0]):
            return again
    return milliseconds(moment)
