"""The currencies that a log's amounts are in."""

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "CNY": "¥", "INR": "₹"}
CHIPS = "chips"
