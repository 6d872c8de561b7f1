"""The currencies that a log's amounts are in."""

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "INR": "₹"}
CURRENCIES = {symbol: code for code, symbol in SYMBOLS.items()}
CHIPS = "chips"
