"""A spot's rules, best responses and linear program, written plainly and apart from the solver."""

import functools
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import scipy.optimize
import scipy.sparse

from arena_envs import Range, evaluate_many
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.notation import parse_cards


@dataclass
class Node:
    seat: int | str  # or "folded" or "showdown"
    cards: int  # on the board
    paid: tuple
    children: list = field(default_factory=list)


def plain_tree(spot):
    def sizes(key):
        return [np.inf if size == "all-in" else size for size in spot[key]]

    def street_ends(cards, paid):
        if cards == 5 or paid == spot["stack"]:
            return Node("showdown", 5, (paid, paid))
        return decision(0, cards + 1, paid, paid)

    def decision(seat, cards, own, rival):
        node = Node(seat, cards, (rival, own) if seat else (own, rival))
        owed = rival - own
        if owed:
            node.children.append(Node("folded", cards, node.paid))
        if owed or seat == 1:
            node.children.append(street_ends(cards, rival))
        else:
            node.children.append(decision(1, cards, own, rival))
        called_pot = spot["pot"] + 2 * rival
        steps = [max(owed, size * called_pot) for size in sizes("raises" if owed else "bets")]
        totals = {min(spot["stack"], round(rival + step, 9)) for step in steps} - {rival}
        node.children += [decision(1 - seat, cards, rival, total) for total in sorted(totals)]
        return node

    return decision(0, len(parse_cards(spot["board"])), 0, 0)


class PlainGame:
    """Matrices are [first player's hand, second player's hand]."""

    def __init__(self, spot):
        self.root, self.pot, self.board = plain_tree(spot), spot["pot"], parse_cards(spot["board"])
        weights = [Range(text).weights for text in spot["ranges"]]
        free = ~np.isin(HOLDINGS, self.board).any(axis=1)
        self.held = [np.flatnonzero(each * free) for each in weights]
        self.hands = [HOLDINGS[each] for each in self.held]
        apart = [[not set(one) & set(other) for other in self.hands[1]] for one in self.hands[0]]
        chances = np.outer(weights[0][self.held[0]], weights[1][self.held[1]]) * apart
        self.chances = chances / chances.sum()
        self.share = functools.cache(self.share)
        self.possible = functools.cache(self.possible)

    def possible(self, card):
        return np.outer(*[(hands != card).all(axis=1) for hands in self.hands])

    def share(self, board):
        values = []
        for hands in self.hands:
            live = ~np.isin(hands, board).any(axis=1)
            values.append(np.zeros(len(hands)))
            values[-1][live] = evaluate_many(np.c_[hands, np.tile(board, (len(hands), 1))][live])
        return (1 + np.sign(values[0][:, None] - values[1])) / 2

    def deals(self, board, chances):
        for card in set(range(52)) - set(board):
            dealt = chances * self.possible(card) / (52 - len(board) - 4)
            if dealt.any():
                yield (*board, card), dealt

    def payoffs(self, node, board):
        """What the first player takes from the pot, less what they put in."""
        share = (
            self.share(frozen(board)) if node.seat == "showdown" else node.paid[0] > node.paid[1]
        )
        return share * (self.pot + sum(node.paid)) - node.paid[0]

    def value(self, policy, responder):
        """The first player's, when one best responds to `policy(node, choices so far, board)`."""

        def walk(node, path, board, chances):
            if len(board) < node.cards:
                return sum(walk(node, path, *deal) for deal in self.deals(board, chances))
            if not node.children:
                return (chances * self.payoffs(node, board)).sum(axis=0 if responder else 1)
            if node.seat == responder:
                below = [chances] * len(node.children)
            else:
                rows = policy(node, path, board)
                below = [chances * (row if node.seat else row[:, None]) for row in rows]
            values = [
                walk(child, (*path, i), board, below[i]) + np.zeros(len(self.held[responder]))
                for i, child in enumerate(node.children)
            ]
            if node.seat != responder:
                return np.sum(values, axis=0)
            return np.min(values, axis=0) if responder else np.max(values, axis=0)

        return walk(self.root, (), tuple(self.board), self.chances).sum()

    def equilibrium_value(self):
        """By the sequence form (Koller, Megiddo and von Stengel, 1994)."""
        payoffs = defaultdict(float)
        flows = [[{0: 1}], [{0: 1}]]  # each seat's constraints, by sequence; 0 is the empty one
        counts = [1, 1]

        def walk(node, board, chances, last):
            if len(board) < node.cards:
                for deal in self.deals(board, chances):
                    walk(node, *deal, last)
            elif not node.children:
                for (i, j), payoff in np.ndenumerate(chances * self.payoffs(node, board)):
                    payoffs[last[0][i], last[1][j]] += payoff
            else:
                seat, shape = node.seat, (len(node.children), len(self.held[node.seat]))
                sequences = counts[seat] + np.arange(np.prod(shape)).reshape(shape)
                counts[seat] += sequences.size
                for before, after in zip(last[seat], sequences.T, strict=True):
                    flows[seat].append({before: -1} | dict.fromkeys(after, 1))
                for child, own in zip(node.children, sequences, strict=True):
                    walk(child, board, chances, (last[0], own) if seat else (own, last[1]))

        walk(self.root, tuple(self.board), self.chances, [[0] * len(each) for each in self.held])
        first, second = (
            matrix({(i, j): sign for i, row in enumerate(rows) for j, sign in row.items()})
            for rows in flows
        )
        duals = second.shape[0]
        result = scipy.optimize.linprog(
            -np.eye(1, counts[0] + duals, counts[0])[0],
            A_ub=scipy.sparse.hstack([-matrix(payoffs, counts).T, second.T]),
            b_ub=np.zeros(counts[1]),
            A_eq=scipy.sparse.hstack([first, scipy.sparse.coo_array((first.shape[0], duals))]),
            b_eq=np.eye(1, first.shape[0])[0],
            bounds=[(0, None)] * counts[0] + [(None, None)] * duals,
        )
        return -result.fun


def frozen(board):
    return tuple(sorted(board))


def matrix(entries, shape=None):
    return scipy.sparse.coo_array((list(entries.values()), np.array(list(entries)).T), shape)
