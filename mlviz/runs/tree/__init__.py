"""`mlviz.tree`."""

from mlviz.runs.tree.fitting import tree

__all__ = ["tree"]
