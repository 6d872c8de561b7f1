import itertools

import numpy as np
import pytest

from arena.log.batch import Batch
from arena.log.writer import LogWriter
from arena_envs.engine.codes import BET, CALL, FLOP, FOLD, PREFLOP

BIG_BLIND = 100


@pytest.fixture
def write_log(tmp_path):
    """Writes a log whose truth the test knows. Each argument has a row of seats for each hand.

    `won` is in big blinds. A seat that `plays` calls before the flop; after it, it bets if `bets`
    and else calls.
    """
    numbers = itertools.count()

    def flat(rows, kind):
        return np.concatenate([np.asarray(row, kind) for row in rows])

    def write(names, seated, won, plays=None, bets=None, source="arena", **columns):
        sizes = np.array([len(row) for row in seated])
        seats = flat(map(np.arange, sizes), np.int8)
        zeros = np.zeros(len(seats), bool)
        plays, bets = (zeros if rows is None else flat(rows, bool) for rows in (plays, bets))
        offsets = np.append(0, sizes.cumsum())
        acted = np.column_stack([~zeros, plays]).ravel()
        kinds = np.column_stack([np.where(plays, CALL, FOLD), np.where(bets, BET, CALL)])
        batch = Batch.of(
            names,
            offsets,
            np.append(0, acted.cumsum())[2 * offsets],
            source=source,
            small_blind=BIG_BLIND // 2,
            big_blind=BIG_BLIND,
            max_seats=sizes.max(),
            board=np.full((len(sizes), 5), -1),
            seat_player=flat(seated, np.int32),
            seat_number=seats,
            seat_stack=zeros + 100 * BIG_BLIND,
            seat_card1=zeros - 1,
            seat_card2=zeros - 1,
            seat_shown=zeros,
            seat_net=np.round(flat(won, float) * BIG_BLIND),
            action_seat=seats.repeat(2)[acted],
            action_street=np.tile([PREFLOP, FLOP], len(seats))[acted],
            action_kind=kinds.ravel()[acted],
            action_amount=np.zeros(acted.sum()),
            **columns,
        )
        folder = tmp_path / f"log{next(numbers)}"
        with LogWriter(folder) as writer:
            writer.add(batch)
        return folder

    return write
