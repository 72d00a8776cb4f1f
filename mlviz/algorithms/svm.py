"""The support vector machine: minimise ½‖w‖² + C Σξ, where the slack is ξ = max(0, 1 − y(w·x + b))."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

GAP = 1e-12  # the share of the objective that may still be left to gain
MOST_NEWTON_STEPS = 200
ON_MARGIN = 1e-6  # a slack below this is rounding
NEAR_MARGIN = 1.1  # of y × score

Watch = Callable[[float], None]  # is told roughly what share of the work is done


class Solution(NamedTuple):
    w: np.ndarray
    alpha: np.ndarray  # each row's multiplier: w = Σ αyx, and α > 0 only for the support vectors


def slack(score: np.ndarray, y: np.ndarray) -> np.ndarray:
    short = 1 - y * score
    return np.where(short > ON_MARGIN, short, 0.0)


def distances(score: np.ndarray, y: np.ndarray, length: np.ndarray | float) -> np.ndarray:
    """From each row to the boundary, given ‖w‖. A row on the wrong side is at a negative distance."""
    return y * score / length


def best_bias(score: np.ndarray, y: np.ndarray) -> float:
    """The b that adds least slack to the scores w·x; the middle one, where a range of them ties."""
    kinks, positives = np.sort(y - score), int((y > 0).sum())
    return float(kinks[max(positives - 1, 0) : positives + 1].mean())


def solve(X: np.ndarray, y: np.ndarray, C: float, watch: Watch) -> Solution:
    """Only the support vectors matter. So where a step costs n³, solve on the likely ones alone (chunking)."""
    n, d = X.shape
    if n < 300 or d < n / 2:
        return interior_point(X, y, C, watch)

    def solve_on(rows: np.ndarray, C: float) -> tuple[Solution, np.ndarray]:
        found = interior_point(X[rows], y[rows], C, watch)
        score = X @ found.w
        return found, y * (score + best_bias(score[rows], y[rows]))

    every_fifth = np.append(np.flatnonzero(y > 0)[::5], np.flatnonzero(y < 0)[::5])
    likely = solve_on(every_fifth, 5 * C)[1] < NEAR_MARGIN
    while likely.mean() < 0.7:
        found, reach = solve_on(likely, C)
        if (reach[~likely] > 1 + ON_MARGIN).all():  # the other rows would change nothing
            alpha = np.zeros(n)
            alpha[likely] = found.alpha
            return Solution(found.w, alpha)
        likely |= reach < NEAR_MARGIN
    return interior_point(X, y, C, watch)


def interior_point(X: np.ndarray, y: np.ndarray, C: float, watch: Watch) -> Solution:
    """A primal-dual interior-point method (Mehrotra's predictor and corrector). Each step costs nd².

    With y(w·x + b) = 1 − ξ + s, the optimum is where w = Σ αyx, Σ αy = 0, α + β = C, αs = 0 and βξ = 0.
    Newton's method solves those equations while α, β, s and ξ stay positive.
    """
    n, d = X.shape
    if d > n:  # w lies in the span of the rows, so solve there
        span, rows = np.linalg.qr(X.T)
        w, alpha = interior_point(rows.T, y, C, watch)
        return Solution(span @ w, alpha)
    if 0 < (size := np.ptp(X, axis=0).max()) < 1e-20:  # w would overflow; the same problem, in larger units
        price = max(C * size**2, 1e-100)
        w, alpha = interior_point(X / size, y, price, watch)
        return Solution(w * (C * size / price), alpha / price * C)
    A = y[:, None] * np.column_stack([X - X.mean(0), np.ones(n)])
    theta = np.zeros(d + 1)  # w, then b
    positive = np.outer([C / 2, C / 2, 1, 2], np.ones(n))  # α, β, s, ξ
    for step in range(MOST_NEWTON_STEPS):
        watch(step / (step + 5))
        objective = theta[:d] @ theta[:d] / 2 + C * positive[3].sum()
        if np.vdot(positive[:2], positive[2:]) <= GAP * objective:
            break
        theta, positive = _newton_step(A, theta, positive)
    alpha, beta, s, xi = positive
    w, reach = theta[:d], np.abs(A[:, :d]).max(0)
    # Of each pair whose product must be 0, the smaller one is the 0.
    alpha = np.where(alpha / alpha.max() < s, 0, np.where(beta / C < xi, C, alpha))
    noise = 1e-9 * np.minimum(1, C * reach**2)
    return Solution(np.where(np.abs(w) * reach > noise, w, 0.0), alpha)


def _newton_step(A: np.ndarray, theta: np.ndarray, positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    alpha, beta, s, xi = positive
    penalised = np.append(np.ones(len(theta) - 1), 0)
    weight = 1 / (xi / beta + s / alpha)
    weighted = A * np.sqrt(weight)[:, None]
    normal = weighted.T @ weighted
    normal += np.diag(penalised + 1e-15 * normal.diagonal())  # the trace keeps duplicate columns solvable
    imbalance, shortfall = A.T @ alpha - penalised * theta, 1 - A @ theta - xi + s
    products = positive[:2] * positive[2:]

    def towards(target: np.ndarray | float) -> tuple[np.ndarray, np.ndarray, float]:
        """The move that takes αs and βξ to `target`, and how much of it keeps everything positive."""
        d_alpha_s, d_beta_xi = target - products
        pull = shortfall + d_alpha_s / alpha - d_beta_xi / beta
        d_theta = np.linalg.solve(normal, imbalance + A.T @ (weight * pull))
        d_alpha = weight * (pull - A @ d_theta)
        move = np.array(
            [d_alpha, -d_alpha, (d_alpha_s - s * d_alpha) / alpha, (d_beta_xi + xi * d_alpha) / beta]
        )
        return d_theta, move, 1 / max(1, (-move / positive).max() / 0.99)

    _, move, share = towards(0.0)
    ahead = positive + share * move
    shrinkage = (ahead[:2] * ahead[2:]).sum() / products.sum()
    d_theta, move, share = towards(shrinkage**3 * products.mean() - share * move[:2] * move[2:])
    return theta + share * d_theta, positive + share * move
