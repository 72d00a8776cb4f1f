"""The regression lesson."""

from collections.abc import Callable

import mlviz
from mlviz.algorithms import regression as algorithm
from mlviz.lessons.data_choice import DataChoice
from mlviz.lessons.lesson import Example, Lesson
from mlviz.lessons.recipe import Recipe, shown
from mlviz.lessons.settings import Choice, Number, Switch, Values
from mlviz.runs.regression.problem import MOST_DEGREE
from mlviz.runs.training import MOST_EPOCHS

_TABLES = DataChoice(
    ("study_hours", "line", "curve", "ridge_three", "twin_columns", "wide_table", "auto_mpg", "longley"),
    "number",
    n=30,
    noise=0.35,
)
_CURVES = DataChoice(("curve", "line", "auto_mpg"), "number", features=1, n=30, noise=0.35)
_MODELS = DataChoice(
    ("curve", "line", "auto_mpg", "longley", "ridge_three", "wide_table"), "number", n=30, noise=0.35
)
_DATA = {"closed": _TABLES, "sgd": _TABLES, "degree": _CURVES, "penalty": _MODELS, "stopping": _MODELS}


def _in(*modes: str) -> Callable[[Values], bool]:
    return lambda values: values.mode in modes


def _has_powers(values: Values) -> bool:
    if values.mode in ("penalty", "stopping"):
        return values.data in ("curve", "line") or len(values.features or ()) == 1
    return values.mode == "degree"


_SETTINGS = (
    Choice(
        "mode",
        "Show",
        "How the best fit is found, or how it is kept from overfitting.",
        "closed",
        {
            "closed": "The closed form",
            "sgd": "SGD against the closed form",
            "cost": "What each costs",
            "degree": "Polynomial degree",
            "penalty": "Ridge and lasso",
            "stopping": "Early stopping",
        },
    ),
    Number(
        "ridge",
        "Ridge λ",
        "The cost is MSE + λ‖w‖². 0 is plain least squares. scikit-learn's alpha is nλ.",
        0.0,
        0,
        1e12,
        when=_in("closed"),
    ),
    Choice(
        "penalty",
        "Penalty",
        "Ridge adds λ‖w‖² to the MSE, and lasso λ‖w‖₁.",
        "ridge",
        {"ridge": "Ridge", "lasso": "Lasso"},
        when=_in("penalty"),
    ),
    Number(
        "degree",
        "Highest power",
        "With a single feature of numbers, its powers up to this one are weighed too.",
        12,
        1,
        MOST_DEGREE,
        1,
        when=_has_powers,
    ),
    Number(
        "at",
        "Open at λ",
        "An exact λ to add to the timeline. 0 adds none.",
        0.0,
        0,
        1e12,
        when=_in("penalty"),
        more=True,
    ),
    Number(
        "validation",
        "Validation share",
        "The share of the rows that is held out, to judge the fit on.",
        0.4,
        0,
        0.8,
        0.05,
        when=_in("degree", "penalty", "stopping"),
        more=True,
    ),
    Number("rows", "Rows n", "How many rows the table has.", 10_000, 1, 1e9, when=_in("cost"), hidden=True),
    Number(
        "epochs",
        "Epochs",
        "How many passes descent makes over the rows.",
        100,
        1,
        MOST_EPOCHS,
        when=_in("sgd", "cost"),
    ),
    Number(
        "patience",
        "Patience",
        "Stop after this many epochs with no better validation error. 0 never stops.",
        0,
        0,
        MOST_EPOCHS,
        when=_in("stopping"),
    ),
    Number(
        "most_epochs",
        "Most epochs",
        "The cap on passes over the rows.",
        10_000,
        1,
        MOST_EPOCHS,
        when=_in("stopping"),
        more=True,
    ),
    Number(
        "rate",
        "Learning rate η",
        "0 picks a rate that is safe for the data.",
        0.0,
        0,
        1e6,
        when=_in("sgd", "stopping"),
        more=True,
        of_data=True,
    ),
    Switch(
        "standardise",
        "Standardise",
        "Rescale each column to mean 0 and standard deviation 1, so that λ and η treat them alike.",
        False,
        when=_in("closed", "sgd", "penalty", "stopping"),
        more=True,
    ),
)


def _plan(values: Values, data: Recipe) -> Recipe:
    if values.mode == "cost":
        return shown(Recipe("cost", mlviz.least_squares_cost, values.rows, epochs=values.epochs))
    scaling, rate = {"standardise": values.standardise}, values.rate or None
    if values.mode == "closed":
        return shown(Recipe("fit", mlviz.least_squares, data, ridge=values.ridge, **scaling))
    if values.mode == "sgd":
        return shown(
            Recipe("run", mlviz.least_squares_by_sgd, data, rate=rate, epochs=values.epochs, **scaling)
        )
    if values.mode == "degree":
        return shown(
            Recipe("fits", mlviz.polynomial_fits, data, degree=values.degree, validation=values.validation)
        )

    shared = {
        "degree": values.degree if _has_powers(values) else 1,
        "validation": values.validation,
        **scaling,
    }
    if values.mode == "penalty":
        return shown(Recipe("path", mlviz.penalty_path, data, values.penalty, at=values.at or None, **shared))
    limits = {"rate": rate, "epochs": values.most_epochs, "patience": values.patience or None}
    return shown(Recipe("run", mlviz.early_stopping, data, **shared, **limits))


_CURVE = {"data": "curve", "seed": 6}
_CARS = {"mode": "penalty", "data": "auto_mpg", "standardise": True, "validation": 0.0, "penalty": "lasso"}

LESSON = Lesson(
    path="regression",
    title="Regression",
    group="Linear models",
    order=22,
    blurb="The best line in one equation, a curve that bends too far, and three ways to hold it back.",
    settings=_SETTINGS,
    data=lambda values: _DATA.get(values.mode),
    plan=_plan,
    own_table={"mode": "closed"},
    examples=(
        Example(
            "overfitting",
            "Under- and overfitting",
            {"mode": "degree", **_CURVE},
            step=1,
            prompt="Raise the degree. The training error never rises: where does the validation error turn?",
        ),
        Example("by-hand", "The closed form by hand", {"data": "study_hours"}),
        Example("sgd", "SGD finds the same line", {"mode": "sgd", "data": "line", "rate": 0.007}),
        Example("cost", "Closed form or SGD: the cost", {"mode": "cost"}),
        Example("ridge-by-hand", "Ridge by hand: slope 0.8", {"data": "ridge_three", "ridge": 1.0}),
        Example("ridge", "Ridge calms a wild curve", {"mode": "penalty", **_CURVE}),
        Example(
            "diamond",
            "The disc and the diamond",
            _CARS | {"features": ("horsepower", "year")},
            step=14,
            prompt="Raise λ until lasso's diamond touches the ellipse with a corner. Why does ridge's disc never do so?",
        ),
        Example("lasso", "Lasso drops features", _CARS),
        Example("early-stopping", "Early stopping", {"mode": "stopping", **_CURVE, "standardise": True}),
        Example("duplicate", "A duplicated column", {"data": "twin_columns"}),
        Example(
            "wide",
            "More features than rows",
            {"data": "wide_table"},
            step=2,
            prompt="Three rows cannot fix four weights, so XᵀX is singular. Set λ to 1 and watch the eigenvalues.",
        ),
        Example("wide-ridge", "Ridge makes it solvable", {"data": "wide_table", "ridge": 1.0}, step=2),
        Example("longley", "Longley: nearly singular", {"data": "longley"}, step=2),
    ),
    idea="Regression predicts a number as **w·x + b**, with the w and b that make the mean squared error least. "
    "That error is a single bowl, so one equation, **XᵀXθ = Xᵀy**, finds its bottom, and descent finds the same place. "
    "A model with many weights can fit the noise as well as the trend. A lower degree, a penalty on the weights "
    "(**ridge** or **lasso**) or stopping early holds it back, and rows kept out of training say how far.",
    strengths=(
        "One exact answer, with no learning rate to choose.",
        "Each weight can be read as an effect, and lasso picks features as it fits.",
    ),
    weaknesses=(
        "The closed form's work grows with the cube of the number of features.",
        "Squared error lets one outlier pull the whole fit.",
        "A penalty depends on the features' units, so they need standardising.",
    ),
    source=(algorithm,),
)
