"""`mlviz.network`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlviz import progress
from mlviz.algorithms.counting import confusion
from mlviz.algorithms.descent import batches, descend
from mlviz.algorithms.neural_network import ACTIVATIONS, Network
from mlviz.datasets import Dataset
from mlviz.datasets.inputs import Inputs, inputs_of
from mlviz.datasets.targets import Classes, classes_of
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole
from mlviz.runs.training import Training, check_effort, held_out, standardised, train

__all__ = ["network"]

MOST_LAYERS = 6
MOST_UNITS = 8
_LARGEST_WEIGHT = 1e15  # seven layers of these cannot overflow


@dataclass(frozen=True, eq=False)
class Pass:
    """One row, forward and back, at the starting weights. Lists have an entry for each layer after the inputs."""

    row: int
    batch_size: int  # of the first update, which this row is part of
    inputs: list[np.ndarray]
    sums: list[np.ndarray]
    outputs: list[np.ndarray]  # the last layer's are probabilities
    deltas: list[np.ndarray]
    target: np.ndarray  # what the outputs should be
    chance: float  # given to the true class
    loss: float


@dataclass(frozen=True, eq=False, repr=False)
class NetworkRun:
    data: Dataset
    inputs: Inputs
    classes: Classes
    codes: np.ndarray  # the class of each row of the inputs
    parts: list[np.ndarray]  # the training rows, then any validation rows
    network: Network
    activation: str
    rate: float
    momentum: float
    patience: int | None
    training: Training
    threshold: float = 0.5

    @property
    def outcome(self) -> str:
        return self.training.outcome

    @property
    def best_epoch(self) -> int:
        return self.training.best

    @property
    def epoch(self) -> int:
        """The epoch whose weights are kept: the best with early stopping, or else the last."""
        return self.training.best if self.patience else self.training.last

    @property
    def layers(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return self.network.layers(self.training.theta(self.epoch))

    def confusions(self, thetas: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The matrix on these rows for each θ."""
        X, codes, size = self.inputs.X[rows], self.codes[rows], len(self.classes.names)
        matrices = []
        for theta in thetas:
            matrices.append(confusion(codes, self.network.probabilities(theta, X).argmax(1), size))
            progress.report(len(matrices) / len(thetas))
        return np.array(matrices)

    def responses(self, theta: np.ndarray, X: np.ndarray) -> list[np.ndarray]:
        """Each layer's outputs from −1 to 1, for drawing: a column for each unit, the inputs' included."""
        inputs, *hidden, _ = self.network.forward(theta, X)
        if self.activation == "sigmoid":
            hidden = [2 * a - 1 for a in hidden]
        scaled = [a / np.maximum(np.abs(a).max(0), 1) for a in hidden]
        middle = inputs - inputs.mean(0)
        spread = np.abs(middle).max(0)
        return [middle / np.where(spread, spread, 1), *scaled, 2 * self.network.probabilities(theta, X) - 1]

    def first_pass(self) -> Pass:
        network, theta = self.network, self.training.first.before
        batch = self.parts[0][self.training.first.rows]
        x, y = self.inputs.X[batch[:1]], _targets(self.codes[batch[:1]], network)
        outputs = network.forward(theta, x)
        inputs = [a[0] for a in outputs[:-1]]
        shares, code = network.probabilities(theta, x)[0], self.codes[batch[0]]
        return Pass(
            int(batch[0]),
            len(batch),
            inputs,
            [a @ W + b for a, (W, b) in zip(inputs, network.layers(theta), strict=True)],
            [*inputs[1:], shares[: network.sizes[-1]]],
            [delta[0] for delta in network.backward(theta, outputs, y)],
            (np.arange(network.sizes[-1]) == code) * 1.0,
            float(shares[code]),
            network.mean_loss(theta, x, y),
        )

    def scores(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The probability of each class."""
        shares = self.network.probabilities(self.training.theta(self.epoch), self.inputs.transform(frame))
        return pd.DataFrame(shares, columns=self.classes.names)

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        return self.classes.values[self.scores(frame).to_numpy().argmax(1)]

    def to_frame(self) -> pd.DataFrame:
        """A row for each epoch, with its losses."""
        return self.training.to_frame()

    def __repr__(self) -> str:
        shape = "–".join(map(str, self.network.sizes))
        return f"<Network {shape}: {self.outcome} after {self.training.last:,} epochs>"


def network(
    data: Dataset,
    *,
    hidden: Sequence[int] = (8,),
    activation: str = "tanh",
    rate: float = 0.1,
    momentum: float = 0.9,
    batch_size: int | None = None,
    epochs: int = 200,
    validation: float = 0.0,
    patience: int | None = None,
    seed: int = 0,
    standardise: bool = False,
) -> NetworkRun:
    """Train by backpropagation on the cross-entropy. `hidden` lists the units of each hidden layer.

    With a `batch_size`, each epoch shuffles and then sweeps. `validation` is the share of rows held out;
    `patience` stops after that many epochs with no better validation loss, and keeps the best weights.
    """
    check_data(data)
    check_choice("activation", activation, ACTIVATIONS)
    check_number("The rate", rate, 0, 1e6, above=True)
    check_number("The momentum", momentum, 0, 0.999)
    if patience and not validation:
        raise InputError("Early stopping watches validation rows. Hold some out, or turn it off.")
    inputs, classes = inputs_of(data), classes_of(data.frame[data.target])
    if len(classes.names) < 2:
        raise InputError(f"Every row is “{classes.names[0]}”, and a network needs two classes to tell apart.")
    parts = held_out(len(inputs.X), validation, seed)
    inputs = standardised(inputs, parts[0]) if standardise else inputs
    outputs = 1 if len(classes.names) == 2 else len(classes.names)
    model = Network([len(inputs.names), *_hidden(hidden), outputs], ACTIVATIONS[activation])
    codes, rng = classes.codes[inputs.rows], np.random.default_rng(seed)
    tables = [(inputs.X[rows], _targets(codes[rows], model)) for rows in parts]
    (X, y), start = tables[0], model.start(rng)
    check_effort(len(X), len(start), batch_size, epochs, patience)
    steps = descend(
        lambda theta, rows: model.gradient(theta, X[rows], y[rows]),
        start,
        rate,
        batches(len(X), batch_size, epochs, rng),
        momentum=momentum,
    )
    training = train(
        steps,
        lambda theta: [model.mean_loss(theta, *table) for table in tables],
        epochs,
        patience,
        _LARGEST_WEIGHT,
        per_epoch=len(range(0, len(X), batch_size or len(X))),
    )
    return NetworkRun(
        data, inputs, classes, codes, parts, model, activation, rate, momentum, patience, training
    )


def _targets(codes: np.ndarray, model: Network) -> np.ndarray:
    """A single output aims at 1 for the first class and 0 for the second."""
    return 1 - codes if model.sizes[-1] == 1 else codes


def _hidden(hidden: Sequence[int]) -> list[int]:
    sizes = np.atleast_1d(hidden).tolist()
    if len(sizes) > MOST_LAYERS:
        raise InputError(f"A network has at most {MOST_LAYERS} hidden layers, not {len(sizes)}.")
    for units in sizes:
        check_whole("The number of units in a layer", units, 1, MOST_UNITS)
    return sizes
