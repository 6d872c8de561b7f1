"""A network and the people who play by it, and their file."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_agents._loading.saved import load_agent, save_agent
from arena_agents.human.network import NETWORK, STYLE_SIZE, weights_of
from arena_agents.human.sizes import BANDS, SIZE, SIZES_A_BAND, SPOTS
from arena_envs.errors import InputError
from arena_envs.jit.records import Record, new_record

DEFAULT_PATH = Path(__file__).with_name("human.npz")

KINDS = ("rock", "shark", "fish", "gambler")

PERSON = np.dtype(
    [
        ("style", "f4", (STYLE_SIZE,)),
        ("sizes", SIZE, (SPOTS, BANDS, SIZES_A_BAND)),
        ("hands", "f4"),  # that they played in the log
        # As measured at six seats, among one another.
        ("vpip", "f4"),
        ("pfr", "f4"),
        ("agr", "f4"),
        ("kind", "i1"),  # an index in KINDS
        # Well away from the other kinds. A saved shark has also beaten card-blind bots.
        ("is_clear", "?"),
    ],
    align=True,
)

_FIELDS = tuple(name for name in PERSON.names or () if name != "sizes")
_SIZE_FIELDS = SIZE.names or ()


class Population(NamedTuple):
    network: Record
    people: NDArray[Any]

    @property
    def seat_shares(self) -> NDArray[np.float64]:
        """The chance of meeting each person in a seat."""
        hands = self.people["hands"].astype(np.float64)
        shares: NDArray[np.float64] = hands / hands.sum()
        return shares


def save_population(path: Path, population: Population) -> None:
    arrays = {name: population.people[name] for name in _FIELDS}
    arrays |= {name: population.people["sizes"][name] for name in _SIZE_FIELDS}
    save_agent(path, "human", {}, arrays | {"weights": weights_of(population.network)})


def load_population(path: Path = DEFAULT_PATH) -> Population:
    """It is read once, and shared by all who ask: change nothing in it."""
    return _load(path, path.stat().st_mtime_ns)


@functools.lru_cache(maxsize=8)
def _load(path: Path, changed: int) -> Population:
    _, arrays = load_agent(path, "human")
    network = new_record(NETWORK)
    people = np.zeros(np.size(arrays.get("hands", ())), PERSON)
    places = {name: people[name] for name in _FIELDS}
    places |= {name: people["sizes"][name] for name in _SIZE_FIELDS}
    places["weights"] = weights_of(network)
    damaged = InputError(f"{path} is damaged: it does not hold people whom `human` can play")
    for name, place in places.items():
        stored = arrays.get(name)
        if stored is None or (stored.shape, stored.dtype) != (place.shape, place.dtype):
            raise damaged
        place[...] = stored
    has_kinds = np.isin(people["kind"], range(len(KINDS))).all()
    if not (len(people) and has_kinds and (people["hands"] > 0).all()):
        raise damaged
    return Population(network, people)
