"""Whether a table suits a lesson, judged without running it."""

from mlviz.datasets import Dataset
from mlviz.datasets.targets import MOST_CLASSES, class_names
from mlviz.lessons.data_choice import OWN
from mlviz.lessons.lesson import Lesson
from mlviz.runs.spam_filter.process import text_columns


def misfit(lesson: Lesson, data: Dataset) -> str | None:
    """Why not, and what would."""
    choice = lesson.data(lesson.values({**lesson.examples[0].values, **lesson.own_table, "data": OWN}))
    if choice is None:
        return "It has its own examples."
    if not (data.features or (lesson.path == "spam-filter" and text_columns(data))):
        return "There is no feature to learn from. Bring back a column."
    if choice.task == "number" and not data.is_numeric(data.target):
        return "Choose a column of numbers as the target."
    if choice.task in ("sides", "classes") and not class_names(data):
        return f"Choose a target with at most {MOST_CLASSES} classes."
    return None
