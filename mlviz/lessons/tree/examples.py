"""The named examples of the decision tree lesson."""

from mlviz.lessons.lesson import Example

_PETALS = {"data": "iris", "features": ("petal length (cm)", "petal width (cm)"), "algorithm": "cart"}
_WITH_DAY = {"features": ("Day", "Outlook", "Temperature", "Humidity", "Wind")}
_NOISY = {"data": "moons", "n": 200, "noise": 0.65, "algorithm": "cart", "validation": 0.4}
_WHAT_IF = {"mode": "compare", "data": "moons", "noise": 0.4, "algorithm": "cart"}

EXAMPLES = (
    Example("tennis", "PlayTennis"),
    Example("restaurant", "Restaurant: a five-way tie", {"data": "restaurant"}),
    Example("iris", "Iris: thresholds and regions", _PETALS),
    Example("xor", "XOR: no gain at first", {"data": "xor_gate"}),
    Example(
        "id-column",
        "The ID trap: information gain",
        _WITH_DAY,
        step=1,
        prompt="Day names each row, and wins. Does gain ratio cure that? Does C4.5?",
    ),
    Example("id-ratio", "The ID trap: gain ratio", _WITH_DAY | {"criterion": "gain_ratio"}, step=1),
    Example("c45", "C4.5: numbers and guards", {"data": "weather", "algorithm": "c45"}),
    Example("lenses", "C4.5: pruning", {"data": "lenses", "algorithm": "c45"}),
    Example("gaps", "C4.5: gaps in Penguins", {"data": "penguins", "algorithm": "c45"}),
    Example("cart", "CART: groups of categories", {"data": "loans", "algorithm": "cart"}),
    Example("regression", "Regression: a step function", {"data": "curve", "algorithm": "cart", "depth": 3}),
    Example("mpg", "Regression: Auto MPG", {"data": "auto_mpg", "algorithm": "cart", "depth": 3}),
    Example(
        "overfitting",
        "Overfitting",
        _NOISY,
        step=-1,
        prompt="This tree gets every training row right. Lower its depth: where is the validation error least?",
    ),
    Example("reduced-error", "Reduced-error pruning", _NOISY | {"prune": "reduced_error"}),
    Example("cost-complexity", "Cost-complexity pruning", _NOISY | {"prune": "cost_complexity"}),
    Example(
        "beat-greedy",
        "Beat the greedy tree",
        {"mode": "choose", "data": "decoy"},
        step=1,
        prompt="The greedy tree starts with Hint. Choose another first question: can you fit the rows with four leaves?",
    ),
    Example(
        "choose-threshold",
        "Choose a threshold",
        _PETALS | {"mode": "choose", "splits": '[[[],"petal length (cm)",null]]'},
        step=1,
    ),
    Example("ask", "Ask the tree", {"mode": "ask", "ask": "Rain, Mild, High, Strong"}),
    Example("ask-point", "Ask about a point", _PETALS | {"mode": "ask", "ask": "5, 1.6"}),
    Example("resample", "What if: resample", _WHAT_IF, step=-1),
    Example("add-rows", "What if: add rows", _WHAT_IF | {"change": "add"}, step=-1),
    Example("rescale", "What if: rescale", _WHAT_IF | {"change": "rescale"}, step=-1),
    Example("outlier", "What if: an outlier", _WHAT_IF | {"change": "outlier"}, step=-1),
    Example(
        "staircase",
        "What if: rotate",
        {"mode": "compare", "data": "halves", "change": "rotate"},
        step=-1,
    ),
    Example(
        "balanced",
        "Balanced against lopsided",
        {"mode": "compare", "data": "guess", "change": "criterion"},
        step=-1,
    ),
    Example("large", "A tree of 200 nodes", {"data": "spambase", "algorithm": "cart", "depth": 10}),
)
