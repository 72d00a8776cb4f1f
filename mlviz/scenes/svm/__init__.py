"""The scenes on support vector machines. Importing a module registers its scene."""

from mlviz.scenes.svm import lift, margins, soft

__all__ = ["lift", "margins", "soft"]
