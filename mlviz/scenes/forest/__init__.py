"""The random forest's scene."""

from mlviz.scenes.forest import story

__all__ = ["story"]
