"""The currencies that a log's amounts are in."""

from decimal import Decimal

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "INR": "₹"}
CURRENCIES = {symbol: code for code, symbol in SYMBOLS.items()}
CHIPS = "chips"


def money_text(
    amount: float | Decimal, currency: str, signed: bool = True, decimals: int = 2
) -> str:
    """As `-$68.20`, `+12.00 SEK` or `+1,500 chips`."""
    size = f"{abs(amount):,.{decimals}f}"
    if currency == CHIPS:
        size = size.removesuffix("." + "0" * decimals)
    sign = "-" if round(float(amount), decimals) < 0 else "+" if signed else ""
    if currency in SYMBOLS:
        return f"{sign}{SYMBOLS[currency]}{size}"
    return f"{sign}{size} {currency}"
