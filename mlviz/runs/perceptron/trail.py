"""Training one weight vector, and the record from which its weights at any moment come back."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlviz import progress
from mlviz.algorithms import perceptron as algorithm
from mlviz.algorithms.perceptron import AtZero
from mlviz.runs.checks import check_choice, check_number, check_whole

MOST_VISITS = 20_000_000
_CHUNK_CELLS = 40_000  # small enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Trail:
    """Only the mistakes are stored, so a long run on a wide table needs little memory."""

    X: np.ndarray
    start: np.ndarray
    visits: np.ndarray  # for each update, its visit's number
    rows: np.ndarray
    steps: np.ndarray  # ηy

    def updates(self, done: np.ndarray) -> np.ndarray:
        """How many the first `done` visits made."""
        return np.searchsorted(self.visits, done)

    def weights(self, updates: np.ndarray) -> np.ndarray:
        return self._sums(self.start, self.steps, updates)

    def averages(self, done: np.ndarray) -> np.ndarray:
        updates = self.updates(done)
        late = self._sums(np.zeros_like(self.start), self.steps * self.visits, updates)
        return algorithm.averaged(self.weights(updates), late, done)

    def _sums(self, start: np.ndarray, factors: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Added in the order of training, so that they match it to the last bit."""
        wanted, places = np.unique(counts, return_inverse=True)
        total = algorithm.tallied(start)
        found = np.tile(total, (len(wanted), 1))
        for part in chunks(int(wanted[-1]), len(start)):
            if part.start:
                progress.report(part.start / wanted[-1])
            terms = algorithm.tallied(factors[part, None] * algorithm.with_one(self.X[self.rows[part]]))
            terms[0] += total
            sums = terms.cumsum(0)
            inside = slice(*np.searchsorted(wanted, [part.start, part.stop], "right"))
            found[inside], total = sums[wanted[inside] - part.start - 1], sums[-1]
        return algorithm.settled(found)[places]


class Learner:
    def __init__(self, X: np.ndarray, y: np.ndarray, start: np.ndarray, rate: float, at_zero: AtZero) -> None:
        self.X, self.y, self.start, self.rate, self.at_zero = X, y, start, rate, at_zero
        self._tally = algorithm.tallied(start)
        self._mistakes: list[np.ndarray] = []

    @property
    def weights(self) -> np.ndarray:
        return algorithm.settled(self._tally)

    def sweep(self, order: np.ndarray, first_visit: int, planned: int = 0) -> int:
        """Visit these rows, and count the mistakes. Progress is a share of the `planned` visits, if any."""
        count = 0
        for part in chunks(len(order), len(self.start)):
            if planned:
                progress.report((first_visit + part.start) / planned)
            rows = order[part]
            wrong = algorithm.epoch(self.X[rows], self.y[rows], self._tally, self.rate, self.at_zero)
            self._mistakes.append(np.fromiter(wrong, np.int32) + (first_visit + part.start))
            count += len(self._mistakes[-1])
        return count

    def trail(self, order: np.ndarray) -> Trail:
        visits = np.concatenate(self._mistakes)
        return Trail(self.X, self.start, visits, order[visits], self.rate * self.y[order[visits]])


def chunks(count: int, width: int) -> Iterator[slice]:
    size = max(_CHUNK_CELLS // width, 64)
    return (slice(first, min(first + size, count)) for first in range(0, count, size))


def batches(weights: np.ndarray, scores_each: int) -> Iterator[np.ndarray]:
    """Sets of weights, a few at a time, so that their scores take little memory."""
    count = min(len(weights), 1 + len(weights) * scores_each // 1_000_000)
    for done, some in enumerate(np.array_split(weights, count)):
        if done:
            progress.report(done / count)
        yield some


def epoch_orders(rows: int, epochs: int, shuffle: bool, seed: int) -> Iterator[np.ndarray]:
    rng, in_file = np.random.default_rng(seed), np.arange(rows, dtype=np.int32)
    for _ in range(epochs):
        yield rng.permutation(in_file) if shuffle else in_file


def check_rule(rate: float, at_zero: AtZero, seed: int) -> None:
    check_number("The rate", rate, 0, 1e12, above=True)
    check_choice("at_zero", at_zero, ("positive", "negative", "mistake"))
    check_whole("The seed", seed, 0, 2**63)
