"""The errors of predicted numbers, as lengths and as squares."""

from typing import Any

import numpy as np

from mlviz.algorithms import metrics
from mlviz.player import Axis, Column, Key, Line, Row, Scene, Table, Timeline, View, Working
from mlviz.player.notation import relation
from mlviz.runs.evaluation.numbers import RegressionEvaluation
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source

ONE_BY_ONE = 8  # rows that get a step of their own
WRITTEN_OUT = 5
MOST_DRAWN = 150
_SENTENCES = {
    "start": "Each point is a row: its true value across, and its prediction up. A perfect prediction lies on the diagonal.",
    "row": "Row <<step>> is truly <<y>> and was predicted <<guess>>. "
    "Its error is the [[bad|length]] of the upright line to the diagonal.",
    "mae": "The [[change|mean absolute error]] is the average [[bad|length]]. Every unit of error counts the same.",
    "mse": "Draw a square on each length. The [[model|mean squared error]] is their average area, so large errors dominate: "
    "the largest square is <<largest:%>> of the total.",
    "rmse": "The [[model|root mean squared error]] is the side of that average square, in the target's own units. "
    "It is never less than the [[change|MAE]], and an outlier pulls the two apart.",
}


@draw.register
def errors_scene(run: RegressionEvaluation, typed: bool = False) -> Scene:
    """`typed` lets the app's user drag the predictions."""
    n, errors = len(run.errors), run.errors
    rows = np.arange(min(n, ONE_BY_ONE))
    row = np.concatenate([[0], rows, [0, 0, 0]])
    cases = ["start", *["row"] * len(rows), "mae", "mse", "rmse"]
    drawn, sampled = charts.sample(n, MOST_DRAWN)
    span = np.append(run.actual, run.predicted)
    values = {
        "case": cases,
        "asked": ["", *(f"the error of row {place + 1}" for place in rows), "the MAE", "the MSE", "the RMSE"],
        "measured": [0, *(rows + 1), n, n, n],
        "squared": np.isin(cases, ["mse", "rmse"]).astype(float),
        "y": run.actual[row],
        "guess": run.predicted[row],
        "error": errors[row],
        "error_is": relation(np.subtract, run.predicted[row], run.actual[row]),
        "n": n,
        "mae": run.mae,
        "mse": run.mse,
        "rmse": run.rmse,
        "largest": np.nan_to_num(metrics.ratio(np.square(errors).max(), np.square(errors).sum())),
        "size": charts.point_size(len(drawn)),
    }
    points = Table({"x": run.actual[drawn], "y": run.predicted[drawn], "id": drawn})
    picture = View(
        _plane_spec(),
        {"predictions": points},
        charts.axis_over(span, "true value y", margin=0.12),
        charts.axis_over(span, "prediction ŷ", margin=0.12),
        equal=True,
        drags="predictions" if typed else "",
        hint="Drag a prediction up or down" if typed else "",
        legend=[
            Key("error", "bad", "line"),
            Key("its square", "bad", "area"),
            Key("average square", "model", "area"),
        ],
    )
    lengths = View(
        _lengths_spec(),
        {
            "lengths": Table(
                {"id": drawn, "place": np.arange(len(drawn)) + 1, "length": np.abs(errors[drawn])}
            )
        },
        Axis(0.4, len(drawn) + 0.6, "row" if not sampled else "rows drawn", whole=True),
        Axis(0, float(np.abs(errors[drawn]).max(initial=run.rmse)) * 1.15 or 1, "|error|"),
        title="The lengths, lined up",
        legend=[Key("MAE", "change", "line"), Key("RMSE", "model", "dashed")],
    )
    return Scene(
        "Regression error",
        Timeline(len(cases), "errors", start=len(cases) - 1, pace=0.6),
        _SENTENCES,
        values,
        Row([picture, Column([_working(run), lengths], ("14.5em", 1))], (1, 1.1)),
        smooth=("squared",),
        notes=[*run.notes, *sampled],
        question="What is <<asked>>?",
    )


def _working(run: RegressionEvaluation) -> Working:
    errors = np.abs(run.errors)
    slots = {f"e{place}": error for place, error in enumerate(errors[:WRITTEN_OUT])}
    slots |= {"mae_is": relation(np.mean, errors), "mse_is": relation(metrics.mean_squared_error, errors)}
    slots |= {"rmse_is": relation(np.sqrt, run.mse)}

    def total(power: str) -> str:
        terms = [
            rf"\textcolor{{bad}}{{<<e{place}:p>>}}{power}" for place in range(min(len(errors), WRITTEN_OUT))
        ]
        return " + ".join(terms + [r"\cdots"] * (len(errors) > WRITTEN_OUT))

    mae, mse, rmse = (
        rf"\textcolor{{{tone}}}{{\text{{{name}}}}}"
        for name, tone in (("MAE", "change"), ("MSE", "model"), ("RMSE", "model"))
    )
    e = r"\textcolor{bad}{e}"
    # The newest line comes first, where "Ask first" looks for it.
    return Working(
        [
            Line("The error of a row", rf"{e} = \hat{{y}} - y", when={"case": "start"}),
            Line(
                "The error of row <<step>>",
                rf"{e} = \hat{{y}} - y = <<guess>> - <<y:p>> <<error_is:eq>> <<error>>",
                when={"case": "row"},
            ),
            Line(
                "The side of the average square",
                rf"{rmse} = \sqrt{{{mse}}} = \sqrt{{<<mse>>}} <<rmse_is:eq>> <<rmse>>",
                slots=slots,
                when={"case": "rmse"},
            ),
            Line(
                "The average square",
                rf"{mse} = \frac{{\Sigma {e}^2}}{{n}} = \frac{{{total('^2')}}}{{<<n:n>>}} <<mse_is:eq>> <<mse>>",
                slots=slots,
                when={"case": ["mse", "rmse"]},
            ),
            Line(
                "The average length",
                rf"{mae} = \frac{{\Sigma \text{{|}}{e}\text{{|}}}}{{n}} = \frac{{{total('')}}}{{<<n:n>>}} <<mae_is:eq>> <<mae>>",
                slots=slots,
                when={"case": ["mae", "mse", "rmse"]},
            ),
        ]
    )


@charts.spec
def _plane_spec() -> list[Any]:
    measured = "datum.id < $measured"
    # A square grows away from the diagonal's near side, so it stays between the smallest and largest value.
    squares = source("predictions", measured, x2="datum.x + (datum.y - datum.x) * $squared", y2="datum.x")
    corner = {"x": "xDomain[0] + 14 / xUnit", "y": "yDomain[1] - 40 / yUnit"}
    average = source(None, "$squared > 0", **corner, x2="datum.x + $rmse * $squared", y2="datum.y - $rmse")
    return [
        charts.segments(
            source(None, x="xDomain[0]", y="xDomain[0]", x2="xDomain[1]", y2="xDomain[1]"), "muted", 1.5
        ),
        charts.boxes(squares, "bad", fillOpacity=expr("$n > 30 ? 0.05 : 0.18")),
        charts.segments(
            source("predictions", measured, x2="datum.x", y2="datum.x"), "bad", expr("$n > 30 ? 1.5 : 3.5")
        ),
        charts.boxes(average, "model", fillOpacity=0.25, stroke=charts.tone("model"), strokeWidth=2),
        charts.labels(
            source(None, "$squared > 0", **corner),
            "'area MSE, side RMSE'",
            "model",
            align="left",
            dy=-10,
            fontWeight=700,
        ),
        charts.dots(source("predictions"), "class0", expr("$size")),
        charts.rings(source(None, "$case == 'row'", x="$y", y="$guess"), "ink", 700, 3),
    ]


@charts.spec
def _lengths_spec() -> list[Any]:
    bars = source(
        "lengths",
        "datum.id < $measured",
        y2="datum.length",
        y="0",
        x="datum.place - 0.3",
        x2="datum.place + 0.3",
    )

    def level(name: str, where: str) -> Any:
        return source(None, where, x="xDomain[0]", x2="xDomain[1]", y=name, y2=name)

    return [
        charts.boxes(bars, "bad", opacity=0.7),
        charts.segments(level("$mae", "$case != 'start' && $case != 'row'"), "change", 3),
        charts.segments(level("$rmse", "$case == 'rmse'"), "model", 3, strokeDash=[8, 5]),
    ]
