"""The scenes on feature selection. Importing a module registers its scene."""

from mlviz.scenes.feature_selection import comparison, embedded, filter, overfit, wrapper

__all__ = ["comparison", "embedded", "filter", "overfit", "wrapper"]
