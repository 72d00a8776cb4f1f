"""Where the nodes of a tidy tree go."""

import numpy as np


def tidy(parent: np.ndarray) -> np.ndarray:
    """x for each node, given its parent's place; parents come first, and siblings from left to right.

    Subtrees are pushed together until their outlines are 1 apart, and a parent is centred over its children.
    """
    children: list[list[int]] = [[] for _ in parent]
    for node, above in enumerate(parent[1:].tolist(), 1):
        children[above].append(node)
    offset = [0.0] * len(parent)
    outlines: dict[int, tuple[list[float], list[float]]] = {}  # a subtree's left and right edge at each depth
    for node in reversed(range(len(parent))):
        left: list[float] = []
        right: list[float] = []
        for child in children[node]:
            low, high = outlines.pop(child)
            offset[child] = shift = max((r - x + 1 for r, x in zip(right, low, strict=False)), default=0.0)
            left += [x + shift for x in low[len(left) :]]
            right[: len(high)] = [x + shift for x in high]
        middle = offset[children[node][-1]] / 2 if children[node] else 0.0
        for child in children[node]:
            offset[child] -= middle
        outlines[node] = ([0.0, *(x - middle for x in left)], [0.0, *(x - middle for x in right)])
    for node, above in enumerate(parent[1:].tolist(), 1):
        offset[node] += offset[above]
    return np.array(offset)
