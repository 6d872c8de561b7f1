"""Amounts and currencies as poker sites write them."""

import functools
import re

from arena.formats.draft import DAMAGE, HandError, excerpt
from arena.log.currencies import CHIPS, CURRENCIES

_SIGN = r"[^\d\s.,()+\-]{0,3}"
# GGPoker's downloads now and then have a zero byte in place of the point.
_POINT = re.compile(
    rf"{_SIGN}(\d{{1,3}}(?:,\d{{2,3}})*,\d{{3}}|\d{{1,19}})(?:[.\x00](\d\d?))?", re.A
)
# With at most two decimals, a mark before three digits can only group thousands.
_ANY_MARK = re.compile(
    rf"{_SIGN}\s?(\d{{1,3}}(?:[.,'\s]\d{{3}})+|\d{{1,19}})(?:[.,](\d\d?))?\s?{_SIGN}"
)


def _hundredths(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.fullmatch(text) if len(text) < 30 else None
    if match is None:
        raise HandError("unreadable amount", excerpt(text))
    whole, fraction = match.groups("")
    return int((whole if whole.isdecimal() else re.sub(r"\D", "", whole)) + fraction.ljust(2, "0"))


@functools.lru_cache(1 << 16)
def cents(text: str) -> int:
    """Hundredths in `$1,234.5`."""
    return _hundredths(_POINT, text)


@functools.lru_cache(1 << 16)
def local_cents(text: str) -> int:
    """Hundredths in an amount written for any locale: `€1.234,50`, `1 234,50 €`, `£1,234.50`."""
    return _hundredths(_ANY_MARK, text.strip())


def currency_of(amount: str) -> str:
    """The currency that an amount's sign stands for."""
    sign = amount.strip("0123456789., \xa0")
    if DAMAGE in sign:
        raise HandError(
            "unreadable currency", "the file is not UTF-8; give its --encoding, such as cp1252"
        )
    return CURRENCIES.get(sign, sign) or CHIPS
