"""The sentences and worked lines that descent on a curve and on a table share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.player import Code, Line
from mlviz.player.notation import relation
from mlviz.runs.descent.run import Descent
from mlviz.scenes.descent.reel import Reel

WRITTEN_OUT = 3  # entries of a vector that a formula spells out
MOVING, RESTING = {"moving": 1}, {"moving": 0}


def tinted(tone: str, latex: str) -> str:
    return rf"\textcolor{{{tone}}}{{{latex}}}"


@dataclass(frozen=True)
class Symbol:
    """Some entries of θ, as a formula names them."""

    name: str
    slope: str
    places: range
    more: bool = False

    def numbers(self, value: str, brackets: bool = False) -> str:
        if len(self.places) == 1 and not self.more:
            return f"<<{value}{self.places[0]}{':p' * brackets}>>"
        return f"({', '.join(f'<<{value}{place}>>' for place in self.places)}{', …' * self.more})"

    def all_hold(self, relations: np.ndarray) -> np.ndarray:
        return np.bitwise_and.reduce(relations[..., self.places], axis=-1)


def sentences(run: Descent, start: str, lead: str, height: str) -> dict[str, str]:
    """`lead` says which way an update goes and why; `height` names what is being lowered."""
    schedule = run.schedule
    change = "from <<old_loss>> to <<loss>>"
    if schedule.per_epoch > 1:
        rise = f"What suits this batch does not suit all the rows: {height} [[bad|rises]] {change}."
    elif schedule.momentum:
        rise = f"Momentum [[bad|carries the step uphill]], and {height} rises {change}."
    else:
        rise = f"The step [[bad|overshoots so far]] that {height} rises {change}."
    bound = (
        "η must stay below **<<limit>>**"
        if run.stable_rate and schedule.per_epoch == 1
        else "The rate is too large for slopes this steep"
    )
    too_short = "The steps are too short for slopes this gentle."
    too_long = "A smaller rate, or a falling one, would let it settle."
    if run.landscape.narrow:
        too_short = too_long = (
            "The valley is narrow: a rate that its steep sides can bear barely moves along its floor."
        )
    progress = "it is still going down"
    if run.landscape.knows_distance:
        progress = "it has come <<come:%>> of the way to the bottom"
    return {
        "start": start,
        "down": f"{lead} The [[change|step]] lowers {height} {change}.",
        "over": f"{lead} The step [[warn|overshoots]] the bottom, but still lowers {height} {change}.",
        "level": f"{lead} The step [[warn|overshoots]] to the same height, <<loss>>, on the other side.",
        "slight": f"{lead} The [[change|step]] barely changes {height}, which stays near <<loss>>.",
        "up": f"{lead} {rise}",
        "still": "The slope is as good as 0 here, so the step is too: nothing moves.",
        "diverged": f"[[bad|Diverging.]] Each step overshoots by more than the last, and after <<ran>> {height} is "
        f"<<loss>>. {bound}.",
        "settled": "[[good|Stopped by the tolerance]] after <<ran>>: the gradient is shorter than <<tolerance>>, "
        f"and {height} is <<loss>>.",
        "zigzagged": "[[warn|Oscillating.]] The steps overshoot the bottom and swing back, though by less each "
        f"time. After <<ran>> {height} is <<loss>>.",
        "bounced": f"[[warn|Oscillating.]] After <<ran>> it still bounces from side to side, and {height} is "
        f"<<loss>>. {too_long}",
        "crawled": f"[[muted|Crawling.]] After <<ran>> {progress}, and {height} is <<loss>>. " + too_short,
        "arrived": f"[[good|Converged.]] After <<ran>> it is at the bottom, where the ground is flat and {height} is <<loss>>.",
        "neared": f"[[good|Converging.]] After <<ran>> {progress}, and {height} is <<loss>>. "
        "The steps shrink by themselves as the slope flattens.",
        "jittered": f"[[good|Converging.]] After <<ran>> it is close to the bottom, and {height} is <<loss>>. "
        + (
            "The falling rate calms its jitter."
            if schedule.decay
            else "At a fixed rate it goes on jittering there."
        ),
    }


def update_values(reel: Reel, symbols: list[Symbol]) -> dict[str, Any]:
    """What `update_lines` needs: old0, new0, grad0 and so on for each entry of θ that is written out."""
    schedule, shown = reel.run.schedule, symbols[-1].places.stop
    _, rate, before, gradient, velocity, after = (
        array[..., :shown] if array.ndim == 3 else array for array in reel.moves
    )
    vectors = {"old": before, "new": after, "grad": gradient}
    arrays = {}
    stepped = relation(lambda old, eta, v: old - eta * v, before, rate[..., None], velocity, result=after)
    for symbol in symbols:
        arrays[f"new_is{symbol.places[0]}"] = symbol.all_hold(stepped)
    if schedule.momentum:
        vectors |= {"v": velocity, "old_v": (velocity - gradient) / schedule.momentum}
        terms = schedule.momentum, vectors["old_v"], gradient
        arrays["v_is"] = symbols[0].all_hold(
            relation(lambda beta, v, g: beta * v + g, *terms, result=velocity)
        )
    if schedule.decay:
        done = np.maximum(reel.moves.update - 1, 0)
        fallen = relation(
            lambda eta, decay: eta / (1 + decay * done), rate[:, :1], schedule.decay, result=rate
        )
        arrays |= {"eta": rate, "done": done, "eta_is": fallen}
    arrays |= {
        f"{name}{place}": vector[..., place] for name, vector in vectors.items() for place in range(shown)
    }
    return {name: reel.each(array) for name, array in arrays.items()}


def _rule(run: Descent, symbol: Symbol) -> str:
    eta = r"\eta_k" if run.schedule.decay else r"\eta"
    direction = "v" if run.schedule.momentum else tinted("warn", symbol.slope)
    name = tinted("model", symbol.name)
    return rf"{name} \leftarrow {name} - {tinted('change', eta)} \, {direction}"


def update_lines(run: Descent, symbols: list[Symbol], label: str = "") -> list[Line]:
    """From the gradient to the new θ. With momentum there is one symbol."""
    schedule, first = run.schedule, symbols[0]
    formulas = []
    if schedule.decay:
        formulas.append(
            r"\textcolor{change}{\eta_k} = \eta / (1 + \text{decay} \times k) = "
            r"<<rate>> / (1 + <<decay>> \times <<done:n>>) <<eta_is:eq>> \textcolor{change}{<<eta>>}"
        )
    if schedule.momentum:
        formulas.append(
            rf"v \leftarrow \beta v + {tinted('warn', first.slope)} = <<momentum>> \times {first.numbers('old_v', True)}"
            rf" + {tinted('warn', first.numbers('grad', True))} <<v_is:eq>> {first.numbers('v')}"
        )
    for symbol in symbols:
        direction = (
            symbol.numbers("v", True) if schedule.momentum else tinted("warn", symbol.numbers("grad", True))
        )
        formulas.append(
            rf"{_rule(run, symbol)} = {tinted('model', symbol.numbers('old'))} - "
            rf"{tinted('change', '<<eta>>' if schedule.decay else '<<rate>>')} \times {direction} "
            rf"<<new_is{symbol.places[0]}:eq>> {tinted('model', symbol.numbers('new'))}"
        )
    return [Line(label * (not place), latex, when=MOVING) for place, latex in enumerate(formulas)]


def resting_lines(run: Descent, symbols: list[Symbol]) -> list[Line]:
    """The rule, and the largest rate that it can bear."""
    schedule = run.schedule
    rules = [_rule(run, symbol) for symbol in symbols]
    if schedule.momentum:
        rules.insert(0, rf"v \leftarrow \beta v + {tinted('warn', symbols[0].slope)}")
    lines = [Line("Each update, with η = <<rate>>", r" \qquad ".join(rules), when=RESTING)]
    if schedule.momentum:
        lines.append(
            Line("The velocity v keeps a share β = <<momentum>> of itself at each update", when=RESTING)
        )
    if schedule.decay:
        lines.append(Line("After k updates the rate has fallen to η / (1 + <<decay>> k)", when=RESTING))
    if run.stable_rate and schedule.per_epoch == 1:
        top, numbers = (r"2(1 + \beta)", "2(1 + <<momentum>>)") if schedule.momentum else ("2", "2")
        terms = schedule.momentum, run.landscape.curvature
        holds = relation(lambda beta, curvature: 2 * (1 + beta) / curvature, *terms)
        lines.append(
            Line(
                "The largest stable rate, where c is the steepest curvature",
                rf"\eta_{{\max}} = {top} / c = {numbers} / <<curvature:p>> <<limit_is:eq>> <<limit>>",
                slots={"limit_is": holds.item()},
                when=RESTING,
            )
        )
    return lines


def pseudocode(run: Descent, name: str, slope: str) -> Code:
    schedule = run.schedule
    loops = ["repeat:"]
    if schedule.per_epoch > 1:
        loops = ["for each epoch:", *["  shuffle the rows"] * schedule.shuffle, "  for each batch:"]
    body = [f"g ← {slope}", *["v ← βv + g"] * bool(schedule.momentum)]
    body.append(f"{name} ← {name} − η{'v' if schedule.momentum else 'g'}")
    return Code(
        [
            ("choose θ = (w, b)" if name == "θ" else f"choose a start for {name}", {"case": "start"}),
            *((line, None) for line in loops),
            *((f"    {line}", MOVING) for line in body),
            *[("until ‖g‖ < tolerance", {"case": "settled"})] * bool(schedule.tolerance),
        ]
    )
