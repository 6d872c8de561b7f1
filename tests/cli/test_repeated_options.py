"""No command drops a repeated option in silence."""

import pytest

import arena as api


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """Three matchups of 40 hands."""
    folder = tmp_path_factory.mktemp("league")
    api.run({"agents": ["rock", "shark", "fish"], "hands": 40}, folder, workers=1)
    return folder


def test_every_player_named_has_their_own_whole_row(arena, league):
    everyone = arena("players", league, "--json").json
    two = arena("players", league, "--player", "rock", "--player", "fish", "--json")
    assert two.json == [row for row in everyone if row["player"] != "shark"]
    assert two.err == ""


def test_a_misspelt_first_player_is_noticed(arena, league):
    assert "'rokc'" in arena("players", league, "--player", "rokc", "--player", "fish").err


@pytest.mark.parametrize("command", ["winrate", "field", "report"])
def test_a_command_about_one_player_refuses_two(arena, league, command):
    outcome = arena(command, league, "--player", "rock", "--player", "fish")
    assert outcome.status == 2
    assert "one player, but 'rock' and 'fish' are named" in outcome.err


@pytest.mark.parametrize(
    ("flag", "first", "second"),
    [("--from", "2024-01-01", "2024-02-01"), ("--to", "2024-01-01", "2025"), ("--seats", "6", "2")],
)
def test_a_filter_of_one_value_refuses_two(arena, league, flag, first, second):
    outcome = arena("players", league, flag, first, flag, second)
    assert outcome.status == 2
    assert f"{flag}: give it once" in outcome.err


def test_saying_the_same_twice_is_no_mistake(arena, league):
    twice = ["--player", "rock", "--seats", "2", "--json"] * 2
    outcome = arena("winrate", league, *twice)
    assert (outcome.json["hands"], outcome.err) == (80, "")


def test_stakes_statistics_and_strategies_add_up(arena, league):
    words = ["--stakes", "1/2", "--stakes", "5/10", "--stats", "three_bet", "--stats", "cbet_flop"]
    row = arena("players", league, *words, "--json").json[0]
    assert row["hands"] == 80
    assert {"three_bet", "cbet_flop"} <= set(row)
    outcome = arena("analyze", league, "--strategies", "rokc", "--strategies", "fish,shark")
    assert "'rokc'" in outcome.err


def test_an_ordinary_option_takes_its_last_value_and_says_so(arena, league):
    outcome = arena("players", league, "--top", 1, "--top=2", "--json")
    assert len(outcome.json) == 2
    assert outcome.err == "arena: --top is given 2 times; using the last, 2\n"


def test_filters_with_lists_print_as_the_options_that_repeat_them():
    filters = api.Filters(player=["a b", "c"], stakes=[2, "5/10"])
    assert str(filters) == "--player 'a b' --player c --stakes 2 --stakes 5/10"
    assert api.Filters(player=["c"]) == api.Filters(player="c")
    with pytest.raises(api.InputError, match="the list is empty"):
        api.Filters(player=[])
