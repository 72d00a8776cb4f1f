"""The kinds of problem, and drawing one by its seed."""

from collections.abc import Callable
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from mlviz.practice import descent, metrics, perceptron, regression, trees
from mlviz.practice.parts import Problem
from mlviz.runs.checks import check_choice, check_whole

LAST_SEED = 999_999_999


@dataclass(frozen=True)
class Topic:
    title: str
    draw: Callable[[np.random.Generator], Problem]


TOPICS = {
    "entropy": Topic("Entropy", trees.entropy),
    "gini": Topic("Gini impurity", trees.gini),
    "gain": Topic("Information gain", trees.gain),
    "best-split": Topic("The best split", trees.best_split),
    "perceptron": Topic("A perceptron pass", perceptron.perceptron_pass),
    "descent": Topic("A descent step", descent.descent_step),
    "batches": Topic("Batches and epochs", descent.batches_and_epochs),
    "ridge": Topic("Ridge in one variable", regression.ridge),
    "correlation": Topic("Correlation", regression.correlation),
    "metrics": Topic("Precision and recall", metrics.two_classes),
    "averages": Topic("Macro and micro", metrics.averages),
}


def problem(topic: str, seed: int) -> Problem:
    """The same topic and seed give the same problem. Numbers on which a slip would go unnoticed are redrawn."""
    check_choice("The topic", topic, TOPICS)
    check_whole("The problem's number", seed, 0, LAST_SEED)
    rng = np.random.default_rng([crc32(topic.encode()), seed])
    while not (drawn := TOPICS[topic].draw(rng)).is_fair:
        pass
    return drawn
