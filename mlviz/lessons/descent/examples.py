"""The named examples of the gradient descent lesson."""

from mlviz.lessons.lesson import Example

_LINE = {"mode": "line"}
_CARS = _LINE | {"data": "auto_mpg", "features": ("acceleration",)}

EXAMPLES = (
    Example(
        "square",
        "Down the bowl w²",
        {"rate": 0.2, "start": (1.0,)},
        step=1,
        prompt="Drag the learning rate on w². Which rate lands on the bottom in one step, and which never gets there?",
    ),
    Example("at-once", "w²: η = 0.5 lands at once", {"rate": 0.5, "start": (1.0,)}, step=1),
    Example("oscillating", "w²: η = 1 oscillates", {"rate": 1.0, "start": (1.0,)}, step=1),
    Example("diverging", "w²: η = 1.1 diverges", {"rate": 1.1, "start": (1.0,)}, step=1),
    Example("local-minimum", "A local minimum", {"curve": "valleys", "rate": 0.021}),
    Example(
        "momentum",
        "Momentum clears the hump",
        {"curve": "valleys", "rate": 0.021, "momentum": 0.8, "steps": 60},
    ),
    Example("plateau", "A plateau", {"curve": "plateau", "rate": 0.4, "start": (2.2,), "steps": 40}),
    Example("saddle", "A saddle", {"curve": "saddle", "rate": 0.075, "steps": 40}),
    Example("line", "Fitting a line", _LINE | {"rate": 0.1, "w": (-0.4,), "b": 1.3}),
    Example(
        "by-hand",
        "Each row's part, by hand",
        _LINE
        | {"data": "four_points", "loss": "sse", "rate": 0.05, "parts": True, "epochs": 15, "large": "data"},
        step=1,
    ),
    Example(
        "too-fast",
        "η = 0.01 can be too fast",
        _LINE | {"data": "tens", "bias": False, "rate": 0.01, "epochs": 20},
        step=-1,
    ),
    Example(
        "narrow-valley",
        "A narrow valley",
        _CARS | {"rate": 0.0037, "w": (-1.0,), "b": 1.0},
        prompt="No rate gets down this narrow valley in time. Turn on Standardise, under More settings, and try again.",
    ),
    Example("standardised", "Standardised: a round bowl", _CARS | {"standardise": True}),
    Example("tolerance", "Stopping at a tolerance", _LINE | {"rate": 0.15, "tolerance": 0.01, "epochs": 100}),
    Example(
        "mini-batch",
        "Mini-batches",
        _LINE | {"method": "mini", "epochs": 6, "large": "data", "rate": 0.04},
        step=1,
    ),
    Example("sgd", "Stochastic descent", _LINE | {"method": "sgd", "epochs": 4, "rate": 0.06, "noise": 0.3}),
    Example(
        "falling-rate",
        "A falling rate calms SGD",
        _LINE | {"method": "sgd", "epochs": 4, "rate": 0.06, "noise": 0.3, "decay": 0.08},
    ),
    Example(
        "forty-thousand",
        "200 rows, batch 5, 1,000 epochs",
        _LINE | {"n": 200, "method": "mini", "batch_size": 5, "epochs": 1000, "rate": 0.01},
    ),
    Example(
        "outlier",
        "An outlier: MAE against MSE",
        _LINE | {"data": "outlier", "loss": "mae", "rate": 0.3, "decay": 0.1, "epochs": 60, "large": "data"},
        step=-1,
        prompt="Choose Edit points and drag the outlier. Which line follows it: MAE's, or the dashed one for MSE?",
    ),
    Example("race-batches", "Race: batch, mini-batch, SGD", {"mode": "race", "epochs": 6, "rate": 0.03}),
    Example(
        "race-rates",
        "Race: four rates",
        {"mode": "race", "race": "rates", "w": (1.0,), "b": 0.0, "epochs": 25},
    ),
    Example(
        "race-momentum",
        "Race: momentum",
        {
            "mode": "race",
            "race": "momentum",
            "momentum": 0.8,
            "rate": 0.015,
            "epochs": 50,
            "w": (-0.4,),
            "b": 1.3,
        },
    ),
    Example(
        "many-features",
        "Many features",
        _LINE
        | {
            "data": "auto_mpg",
            "features": (),
            "standardise": True,
            "rate": 0.11,
            "epochs": 50,
            "large": "data",
        },
    ),
    Example("logistic", "Logistic regression", {"mode": "logistic", "w": (-1.0, 1.5), "b": 1.0, "rate": 0.5}),
    Example(
        "sigmoid",
        "Logistic: one feature",
        {"mode": "logistic", "data": "breast_cancer", "features": ("mean radius",), "standardise": True},
    ),
    Example(
        "cancer",
        "Logistic: thirty features",
        {"mode": "logistic", "data": "breast_cancer", "features": (), "standardise": True, "epochs": 30},
    ),
)
