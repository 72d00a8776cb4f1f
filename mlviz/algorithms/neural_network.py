"""A neural network: layers of perceptrons with smooth outputs, and backpropagation for its gradient."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlviz.algorithms import losses


class Activation(NamedTuple):
    of: Callable[[np.ndarray], np.ndarray]
    slope: Callable[[np.ndarray], np.ndarray]  # in terms of the unit's output a
    gain: float  # starting weights of variance gain / inputs keep a signal's size from layer to layer


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda a: 1 - a**2, 1),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: (a > 0) * 1.0, 2),
    "sigmoid": Activation(losses.sigmoid, lambda a: a * (1 - a), 16),
    "linear": Activation(lambda z: z, np.ones_like, 1),
}


class Network(NamedTuple):
    """All its weights and biases are one vector θ, so that it descends like any other model."""

    sizes: Sequence[int]  # the inputs, each hidden layer, the outputs
    activation: Activation

    @property
    def loss(self) -> losses.Loss:
        return losses.logistic if self.sizes[-1] == 1 else losses.cross_entropy

    def start(self, rng: np.random.Generator) -> np.ndarray:
        """Random weights, as equal ones would stay equal. Two decimals let the first pass be done by hand."""
        parts = []
        for inputs, units in pairwise(self.sizes):
            parts += [rng.normal(0, np.sqrt(self.activation.gain / inputs), inputs * units), np.zeros(units)]
        return np.concatenate(parts).round(2) + 0.0

    def layers(self, theta: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each layer's W, shaped (inputs, units), and b."""
        found, end = [], 0
        for inputs, units in pairwise(self.sizes):
            first, end = end, end + (inputs + 1) * units
            found.append((theta[first : end - units].reshape(inputs, units), theta[end - units : end]))
        return found

    def forward(self, theta: np.ndarray, X: np.ndarray) -> list[np.ndarray]:
        """X, then each hidden layer's outputs a = f(aW + b), then the last layer's scores."""
        *hidden, (W_last, b_last) = self.layers(theta)
        outputs = [X]
        for W, b in hidden:
            outputs.append(self.activation.of(outputs[-1] @ W + b))
        return [*outputs, outputs[-1] @ W_last + b_last]

    def backward(self, theta: np.ndarray, outputs: list[np.ndarray], y: np.ndarray) -> list[np.ndarray]:
        """Each layer's δ = ∂L/∂z for each row, by the chain rule from the last layer to the first."""
        deltas = [self.loss.row_slope(self._scores(outputs), y).reshape(outputs[-1].shape)]
        for (W, _), a in zip(self.layers(theta)[:0:-1], outputs[-2:0:-1], strict=True):
            deltas.append(deltas[-1] @ W.T * self.activation.slope(a))
        return deltas[::-1]

    def gradient(self, theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Of the mean loss. A weight's slope is its input times its unit's δ."""
        outputs, parts = self.forward(theta, X), []
        for a, delta in zip(outputs[:-1], self.backward(theta, outputs, y), strict=True):
            parts += [(a.T @ delta).ravel(), delta.sum(0)]
        return np.concatenate(parts) / len(X)

    def mean_loss(self, theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
        return float(self.loss.value(self._scores(self.forward(theta, X)), y))

    def probabilities(self, theta: np.ndarray, X: np.ndarray) -> np.ndarray:
        """A column for each class. A single output scores the first of two."""
        scores = self.forward(theta, X)[-1]
        return losses.sigmoid(scores * [1, -1]) if self.sizes[-1] == 1 else losses.softmax(scores)

    def _scores(self, outputs: list[np.ndarray]) -> np.ndarray:
        return outputs[-1][:, 0] if self.sizes[-1] == 1 else outputs[-1]
