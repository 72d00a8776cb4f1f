"""Decision trees: one grower for ID3, C4.5, CART, regression trees and forests."""

from mlviz.algorithms.tree.growing import grow
from mlviz.algorithms.tree.model import Stop, Tree, favourite
from mlviz.algorithms.tree.problem import Problem, Rules, TooLarge

__all__ = ["Problem", "Rules", "Stop", "TooLarge", "Tree", "favourite", "grow"]
