from decimal import Decimal

import pytest

from arena.log.currencies import money_text


@pytest.mark.parametrize(
    ("amount", "currency", "keywords", "text"),
    [
        (-68.2, "USD", {}, "-$68.20"),
        (-0.001, "EUR", {}, "+€0.00"),
        (12, "SEK", {}, "+12.00 SEK"),
        (1500, "chips", {}, "+1,500 chips"),
        (1500, "chips", {"decimals": 0}, "+1,500 chips"),
        (Decimal("12345678901234.567"), "USD", {"decimals": 3}, "+$12,345,678,901,234.567"),
        (0.5, "chips", {"signed": False}, "0.50 chips"),
    ],
)
def test_money_text(amount, currency, keywords, text):
    assert money_text(amount, currency, **keywords) == text
