"""Contour lines of heights on a grid, by marching squares."""

from collections import defaultdict

import numpy as np


def contour_lines(points: np.ndarray, heights: np.ndarray, level: float) -> list[np.ndarray]:
    """The lines at one level, each a run of points. `points` is (rows, columns, 2) and `heights` (rows, columns)."""
    nodes = np.arange(heights.size).reshape(heights.shape)
    corners = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], -1).reshape(-1, 4)
    above = (heights > level).ravel()[corners]
    cell, side = np.nonzero(above != np.roll(above, -1, axis=1))
    # A cell has two or four crossed sides, and each pair of them is a piece of a line.
    edges = np.sort([corners[cell, side], corners[cell, (side + 1) % 4]], axis=0)
    names, crossing = np.unique(edges[0] * heights.size + edges[1], return_inverse=True)
    first, second = np.divmod(names, heights.size)
    flat, places = heights.ravel(), points.reshape(-1, 2)
    share = (level - flat[first]) / (flat[second] - flat[first])
    crossings = places[first] + share[:, None] * (places[second] - places[first])
    return [crossings[chain] for chain in _chains(crossing.reshape(-1, 2).tolist())]


def _chains(pieces: list[list[int]]) -> list[list[int]]:
    neighbours = defaultdict(list)
    for one, other in pieces:
        neighbours[one].append(other)
        neighbours[other].append(one)
    chains = []
    for start in sorted(neighbours, key=lambda end: len(neighbours[end])):  # open lines first, from an end
        chain = [start]
        while neighbours[chain[-1]]:
            chain.append(neighbours[chain[-1]].pop())
            neighbours[chain[-1]].remove(chain[-2])
        if len(chain) > 1:
            chains.append(chain)
    return chains
