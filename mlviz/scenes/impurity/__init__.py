"""The scenes of the impurity lesson."""

from mlviz.scenes.impurity import bag, split

__all__ = ["bag", "split"]
