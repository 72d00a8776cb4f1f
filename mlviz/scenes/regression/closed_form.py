"""The closed form, written out: XᵀX and Xᵀy summed row by row, lifted by nλ, and solved."""

import numpy as np

from mlviz.datasets.dataset import counted
from mlviz.player import Col, Column, Grid, Line, Row, Scene, Table, Tabs, Timeline, Working
from mlviz.player.notation import number, relation
from mlviz.runs.regression.fit import LeastSquaresFit
from mlviz.runs.regression.paths import path_of
from mlviz.scenes import draw
from mlviz.scenes.regression.paths import penalty_scene
from mlviz.scenes.regression.pictures import drawn_rows, fit_view, has_curve, weights_grid
from mlviz.scenes.slots import Slots, Worked, by_step

ROW_BY_ROW = 8  # rows that are added one at a time
_TALLEST = 5
_WIDEST = 26  # characters across a matrix

_XTX, _XTY = r"X^{\top} X", r"X^{\top} y"
_THETA, _W, _B = (rf"\textcolor{{model}}{{{symbol}}}" for symbol in (r"\theta", "w", "b"))
_LIFT = r"\textcolor{change}{n \lambda I}"
_SENTENCES = {
    "start": "Write the <<rows>> as a matrix X, with a column of ones for b. The best [[model|θ = (w, b)]] is where the "
    "<<aim>> has no slope left, and one equation finds it. Until then, predict the mean.",
    "row": "Row <<number>> adds [[change|its products]] to XᵀX and Xᵀy. These sums are all that least squares needs "
    "from the table; the picture shows the fit that they give so far.",
    "sums": "XᵀX and Xᵀy are sums over all <<rows>>. However long the table, they have only <<size>> rows: one for "
    "each weight and one for b.",
    "lift": "Ridge adds [[change|nλ = <<lift>>]] to each weight's place on the diagonal, but not to b's. "
    "That pulls the weights towards 0.",
    "rescue": "XᵀX is singular, but ridge adds [[change|nλ = <<lift>>]] to each weight's place on the diagonal. "
    "That lifts every eigenvalue above 0, so [[good|there is exactly one solution]].",
    "solve": "Solving the <<size>> equations gives [[model|θ]] at once: no learning rate and no epochs.",
    "delicate": "XᵀX is [[warn|nearly singular]]: its eigenvalues run from <<least>> to <<most>>. Inverting it as it "
    "stands would lose most of the digits, so the columns are centred and scaled before [[model|θ]] is solved for.",
    "singular": "[[warn|XᵀX is singular]]: <<reason>>, so many θ fit equally well. "
    "This is the minimum-norm answer, the one with the shortest w. Any λ > 0 would single one out.",
    "done": "[[good|Done.]] These [[model|w]] and [[model|b]] give the least <<aim>> that any can: <<cost>>.<<proviso>>",
}


class _Formula(Slots):
    def matrix(self, values: np.ndarray, tone: str = "", lit: int = 0) -> str:
        """In full if it fits, or else its corners. The first `lit` places of the diagonal are coloured."""
        values = values.reshape(len(values), -1)
        height, width = values.shape
        fits = height <= _TALLEST and _characters(values[:_TALLEST, : _TALLEST + 1]) <= _WIDEST
        rows = range(height) if height <= _TALLEST else [0, 1, None, height - 1]
        columns = range(width) if width <= 2 or (fits and width <= _TALLEST) else [0, None, width - 1]

        def cell(row: int | None, column: int | None) -> str:
            if row is None or column is None:
                return r"\ddots" if row is column else r"\vdots" if row is None else r"\cdots"
            slot, colour = self(values[row, column]), "change" if row == column < lit else tone
            return rf"\textcolor{{{colour}}}{{{slot}}}" if colour else slot

        body = r" \\ ".join(" & ".join(cell(row, column) for column in columns) for row in rows)
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def _characters(values: np.ndarray) -> int:
    return sum(max(len(number(value)) for value in column) + 1 for column in values.T)


@draw.register
def closed_form_scene(fit: LeastSquaresFit) -> Scene:
    problem = fit.problem
    if fit.lasso:  # it has no closed form
        return penalty_scene(path_of(problem, "lasso", fit.lasso))
    n, size = len(problem.y), len(fit.theta)
    gram, moment = fit.normal_equations()
    small = n <= ROW_BY_ROW and size <= 3 and _characters(gram) <= 12
    mean = problem.with_bias(np.zeros(size - 1))
    summed = fit.unpenalised.theta if small else mean
    slot = _Formula()
    steps = [("start", mean, _start(fit, slot))]
    if small:
        steps += [("row", theta, _row(fit, row, slot)) for row, theta in enumerate(fit.row_by_row())]
    steps.append(("sums", summed, _sums(gram, moment, slot)))
    lifted = gram + np.diag([n * fit.ridge] * (size - 1) + [0])
    if fit.ridge:
        case = "rescue" if fit.unpenalised.singular and not fit.singular else "lift"
        steps.append((case, summed, _lift(fit, lifted, slot)))
    least, *_, most = np.tile(fit.eigenvalues + n * fit.ridge, 2)
    case = "singular" if fit.singular else "delicate" if least < 1e-9 * most else "solve"
    steps.append((case, fit.theta, _solve(fit, lifted, moment, slot)))
    squares = float((fit.fitted()[1] ** 2).sum())
    cost = squares / n + fit.ridge * fit.w @ fit.w
    steps.append(("done", fit.theta, [*_answer(fit, slot), *_cost(fit, squares, cost, slot)]))
    cases, models, worked = zip(*steps, strict=True)
    thetas = np.array(models)
    aim = Line("The equation to solve", _equation(fit), when={"case": ["row", "sums", "lift", "rescue"]})
    working = Working([*by_step(worked), aim])
    added = np.full(len(cases), -1)
    added[1 : 1 + n * small] = problem.features.rows[: n * small]
    values = slot.values | {
        "case": cases,
        "row": added,
        "number": added + 1,
        "rows": counted(n, "row"),
        "size": size,
        "lift": n * fit.ridge,
        "cost": cost,
        "least": least,
        "most": most,
        "aim": "cost" if fit.ridge else "mean squared error",
        "reason": "there are more weights to find than rows"
        if size > n
        else "a column repeats what others say",
        "proviso": " XᵀX is singular, so others tie with these; this w is the shortest." * fit.singular,
    }
    tables = {
        "Rows": _rows(fit, thetas),
        "Weights": weights_grid(problem, thetas),
        "Eigenvalues": _eigenvalues(fit),
    }
    first = "Eigenvalues" if fit.unpenalised.singular else "Rows" if size == 2 else "Weights"
    picture = fit_view(problem, thetas, ("λ = 0", fit.unpenalised.theta) if fit.ridge else None)
    room = "18.5em" if size == 2 and n > _TALLEST else "22.5em"
    return Scene(
        "Ridge regression" if fit.ridge else "Least squares",
        Timeline(len(cases), "closed form", pace=0.6),
        _SENTENCES,
        values,
        Row(
            [
                picture,
                Column([working, Tabs({first: tables[first]} | tables)], (room, 1)),
            ],
            (1, 1.08),
        ),
        notes=list(dict.fromkeys([*fit.notes, *drawn_rows(problem)[1]])),
        question="What comes next on the way to θ?",
        given=("row",),
    )


def _equation(fit: LeastSquaresFit) -> str:
    matrix = rf"({_XTX} + {_LIFT})" if fit.ridge else rf"{_XTX} \,"
    return f"{matrix} {_THETA} = {_XTY}"


def _start(fit: LeastSquaresFit, slot: _Formula) -> Worked:
    X, y = fit.problem.part()
    penalty = rf" + \lambda \| {_W} \|^2" if fit.ridge else ""
    return [
        ("", rf"X = {slot.matrix(np.column_stack([X, np.ones(len(X))]))} \qquad y = {slot.matrix(y)}"),
        ("Minimise", rf"\frac{{1}}{{n}} \| y - X {_THETA} \|^2{penalty}"),
        ("Its gradient is 0 where", _equation(fit)),
    ]


def _row(fit: LeastSquaresFit, row: int, slot: _Formula) -> Worked:
    sums = [fit.normal_equations(rows) for rows in (slice(row), slice(row, row + 1), slice(row + 1))]
    x = np.append(fit.problem.columns.X[row], 1)
    labels = f"Add xxᵀ, for x = ({', '.join(map(slot, x))})", f"Add yx, for y = {slot(fit.problem.y[row])}"
    return [
        (
            label,
            rf"{name} \leftarrow {slot.matrix(old)} + {slot.matrix(part, 'change')} "
            f"{slot(_all(relation(np.add, old, part)), 'eq')} {slot.matrix(new)}",
        )
        for label, name, old, part, new in zip(labels, (_XTX, _XTY), *sums, strict=True)
    ]


def _sums(gram: np.ndarray, moment: np.ndarray, slot: _Formula) -> Worked:
    in_symbols = (
        [
            r"\begin{bmatrix} \sum x^2 & \sum x \\ \sum x & n \end{bmatrix} = ",
            r"\begin{bmatrix} \sum xy \\ \sum y \end{bmatrix} = ",
        ]
        if len(gram) == 2
        else ["", ""]
    )
    return [
        ("Each pair of columns, multiplied and summed", f"{_XTX} = {in_symbols[0]}{slot.matrix(gram)}"),
        ("Each column with the target", f"{_XTY} = {in_symbols[1]}{slot.matrix(moment)}"),
    ]


def _lift(fit: LeastSquaresFit, lifted: np.ndarray, slot: _Formula) -> Worked:
    n, least = len(fit.problem.y), fit.eigenvalues[0]
    lift = rf"\textcolor{{change}}{{{slot(n * fit.ridge)}}}"
    return [
        (
            "",
            rf"n \lambda = {slot(n, 'n')} \times {slot(fit.ridge)} "
            f"{slot(relation(np.multiply, n, fit.ridge), 'eq')} {lift}",
        ),
        (
            "The identity matrix I has a 0 in b's place here",
            f"{_XTX} + {_LIFT} = {slot.matrix(lifted, lit=len(fit.w))}",
        ),
        (
            "The smallest eigenvalue, with the means taken away",
            f"{slot(least)} + {lift} {slot(relation(np.add, least, n * fit.ridge), 'eq')} {slot(least + n * fit.ridge)}",
        ),
    ]


def _solve(fit: LeastSquaresFit, lifted: np.ndarray, moment: np.ndarray, slot: _Formula) -> Worked:
    matrix, theta = slot.matrix(lifted), slot.matrix(fit.theta, "model")
    holds = slot(_all(relation(np.matmul, lifted, fit.theta, result=moment)), "eq")
    if fit.singular:
        return [
            ("There is no inverse", rf"\text{{rank}} = {slot(fit.rank)} < {slot(len(moment))}"),
            (
                "Of all the θ that solve the equations, the shortest w",
                f"{matrix} {theta} {holds} {slot.matrix(moment)}",
            ),
        ]
    inverse = rf"({_XTX} + {_LIFT})" if fit.ridge else f"({_XTX})"
    inverted, determinant = _inverse(fit, lifted, moment, slot)
    return [
        ("", rf"{_THETA} = {inverse}^{{-1}} {_XTY} {inverted} {holds} {theta}"),
        *determinant,
        ("Check", f"{matrix} {theta} {holds} {slot.matrix(moment)}"),
    ]


def _inverse(
    fit: LeastSquaresFit, lifted: np.ndarray, moment: np.ndarray, slot: _Formula
) -> tuple[str, Worked]:
    """A 2 × 2 matrix of short numbers is inverted as by hand: swap, change signs, divide by the determinant."""
    if len(lifted) > 2 or _characters(lifted) > 12:
        return "", []
    (a, b), (_, d) = lifted
    determinant = d * (
        fit.centred_sums()[0].item() + d * fit.ridge
    )  # ad − b², with nothing lost in subtracting
    holds = relation(lambda a, b, d: a * d - b * b, a, b, d, result=determinant)
    worked = rf"{slot(a)} \times {slot(d)} - {{{slot(b, 'p')}}}^2 {slot(holds, 'eq')} {slot(determinant)}"
    swapped = slot.matrix(np.array([[d, -b], [-b, a]]))
    return rf"= \frac{{1}}{{{slot(determinant)}}} {swapped} {slot.matrix(moment)}", [
        ("The determinant", worked)
    ]


def _answer(fit: LeastSquaresFit, slot: _Formula) -> Worked:
    X, y = fit.problem.part()
    w, b = (rf"\textcolor{{model}}{{{slot(value)}}}" for value in (fit.w[0], fit.b))
    if len(fit.w) > 1 or fit.singular:
        terms = [
            rf"\textcolor{{model}}{{{slot(fit.w[j], 'p')}}} \times {slot(X[0, j], 'p')}"
            for j in range(len(fit.w))[:2]
        ]
        prediction = fit.fitted()[0][0]
        holds = relation(lambda w, x, b: w @ x + b, fit.w, X[0], fit.b, result=prediction)
        total = " + ".join([*terms, *[r"\cdots"] * (len(fit.w) > 2), slot(fit.b, "p")])
        return [
            ("The first row's prediction", rf"\hat{{y}} = {total} {slot(holds, 'eq')} {slot(prediction)}")
        ]
    spread, together = (sums.item() for sums in fit.centred_sums())
    lift = len(y) * fit.ridge
    symbol, amount = (
        (r" + \textcolor{change}{n \lambda}", rf" + \textcolor{{change}}{{{slot(lift)}}}")
        if lift
        else ("", "")
    )
    slope_is = relation(
        lambda top, bottom, lift: top / (bottom + lift), together, spread, lift, result=fit.w[0]
    )
    x_mean, y_mean = fit.means()
    bias_is = relation(lambda y, w, x: y - w * x, y_mean, fit.w[0], x_mean, result=fit.b)
    return [
        (
            "With one feature, the same answer from the means",
            rf"{_W} = \frac{{\sum (x - \bar{{x}})(y - \bar{{y}})}}{{\sum (x - \bar{{x}})^2{symbol}}} = "
            rf"\frac{{{slot(together)}}}{{{slot(spread)}{amount}}} {slot(slope_is, 'eq')} {w}",
        ),
        (
            "",
            rf"{_B} = \bar{{y}} - {_W} \bar{{x}} = {slot(y_mean)} - {slot(fit.w[0], 'p')} \times "
            rf"{slot(x_mean, 'p')} {slot(bias_is, 'eq')} {b}",
        ),
    ]


def _cost(fit: LeastSquaresFit, squares: float, cost: float, slot: _Formula) -> Worked:
    n = len(fit.problem.y)
    mse = (
        rf"\text{{MSE}} = \frac{{\sum \textcolor{{bad}}{{(y - \hat{{y}})}}^2}}{{n}} = "
        rf"\frac{{{slot(squares)}}}{{{slot(n, 'n')}}} {slot(relation(np.divide, squares, n), 'eq')} {slot(squares / n)}"
    )
    if not fit.ridge:
        return [("What is left", mse)]
    norm = fit.w @ fit.w
    holds = relation(lambda risk, strength, norm: risk + strength * norm, squares / n, fit.ridge, norm)
    total = (
        rf"\text{{MSE}} + \lambda \| {_W} \|^2 = {slot(squares / n)} + {slot(fit.ridge)} \times {slot(norm)} "
        f"{slot(holds, 'eq')} {slot(cost)}"
    )
    return [("", mse), ("The cost: empirical risk plus penalty", total)]


def _all(bits: np.ndarray) -> int:
    return int(np.bitwise_and.reduce(bits, axis=None))


def _rows(fit: LeastSquaresFit, thetas: np.ndarray) -> Grid:
    problem = fit.problem
    rows = drawn_rows(problem)[0][:200]
    guesses, residuals = (
        np.array(part) for part in zip(*(fit.fitted(theta, rows) for theta in thetas), strict=True)
    )
    columns = {"row": problem.features.rows[rows], "number": problem.features.rows[rows] + 1}
    columns |= {
        "x": problem.columns.X[rows, 0],
        "y": problem.y[rows],
        "guess": guesses,
        "residual": residuals,
    }
    return Grid(
        Table(columns),
        [
            Col("row", "<<number:n>>"),
            *[Col("x", "<<x>>")] * has_curve(problem),
            Col("y", "<<y>>"),
            Col("ŷ", "[[model|<<guess>>]]"),
            Col("y − ŷ", "[[bad|<<residual>>]]"),
        ],
        key="row",
    )


def _eigenvalues(fit: LeastSquaresFit) -> Grid:
    found = fit.eigenvalues
    lifted = found + len(fit.problem.y) * fit.ridge
    columns = {"plain": found, "lifted": lifted, "tone": np.where(found == 0, "bad", "")}
    return Grid(
        Table(columns | {"share": found / (lifted[-1] or 1), "lifted_share": lifted / (lifted[-1] or 1)}),
        [
            Col("of XᵀX about the means", "<<plain>>", bar="share", tone="tone"),
            *[Col("with nλ added", "<<lifted>>", bar="lifted_share")] * bool(fit.ridge),
        ],
        title="A matrix with an eigenvalue of 0 has no inverse",
    )
