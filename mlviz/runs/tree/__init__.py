"""`mlviz.tree`."""

from mlviz.runs.tree.disturbing import disturb
from mlviz.runs.tree.fitting import tree

__all__ = ["disturb", "tree"]
