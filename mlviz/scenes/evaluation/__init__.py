"""The scenes of the confusion-matrix lesson. Importing a module registers its scenes."""

from mlviz.scenes.evaluation import classes, counts, models, regression, threshold

__all__ = ["classes", "counts", "models", "regression", "threshold"]
