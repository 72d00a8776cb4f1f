"""The confusion-matrix lesson."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlviz.algorithms import counting, metrics
from mlviz.errors import InputError
from mlviz.lessons.evaluation.examples import EXAMPLES
from mlviz.lessons.evaluation.plans import PLANS
from mlviz.lessons.evaluation.settings import COUNT, DATA, SETTINGS
from mlviz.lessons.lesson import Event, Lesson
from mlviz.lessons.settings import Values


def _react(event: Event, values: Values) -> Mapping[str, Any]:
    place = int(event["id"])
    if event["name"] == "predictions":
        span = np.ptp([*values.y, *values.guesses]) or 1
        guess = round(event["y"], 2 - int(np.ceil(np.log10(span * 0.5)))) + 0.0
        return {"guesses": (*values.guesses[:place], guess, *values.guesses[place + 1 :])}
    counts = np.array(values.counts)
    reversed_ = values.layout == "sklearn" and len(counts) == 2 and not values.averages
    counts.flat[counts.size - 1 - place if reversed_ else place] = COUNT.read(str(event["x"]))
    if not counts.any():
        raise InputError("At least one count must be above 0.")
    return {"counts": tuple(map(tuple, counts.tolist()))}


LESSON = Lesson(
    path="confusion-matrix",
    title="Confusion matrix",
    group="Evaluation",
    order=40,
    blurb="Drag a threshold and watch false alarms trade against misses, with every metric worked out.",
    settings=SETTINGS,
    data=lambda values: DATA.get(values.mode),
    plan=lambda values, data: PLANS[values.mode](values, data),
    react=_react,
    own_table={"mode": "threshold"},
    examples=EXAMPLES,
    idea="A classifier can be wrong in two ways: a **false alarm** (Type I) and a **miss** (Type II). The confusion "
    "matrix counts both, and every metric is a fraction made of its cells. Most models give a score, and the "
    "threshold that turns it into a label trades one error for the other. Judge on rows that the model has not "
    "seen, and against the baseline of always answering with the commonest class.",
    strengths=(
        "Shows which mistakes are made, not only how many.",
        "Precision, recall and macro averages expose a failing rare class.",
        "The ROC and precision-recall curves judge every threshold at once.",
    ),
    weaknesses=(
        "Accuracy and micro averages flatter a model when one class is rare.",
        "No metric knows what each kind of mistake costs you.",
        "Figures from a small test set change from split to split.",
    ),
    source=(metrics, counting),
)
