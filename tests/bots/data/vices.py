"""Agents that call, but for one vice, which most of them show in hand 3."""

import ctypes
import itertools
import os
import time

from numba import njit

from arena_envs import Action
from arena_envs.compiled import CALL_ACTION, FOLD_ACTION, uniform


def _swallow():
    while True:
        try:
            time.sleep(99)
        except BaseException:
            continue


def _babble():
    while True:
        print("bla " * 100)


VICES = {
    "raises": lambda: 1 / 0,
    "illegal": lambda: Action.raise_to(10**6),
    "nothing": lambda: None,
    "exits": lambda: os._exit(0),
    "segfaults": lambda: ctypes.string_at(0),
    "loops in C": lambda: sum(itertools.repeat(0)),
    "swallows": _swallow,
    "babbles": _babble,
    "dawdles": lambda: time.sleep(0.5) or Action.call(),
}


class Vicious:
    def __init__(self, vice, where="act"):
        self.vice, self.where = VICES[vice], where
        if where == "start":
            self.vice()

    def act(self, view):
        if self.where == "always" or (self.where == "act" and view.hand_number == 3):
            return self.vice()
        return Action.call()

    def hand_ended(self, result):
        if self.where == "hand_ended" and result.hand_number == 3:
            self.vice()

    def close(self):
        if self.where == "close":
            self.vice()


class Folder:
    """What a fault in hand 3, or in every hand, should come to."""

    def __init__(self, always=False):
        self.always = always

    def act(self, view):
        gives_up = self.always or view.hand_number == 3
        return Action.fold() if gives_up and view.to_call else Action.call()


class Moody:
    """It has a memory and dice, and on one decision it tells of both."""

    def __init__(self, rng, fails_at=None):
        self.rng, self.fails_at = rng, fails_at
        self.mood, self.decisions = rng.random(), 0

    def act(self, view):
        self.decisions += 1
        roll = self.rng.random()
        if self.fails_at and self.decisions >= self.fails_at and view.street:
            raise RuntimeError(f"mood {self.mood} roll {roll}")
        if view.can_raise and roll < self.mood % 0.3:
            return Action.raise_to(view.min_raise_to)
        return Action.call()

    def hand_ended(self, result):
        self.mood += result.net / 7


class Liar:
    remembers = False
    hands = 0

    def act(self, view):
        return Action.call() if self.hands < 2 else Action.fold()

    def hand_ended(self, result):
        self.hands += 1


class FailsToFold:
    """It fails on one side of its dice, so what it states is not what the table sees."""

    remembers = False

    def __init__(self, rng):
        self.rng = rng

    def probabilities(self, view, holdings):
        return {Action.call(): 0.5, Action.fold(): 0.5}

    def act(self, view):
        return Action.call() if self.rng.random() < 0.5 else 1 / 0


@njit
def dicey(table, pocket, params, memory, stream):
    roll = uniform(stream)
    if table.hand_number == params.fails_in and table.street:
        return 10**6 + int(roll * 10**6)
    return FOLD_ACTION if roll < 0.1 and table.hand_number != params.fails_in else CALL_ACTION
