"""Growing greedily: at each node, score every feature, split on the best, and do the same in each branch.

A whole level is grown at once, and so are all the trees of a forest, so many small nodes cost no more than
one large one.
"""

from collections.abc import Callable, Mapping
from types import MappingProxyType

import numpy as np

from mlviz.algorithms.tree import tallies
from mlviz.algorithms.tree.candidates import Candidates, best_splits, scored, slots
from mlviz.algorithms.tree.cuts import most_groupings
from mlviz.algorithms.tree.model import Questions, Stop, Tree, Visits
from mlviz.algorithms.tree.problem import TIE, Level, Problem, Rules, TooLarge

MOST_CELLS, MOST_DEPTH = 40_000_000, 500
Path = tuple[int, ...]  # the branches that lead from the root to a node
Choices = Mapping[Path, tuple[int, float]]  # the feature to split on, and its threshold or NaN for the best


def grow(
    problem: Problem,
    rules: Rules,
    *,
    samples: np.ndarray | None = None,
    allowed: Callable[[np.ndarray, Level], np.ndarray] | None = None,
    choices: Choices = MappingProxyType({}),
    tables: bool = True,
    watch: Callable[[float], None] = lambda share_done: None,
) -> Tree:
    """`samples`, shaped (trees, rows), says how often each tree drew each row; tree t has its root at node t.

    `allowed` gets the tree and the rows of each node about to be split, and gives the features that each may use,
    shaped (nodes, features). `tables=False` forgets the candidates that lost.
    """
    samples = np.ones((1, len(problem.y))) if samples is None else samples
    root, rows = np.nonzero(samples)
    level = Level(rows, root, samples[root, rows].astype(float), len(samples))
    root, parent, inherited = np.arange(level.nodes), np.full(level.nodes, -1), np.zeros(1)
    levels: list[dict[str, np.ndarray]] = []
    kept: list[Candidates] = []
    chosen, done, routed, searched = {0: choices}, 0, 0, 0
    while level.nodes:
        if len(levels) > MOST_DEPTH:
            raise TooLarge
        here = tallies.summary(problem, level, rules.criterion)
        value = np.where(here.size[:, None] > 0, here.value, inherited)
        stop = _stops(problem, rules, here, len(levels))
        is_open = stop == Stop.NOT
        nodes, table = np.flatnonzero(is_open), np.where(is_open, np.cumsum(is_open) - 1, -1)
        feature, gain = np.full(level.nodes, -1), np.zeros(level.nodes)
        found = None
        if len(nodes):
            _check_room(problem, rules, len(nodes), searched * tables, len(level.rows))
            opened, every = level.only(is_open), np.ones((len(nodes), len(problem.columns)), dtype=bool)
            may_use = allowed(root[nodes], opened) if allowed else every
            wishes = {
                table[node]: paths[()] for node, paths in chosen.items() if () in paths and is_open[node]
            }
            summary = tallies.Summary(*(part[nodes] for part in here))
            found, feature[nodes], stop[nodes] = _choose(problem, rules, opened, summary, may_use, wishes)
            gain[nodes] = np.where(feature[nodes] < 0, 0, found.gain[table[nodes], feature[nodes]])
            kept += [found] * tables
        asks = _questions(problem, rules, feature, table, found)
        levels.append(
            vars(asks)
            | {"first_child": asks.first_child + done + level.nodes, "first_route": asks.first_route + routed}
            | {"root": root, "parent": parent, "depth": np.full(level.nodes, len(levels)), "stop": stop}
            | {"size": here.size, "value": value, "impurity": here.impurity, "gain": gain}
            | {"table": np.where(is_open, table + searched, -1)}
        )
        above = np.repeat(np.arange(level.nodes), asks.branches)
        root, parent, inherited = root[above], above + done, value[above]
        chosen = {
            asks.first_child[node] + branch: {
                path[1:]: paths[path] for path in paths if path[:1] == (branch,)
            }
            for node, paths in chosen.items()
            for branch in {path[0] for path in paths if path and path[0] < asks.branches[node]}
        }
        done, routed, searched = done + level.nodes, routed + len(asks.routes), searched + len(nodes)
        below, _ = asks.descend(Visits(*level[:3]), problem.columns)
        order = below.node.astype(np.min_scalar_type(len(above))).argsort(kind="stable")
        level = Level(below.rows.take(order), below.node.take(order), below.weight.take(order), len(above))
        watch(len(levels) / (rules.max_depth + 1 if rules.max_depth is not None else len(levels) + 8))
    arrays = {name: np.concatenate([level[name] for level in levels]) for name in levels[0]}
    arrays["share"] = np.append(np.ones(len(samples)), arrays["share"])
    return Tree(**arrays, candidates=Candidates.joined(kept) if kept else None)


def _stops(problem: Problem, rules: Rules, here: tallies.Summary, depth: int) -> np.ndarray:
    """The reasons to stop that need no look at the features."""
    minority = here.size * (1 - here.value.max(1)) if problem.classes and not rules.guards else np.inf
    reasons = {
        Stop.EMPTY: here.size == 0,
        Stop.PURE: here.pure,
        Stop.SLIVERS: minority < 1 - 1e-6,
        Stop.DEPTH: depth == rules.max_depth,
        Stop.FEW: here.size < 2 * rules.min_leaf - 1e-6,
    }
    return np.select(list(reasons.values()), list(reasons))


def _choose(
    problem: Problem,
    rules: Rules,
    level: Level,
    nodes: tallies.Summary,
    allowed: np.ndarray,
    wishes: Mapping[int, tuple[int, float]],
) -> tuple[Candidates, np.ndarray, np.ndarray]:
    """The candidates, each node's feature (−1 for none), and why it stops. A gain of 0 is no reason: see XOR."""
    fixed, wished = np.full(allowed.shape, np.nan), np.zeros(allowed.shape, dtype=bool)
    for node, (feature, threshold) in wishes.items():
        fixed[node, feature], wished[node, feature] = threshold, True
    rows = tallies.of_rows(problem, level, nodes)
    found = scored(best_splits(problem, rules, level, rows, allowed, fixed), problem, rules, nodes)
    wished &= found.usable
    granted = wished.any(1)
    features = np.where(granted, wished.argmax(1), found.best.argmax(1))  # of tied features, the leftmost
    gain = found.gain[np.arange(level.nodes), features]
    stop = np.select(
        [granted, ~found.usable.any(1), ~found.best.any(1), gain < rules.min_gain * (1 - TIE)],
        [Stop.NOT, Stop.ALIKE if rules.min_leaf == 1 else Stop.FEW, Stop.GUARDS, Stop.GAIN],
    )
    return found, np.where(stop == Stop.NOT, features, -1), stop


def _questions(
    problem: Problem, rules: Rules, feature: np.ndarray, table: np.ndarray, found: Candidates | None
) -> Questions:
    """For one level, with its children numbered from 0."""
    first, splits = slots(problem, rules), feature >= 0
    branches, categories = np.diff(first)[feature] * splits, problem.categories[feature] * splits
    first_child, first_route = np.cumsum(branches) - branches, np.cumsum(categories) - categories
    threshold, routes, share = np.full(len(feature), np.nan), np.zeros(0, dtype=np.int16), np.zeros(0)
    if found:
        threshold[splits] = found.threshold[table[splits], feature[splits]]
        first_category = np.cumsum(problem.categories) - problem.categories
        owner = np.repeat(np.arange(len(feature)), categories)
        routes = found.routes[
            table[owner], np.arange(len(owner)) + (first_category[feature] - first_route)[owner]
        ]
        owner = np.repeat(np.arange(len(feature)), branches)
        tally = found.branches[table[owner], np.arange(len(owner)) + (first[feature] - first_child)[owner]]
        size = tallies.size(tally.T, rules.criterion)
        share = size / np.bincount(owner, size)[owner]
    return Questions(feature, threshold, first_route, routes, first_child, branches, share)


def _check_room(problem: Problem, rules: Rules, nodes: int, nodes_kept: int, rows: int) -> None:
    groupings = rules.binary * nodes * most_groupings(problem)
    branches = (nodes + nodes_kept) * slots(problem, rules)[-1]
    if max(groupings, branches, rows) * (problem.classes or 3) > MOST_CELLS:
        raise TooLarge
