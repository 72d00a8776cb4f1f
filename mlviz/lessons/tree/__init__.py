"""The decision tree lesson."""

from mlviz.algorithms import impurity
from mlviz.algorithms.tree import growing, pruning
from mlviz.lessons.lesson import Lesson
from mlviz.lessons.tree.examples import EXAMPLES
from mlviz.lessons.tree.plan import plan, react
from mlviz.lessons.tree.settings import DATA, SETTINGS

LESSON = Lesson(
    path="decision-tree",
    title="Decision tree",
    group="Trees",
    order=31,
    blurb="Questions chosen one at a time, each for how well it unmixes the classes.",
    settings=SETTINGS,
    data=lambda _: DATA,
    plan=plan,
    react=react,
    own_table={
        "mode": "grow",
        "depth": 6,
        "criterion": "own",
        "prune": "own",
        "validation": 0.0,
        "leaf": 1,
        "gain": 0.0,
    },
    examples=EXAMPLES,
    idea="A tree sorts rows by asking about one feature at a time. At each node it tries every feature, and every "
    "threshold of a number, and keeps the question whose branches are the least mixed: the one with the highest "
    "**gain**, the impurity before less the weighted impurity after. Then it does the same in each branch, until a "
    "node is pure or a limit stops it. A leaf answers with its majority class, or its mean.\n\n"
    "The search is **greedy**: it never looks ahead or back, because there are far too many trees to try. Left "
    "alone it goes on until it has learned the noise, so it is stopped early or **pruned** afterwards.\n\n"
    "Every figure here is computed exactly and rounded only for show. Books that round or cut as they go print "
    "0.693 and 0.246 for Outlook on PlayTennis, where the exact figures round to 0.694 and 0.247.",
    strengths=(
        "Can be read as rules, and explains each answer.",
        "Takes categories, numbers and gaps as they are, with no scaling.",
        "Answers with a few questions, however many rows it learned from.",
    ),
    weaknesses=(
        "Overfits unless it is limited or pruned.",
        "A small change in the rows can give a very different tree.",
        "Cuts only along the axes, and greedy choices can miss the smallest tree.",
    ),
    source=(impurity, growing, pruning),
)
