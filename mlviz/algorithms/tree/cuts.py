"""Every way to cut a number or to group categories, for all the nodes of a level at once."""

from typing import NamedTuple

import numpy as np

from mlviz.algorithms.tree import tallies
from mlviz.algorithms.tree.problem import TIE, Level, Problem, TooLarge

EVERY_GROUPING = 8  # with more categories than this, only those in order of a class's share are tried
ORDERINGS = 4  # by each of this many of the node's commonest classes


class Cuts(NamedTuple):
    """Sorted by pair, then by value. A pair is a feature at a node: its turn × nodes + node."""

    per_pair: np.ndarray  # how many cuts each pair has
    left: np.ndarray  # the tally of the rows with x ≤ t
    right: np.ndarray
    place: np.ndarray  # the cut lies between the level's rows order[place] and order[place + 1]
    order: np.ndarray


def every_cut(
    problem: Problem,
    level: Level,
    rows: np.ndarray,
    features: np.ndarray,
    *,
    borders: bool = False,
) -> Cuts:
    """Sort by value, then keep a running total of the rows' tallies: a cut's left side is the total so far.

    `features` is as for `Level.read`, with −1 where a node has no feature for that turn.
    `borders` skips cuts inside a run of one class, where gain is convex and so never peaks (Fayyad and Irani).
    """
    pairs, count = len(features) * level.nodes, len(level.rows)
    row_bits, rank_bits = count.bit_length(), problem.columns.shape[1].bit_length()
    if pairs.bit_length() + rank_bits + row_bits > 63:
        raise TooLarge
    # Pair, rank and row share one integer, because sorting integers is several times faster than argsort.
    key = np.arange(0, pairs, level.nodes)[:, None] + level.node
    key <<= rank_bits
    key |= level.read(problem.ranks, features)
    key <<= row_bits
    key |= np.arange(count)
    if problem.gappy[features].any() or features.min() < 0:
        wanted = np.broadcast_to(features >= 0, (len(features), level.nodes)).take(level.node, axis=1)
        key = key[wanted & ~np.isnan(level.read(problem.columns, features))]
    key = key.ravel()
    key.sort()
    order = key & ((1 << row_bits) - 1)
    key >>= row_bits
    ends = np.searchsorted(key, np.arange(pairs + 1) << rank_bits)
    differs = np.ones(len(key), dtype=bool)
    np.not_equal(key[:-1], key[1:], out=differs[:-1])
    differs[ends[ends > 0] - 1] = False
    if borders:
        y = problem.y.take(level.rows).astype(np.int16).take(order)
        differs[1:-1] &= ~(differs[:-2] & differs[2:] & (y[1:-1] == y[2:]))
    place = np.flatnonzero(differs)
    per_pair = np.diff(np.searchsorted(place, ends))
    running = np.zeros((len(rows), len(key) + 1), dtype=rows.dtype)
    np.cumsum(rows.take(order, axis=1), axis=1, dtype=rows.dtype, out=running[:, 1:])
    left, right = running.take(place + 1, axis=1), running[:, ends[1:]].repeat(per_pair, axis=1)
    right -= left
    left -= running[:, ends[:-1]].repeat(per_pair, axis=1)
    return Cuts(per_pair, np.asarray(left, float), np.asarray(right, float), place, order)


def merit(left: np.ndarray, right: np.ndarray, least: np.ndarray | float, criterion: str) -> np.ndarray:
    """The gain of two-way splits, plus a constant for each node; −∞ if a side has under `least` rows."""
    n_left, n_right = tallies.size(left, criterion), tallies.size(right, criterion)
    total = tallies.purity(left, n_left, criterion)
    total += tallies.purity(right, n_right, criterion)
    total /= np.maximum(n_left + n_right, 1)
    total[np.minimum(n_left, n_right) < least - 1e-6] = -np.inf
    return total


def first_best(merits: np.ndarray, per_pair: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that have a usable cut, and for each its lowest cut among the best."""
    pairs = np.flatnonzero(per_pair)
    starts = (np.cumsum(per_pair) - per_pair)[pairs]
    best = np.maximum.reduceat(merits, starts)
    near = np.flatnonzero(merits >= (best - TIE).repeat(per_pair[pairs]))
    usable = best > -np.inf
    return pairs[usable], near[np.searchsorted(near, starts[usable])]


def midway(below: np.ndarray, above: np.ndarray) -> np.ndarray:
    """As on paper: between 0.0001 and 0.0003 lies 0.0002, not 0.00019999999999999998."""
    largest = np.maximum(np.maximum(np.abs(below), np.abs(above)), 1e-290)
    scale = 10.0 ** (13 - np.floor(np.log10(largest)))
    middle = (below + above) / 2
    tidy = np.round(middle * scale) / scale + 0.0
    return np.where((below < tidy) & (tidy < above), tidy, np.where(middle < above, middle, below))


def by_category(problem: Problem, level: Level, rows: np.ndarray, feature: int) -> np.ndarray:
    """Tallies shaped (entries, nodes, categories). Rows with a gap are in none."""
    count = problem.categories[feature]
    codes = np.nan_to_num(problem.columns[feature].take(level.rows), nan=count).astype(np.intp)
    cell = level.node * (count + 1) + codes
    table = np.array([np.bincount(cell, entry, level.nodes * (count + 1)) for entry in rows])
    return table.reshape(len(rows), level.nodes, count + 1)[..., :count]


class Groupings(NamedTuple):
    """Grouping g of a node puts a category on the left if turn[node, way[g], category] ≤ last[g]."""

    left: np.ndarray  # tallies shaped (entries, nodes, groupings)
    right: np.ndarray
    turn: np.ndarray
    way: np.ndarray
    last: np.ndarray

    def members(self, node: np.ndarray, grouping: np.ndarray) -> np.ndarray:
        return self.turn[node, self.way[grouping]] <= self.last[grouping, None]


def most_groupings(problem: Problem) -> int:
    """At least as many as any feature has at a node."""
    count = int(problem.categories.max())
    return max(2 ** min(count, EVERY_GROUPING) // 2, count * ORDERINGS)


def every_grouping(table: np.ndarray, criterion: str) -> Groupings:
    """For two classes or a number, the best grouping is among those in order of the mean (Breiman)."""
    entries, nodes, count = table.shape
    if count <= EVERY_GROUPING:
        way = np.arange(max(2 ** (count - 1) - 1, 1))
        member = (way[:, None] + 1) >> np.arange(count) & 1
        left = table @ member.T
        turn, last = np.broadcast_to(1 - member, (nodes, *member.shape)), np.zeros_like(way)
    else:
        keys = table[1:2]
        if criterion != "squared_error" and entries > 2:
            keys = np.take_along_axis(
                table, np.argsort(-table.sum(2), axis=0, kind="stable")[:ORDERINGS, :, None], 0
            )
        orders = np.argsort(keys / np.maximum(tallies.size(table, criterion), TIE), kind="stable")
        running = [np.take_along_axis(table, order[None], 2).cumsum(2) for order in orders]
        left, turn = np.concatenate(running, axis=2), orders.argsort().swapaxes(0, 1)
        way, last = np.divmod(np.arange(left.shape[2]), count)
    return Groupings(left, table.sum(2, keepdims=True) - left, turn, way, last)


def smaller_side(left: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Of the two groups, the one with fewer of the categories that are present."""
    return (left ^ (2 * (left & present).sum(1) > present.sum(1))[:, None]) & present
