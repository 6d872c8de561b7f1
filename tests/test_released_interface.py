"""Whatever a release offered is still offered. A file in releases/ is never edited."""

import json
from pathlib import Path

import pytest

from tests.interface import interface, parameters

RELEASES = Path(__file__).with_name("releases")


def lost(released, current):
    return [
        f"{place}: {fact}"
        for place, facts in released.items()
        for fact in facts
        if fact not in current.get(place, ())
    ]


def test_nothing_released_is_lost(tmp_path):
    current = interface(tmp_path)
    releases = {file.stem: json.loads(file.read_text()) for file in RELEASES.glob("*.json")}
    assert "0.1.0" in releases
    for version, released in releases.items():
        assert lost(released, current) == [], version


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda log, top=5, sort=None: None, False),
        (lambda log, limit=5: None, True),
        (lambda log, top=6: None, True),
        (lambda log, sort=None, top=5: None, True),
        (lambda log, *, top=5: None, True),
        (lambda log, top=5, *, sort: None, True),
    ],
)
def test_only_an_addition_keeps_a_signature(later, breaks):
    released = {"f": parameters(lambda log, top=5: None)}
    assert bool(lost(released, {"f": parameters(later)})) == breaks
