"""Random tables and odd bet sizes, for the rules' tests."""

from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand


def random_game(rng, **settings):
    seats, big = rng.randint(2, 10), rng.choice([2, 3, 10, 50])
    ante = rng.choice([0, 0, 1, big // 2])
    depths = [rng.choice([2, 6, 30, 120]) * big for _ in range(seats)]
    config = TableConfig(
        seats=seats,
        # Heads-up with equal blinds, pokerkit does not let the button act first.
        blinds=(rng.randint(1, big - (seats == 2)), big),
        ante=ante,
        straddle=rng.choice([0, 0, 0, 2 * big]) if seats > 2 else 0,
        stack=[rng.randint(1 if seat else ante + 1, depth) for seat, depth in enumerate(depths)],
        **settings,
    )
    game = config.new_game()
    start_hand(game, rng.getrandbits(40), 0, rng.randrange(seats))
    return config, game


def random_action(rng, table):
    dice = rng.random()
    if dice < 0.2 and table["to_call"]:
        return FOLD_ACTION
    if dice < 0.65 or not table["can_raise"]:
        return CALL_ACTION
    least, most = int(table["min_raise_to"]), int(table["max_raise_to"])
    return rng.choice(
        [least, most, rng.randint(least, min(most, 2 * least)), rng.randint(least, most)]
    )
