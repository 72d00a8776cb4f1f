"""The table of gains: each feature's best split at each node of a level, and which of them wins."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from mlviz.algorithms.impurity import bits
from mlviz.algorithms.tree import cuts, tallies
from mlviz.algorithms.tree.problem import TIE, Level, Problem, Rules

_CELLS_AT_ONCE = 40_000  # few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Splits:
    """Shaped (nodes, features) unless it says otherwise."""

    branches: np.ndarray  # (nodes, slots, entries): the tally of every branch of every feature; see `slots`
    routes: np.ndarray  # (nodes, the categories of every feature): the branch each takes, or −1 for none
    threshold: np.ndarray
    below: np.ndarray  # the values on either side of the threshold
    above: np.ndarray
    tried: np.ndarray  # the number of thresholds that C4.5 picked it from


@dataclass(frozen=True, eq=False)
class Candidates(Splits):
    known: np.ndarray  # the share of the node's rows that have a value
    before: np.ndarray  # the impurity of those rows
    weighted: np.ndarray
    gain: np.ndarray  # known × (before − weighted)
    fee: np.ndarray  # what C4.5 takes off the gain of a threshold: log₂(tried) / rows
    split_info: np.ndarray
    ratio: np.ndarray  # (gain − fee) / split_info
    usable: np.ndarray  # at least two branches get enough rows
    eligible: np.ndarray  # and it passes the guards
    best: np.ndarray  # and no eligible split scores higher

    @staticmethod
    def joined(parts: list["Candidates"]) -> "Candidates":
        names = [field.name for field in fields(Candidates)]
        return Candidates(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))


def slots(problem: Problem, rules: Rules) -> np.ndarray:
    """Feature f's branches are those from slots[f] to just before slots[f + 1]."""
    return np.append(0, np.cumsum(np.clip(problem.categories, 2, 2 if rules.binary else None)))


def least_rows(every: cuts.Cuts, rules: Rules) -> Any:
    """On each side of a threshold. C4.5 asks for a tenth of the rows per class, up to 25."""
    if not rules.guards:
        return rules.min_leaf
    return np.maximum(rules.min_leaf, np.minimum(0.1 * (every.left + every.right).mean(0), 25))


def best_splits(
    problem: Problem, rules: Rules, level: Level, rows: np.ndarray, allowed: np.ndarray, fixed: np.ndarray
) -> Splits:
    """`fixed` holds the thresholds that the user has set, and NaN elsewhere."""
    first, first_category = slots(problem, rules), np.append(0, np.cumsum(problem.categories))
    threshold, below, above = np.full((3, *allowed.shape), np.nan)
    found = Splits(
        np.zeros((level.nodes, first[-1], len(rows))),
        np.full((level.nodes, first_category[-1]), -1, dtype=np.int16),
        threshold,
        below,
        above,
        np.zeros(allowed.shape),
    )
    numeric = _in_turn(allowed & (problem.categories == 0))
    step = max(1, _CELLS_AT_ONCE // max(len(level.rows), 1))
    for start in range(0, len(numeric), step):
        _cut(problem, rules, level, rows, numeric[start : start + step], fixed, found)
    for feature in np.flatnonzero((problem.categories > 0) & allowed.any(0)).tolist():
        table = cuts.by_category(problem, level, rows, feature) * allowed[:, feature, None]
        routes = np.arange(table.shape[2])
        if rules.binary:
            table, routes = _group(table, rules)
        found.branches[:, first[feature] : first[feature] + table.shape[2]] = table.transpose(1, 2, 0)
        found.routes[:, first_category[feature] : first_category[feature + 1]] = routes
    return found


def _in_turn(allowed: np.ndarray) -> np.ndarray:
    """Each node's own features, so that a forest pays only for those that it drew. See `cuts.every_cut`."""
    if (allowed == allowed[0]).all():
        return np.flatnonzero(allowed[0])[:, None]
    node, feature = np.nonzero(allowed)
    features = np.full((allowed.sum(1).max(), len(allowed)), -1)
    features[np.arange(len(node)) - np.searchsorted(node, node), node] = feature
    return features


def _cut(
    problem: Problem,
    rules: Rules,
    level: Level,
    rows: np.ndarray,
    features: np.ndarray,
    fixed: np.ndarray,
    found: Splits,
) -> None:
    node_of, feature_of = (part.ravel() for part in np.broadcast_arrays(np.arange(level.nodes), features))
    set_at = fixed[node_of, feature_of]
    # A limit on the branches' sizes, or a threshold set by hand, can rule out every border.
    free = rules.min_leaf == 1 and not rules.guards and not problem.gappy.any() and np.isnan(set_at).all()
    every = cuts.every_cut(problem, level, rows, features, borders=bool(free and problem.classes))

    def values(feature: Any, place: np.ndarray) -> np.ndarray:
        return problem.columns[feature, level.rows[every.order[place]]]

    merits = cuts.merit(every.left, every.right, least_rows(every, rules), rules.criterion)
    ends = np.append(0, np.cumsum(every.per_pair))
    tried = np.diff(np.append(0, np.cumsum(merits > -np.inf))[ends]) if rules.guards else np.ones(len(ends))
    for one in np.flatnonzero(~np.isnan(set_at)):
        span = slice(ends[one], ends[one + 1])
        low, high = (values(feature_of[one], every.place[span] + side) for side in (0, 1))
        merits[span] = np.where((low <= set_at[one]) & (set_at[one] < high), 0, -np.inf)
    pair, best = cuts.first_best(merits, every.per_pair)
    at = node, feature = node_of[pair], feature_of[pair]
    found.below[at], found.above[at] = (values(feature, every.place[best] + side) for side in (0, 1))
    found.threshold[at] = np.where(
        np.isnan(fixed[at]), cuts.midway(found.below[at], found.above[at]), fixed[at]
    )
    found.tried[at] = tried[pair]
    slot = slots(problem, rules)[feature]
    for side, tally in enumerate([every.left[:, best], every.right[:, best]]):
        tally[np.abs(tally) < 1e-9] = 0  # a running total's noise
        found.branches[node, slot + side] = tally.T


def _group(table: np.ndarray, rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """The best two groups, the one with fewer categories first. A category with no rows here is in neither."""
    every = cuts.every_grouping(table, rules.criterion)
    merits = cuts.merit(every.left, every.right, rules.min_leaf, rules.criterion)
    best = np.argmax(merits >= merits.max(1, keepdims=True) - TIE, axis=1)
    present = tallies.size(table, rules.criterion) > 0
    left = cuts.smaller_side(every.members(np.arange(len(best)), best), present)
    groups = np.stack([(table * left).sum(2), (table * ~left).sum(2)], axis=2)
    return groups, np.where(present, ~left, -1)


def scored(splits: Splits, problem: Problem, rules: Rules, nodes: tallies.Summary) -> Candidates:
    first = slots(problem, rules)[:-1]

    def by_feature(amounts: np.ndarray) -> np.ndarray:
        return np.add.reduceat(amounts, first, axis=-1)

    branches = np.moveaxis(splits.branches, 2, 0).copy()  # numpy sums over a short last axis slowly
    size = nodes.size[:, None]
    sizes = tallies.size(branches, rules.criterion)
    with_value = by_feature(sizes)
    known = np.where(with_value > size * (1 - 1e-9), 1.0, with_value / size)
    before = tallies.impurity(by_feature(branches), rules.criterion)
    weighted = by_feature(sizes * tallies.impurity(branches, rules.criterion)) / np.maximum(with_value, TIE)
    gain = known * np.where(before - weighted > 1e-12, before - weighted, 0.0)
    split_info = by_feature(bits(sizes / size)) + bits(1 - known)  # the rows with a gap are one more branch
    fee = np.log2(np.maximum(splits.tried, 1)) / size
    usable = by_feature((sizes >= rules.min_leaf - 1e-6).astype(int)) >= 2
    net = gain - fee
    ratio = np.where(usable, net / np.maximum(split_info, TIE), 0.0)
    eligible = usable
    if rules.guards:
        counted = usable & ((net > TIE) | (problem.categories > 0))
        average = (net * counted).sum(1, keepdims=True) / np.maximum(counted.sum(1, keepdims=True), 1)
        eligible = usable & (net > TIE) & (net >= average - TIE)
    score = np.where(eligible, ratio if rules.criterion == "gain_ratio" else net, -np.inf)
    best = eligible & (score >= score.max(1, keepdims=True) - TIE)
    unit = 1.0 if problem.classes else nodes.impurity[:, None]
    return Candidates(
        **vars(splits),
        known=known,
        before=before * unit,
        weighted=weighted * unit,
        gain=gain * unit,
        fee=fee,
        split_info=split_info,
        ratio=ratio * unit,
        usable=usable,
        eligible=eligible,
        best=best,
    )
