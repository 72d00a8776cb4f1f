"""The neural network's scene."""

from mlviz.scenes.neural_network import training

__all__ = ["training"]
