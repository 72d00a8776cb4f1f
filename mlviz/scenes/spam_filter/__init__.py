"""The spam filter's scenes: the whole process, one message word by word, and the learning curve."""

from mlviz.player import Scene
from mlviz.runs.spam_filter.experience import LearningCurve
from mlviz.runs.spam_filter.process import SpamFilter
from mlviz.scenes import draw
from mlviz.scenes.spam_filter.chapters import told
from mlviz.scenes.spam_filter.experience import experience_scene
from mlviz.scenes.spam_filter.judging import judging
from mlviz.scenes.spam_filter.learning import perceptron_learning, tree_learning
from mlviz.scenes.spam_filter.message import message_scene
from mlviz.scenes.spam_filter.preparing import features, splitting, task

_CHAPTERS = (task, splitting, features, perceptron_learning, tree_learning, judging)


@draw.register
def spam_filter_scene(run: SpamFilter, message: str | None = None) -> Scene:
    return told(run, _CHAPTERS) if message is None else message_scene(run, message)


@draw.register
def learning_curve_scene(run: LearningCurve) -> Scene:
    return experience_scene(run)
