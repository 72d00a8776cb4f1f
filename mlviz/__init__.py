"""Learning algorithms at work, step by step. Each module's `__all__` lists its public names."""

from mlviz.datasets import *
from mlviz.display import show
from mlviz.errors import InputError
from mlviz.runs.descent import *
from mlviz.runs.evaluation import *
from mlviz.runs.feature_selection import *
from mlviz.runs.forest import *
from mlviz.runs.impurity import *
from mlviz.runs.neural_network import *
from mlviz.runs.perceptron import *
from mlviz.runs.regression import *
from mlviz.runs.spam_filter import *
from mlviz.runs.svm import *
from mlviz.runs.tree import *
