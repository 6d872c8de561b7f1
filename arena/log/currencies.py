"""The currencies that a log's amounts are in."""

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "INR": "₹"}
CURRENCIES = {symbol: code for code, symbol in SYMBOLS.items()}
CHIPS = "chips"


def money_text(amount: float, currency: str, signed: bool = True) -> str:
    """As `-$68.20`, `+12.00 SEK` or `+1,500 chips`."""
    size = f"{abs(amount):,.2f}"
    if currency == CHIPS:
        size = size.removesuffix(".00")
    sign = "-" if round(amount, 2) < 0 else "+" if signed else ""
    if currency in SYMBOLS:
        return f"{sign}{SYMBOLS[currency]}{size}"
    return f"{sign}{size} {currency}"
