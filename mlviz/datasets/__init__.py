"""Tables: bundled, generated and users' own."""

from mlviz.datasets.dataset import Dataset
from mlviz.datasets.loading import load
from mlviz.datasets.splitting import split
from mlviz.datasets.synthetic import generate

__all__ = ["Dataset", "generate", "load", "split"]
