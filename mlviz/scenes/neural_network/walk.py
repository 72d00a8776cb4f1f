"""The first update, number by number: one row forward, its loss, the blame back, and each unit's new weights."""

from dataclasses import dataclass

import numpy as np

from mlviz.player.notation import relation
from mlviz.runs.neural_network import MOST_UNITS, NetworkRun, Pass
from mlviz.scenes.charts import signed
from mlviz.scenes.slots import Slots, Worked

WRITTEN_OUT = 3  # terms of a sum

SENTENCES = {
    "input": "Row <<number>> is of class **<<truth>>**, so <<remark>>. "
    "Its features go in on the left, and each layer will feed the next.",
    "forward": "**Forward.** <<name>> is a perceptron: it weighs its inputs and adds its bias. <<remark>>",
    "output": "**Forward.** <<name>> weighs the layer before it in the same way. <<remark>>",
    "loss": "The network gives the true class, **<<truth>>**, a probability of <<chance>>. "
    "The [[bad|loss]] is 0 for certainty, and grows as that probability falls.",
    "error": "**Backward.** [[bad|δ]] is how fast the loss rises with a unit's sum z. "
    "At <<name>> it is simply what came out minus what should have.",
    "backward": "**Backward.** <<name>> gets its share of the blame: the [[bad|δ]] of each unit that it feeds, "
    "times the [[model|weight]] between them, times its own slope.",
    "update": "**Update.** Each weight into <<name>> takes [[change|a small step]] against its slope<<batch>>.",
}
_BENDS = {
    "tanh": "Then tanh bends the sum smoothly into −1 to 1, where a perceptron would take its sign.",
    "relu": "Then ReLU passes a positive sum and cuts a negative one to 0.",
    "sigmoid": "Then the sigmoid bends the sum smoothly into 0 to 1, where a perceptron would take its sign.",
    "linear": "Nothing bends the sum, so the layers together are still one linear model.",
}
# With # for the sum z, and then for the output a.
_FORMULAS = {"tanh": r"\tanh(#)", "relu": r"\max(0, #)", "sigmoid": r"\sigma(#)", "linear": "#"}
_SLOPES = {"tanh": "(1 - {#}^2)", "relu": "[# > 0]", "sigmoid": r"# \, (1 - #)", "linear": "1"}
_W, _DELTA = r"\textcolor{model}{w}", r"\textcolor{bad}{\delta}"


@dataclass(frozen=True)
class Move:
    case: str
    worked: Worked
    unit: tuple[int, int] = (-1, 0)  # its layer, where the inputs are 0, and its place
    name: str = ""
    remark: str = ""


def moves(run: NetworkRun, trip: Pass, slot: Slots) -> list[Move]:
    sizes = run.network.sizes
    units = [
        (layer, place) for layer in range(1, len(sizes)) for place in range(min(sizes[layer], MOST_UNITS))
    ]
    back = sorted(units, key=lambda unit: -unit[0])
    walker = _Walker(run, trip, slot)

    return [
        walker.inputs(),
        *(walker.forward(*unit) for unit in units),
        walker.loss(),
        *(walker.backward(*unit) for unit in back),
        *(walker.update(*unit) for unit in back),
    ]


def _toned(tone: str, latex: str) -> str:
    return rf"\textcolor{{{tone}}}{{{latex}}}"


class _Walker:
    def __init__(self, run: NetworkRun, trip: Pass, slot: Slots) -> None:
        self.run, self.trip, self.slot = run, trip, slot
        first = run.training.first
        self.before, self.slopes, self.after = map(
            run.network.layers, (first.before, first.gradient, first.after)
        )
        self.last, self.single = len(self.before), run.network.sizes[-1] == 1

    def name(self, layer: int, place: int, capital: bool = False) -> str:
        output = "the output" if self.single else f"output {place + 1}"
        name = output if layer == self.last else f"unit {place + 1} of layer {layer}"
        return name.capitalize() if capital else name

    def products(self, weights: np.ndarray, values: np.ndarray, tone: str = "ink") -> str:
        written = WRITTEN_OUT if len(weights) <= WRITTEN_OUT else WRITTEN_OUT - 1
        terms = [
            rf"{_toned('model', self.slot(weight, 'p'))} \times {_toned(tone, self.slot(value, 'p'))}"
            for weight, value in zip(weights[:written], values, strict=False)
        ]
        return " + ".join(terms + [r"\cdots"] * (len(weights) > written))

    def vector(self, values: np.ndarray) -> str:
        return "(" + ", ".join([*map(self.slot, values[:6]), *[r"\ldots"] * (len(values) > 6)]) + ")"

    def inputs(self) -> Move:
        x, y = self.trip.inputs[0], self.trip.target
        target = self.slot(y[0]) if self.single else self.vector(y)
        aim = (
            f"the output, the probability of {signed(self.run.classes.names)[0]}, should be y = {y[0]:g}"
            if self.single
            else "that class's output should be 1 and the others 0"
        )
        return Move("input", [("Inputs", f"x = {self.vector(x)}"), ("Target", f"y = {target}")], remark=aim)

    def forward(self, layer: int, place: int) -> Move:
        slot, trip, (W, b) = self.slot, self.trip, self.before[layer - 1]
        x, z, a = trip.inputs[layer - 1], trip.sums[layer - 1][place], trip.outputs[layer - 1][place]
        holds = relation(lambda w, x, b: w @ x + b, W[:, place], x, b[place], result=z)
        total = f"{self.products(W[:, place], x)} + {slot(b[place], 'p')} {slot(holds, 'eq')} {slot(z)}"
        worked = [("Sum", rf"z = {_W} \cdot {'x' if layer == 1 else 'a'} + b = {total}")]
        name, kind = self.name(layer, place, capital=True), self.run.activation
        if layer < self.last:
            holds = relation(self.run.network.activation.of, z)
            bent = f"{_FORMULAS[kind].replace('#', 'z')} = {_FORMULAS[kind].replace('#', slot(z))}"
            worked.append(("Output", f"a = {bent} {slot(holds, 'eq')} {slot(a)}"))
            return Move("forward", worked, (layer, place), name, _BENDS[kind])
        if not self.single:
            return Move("output", worked, (layer, place), name, "There is one such score for each class.")
        chance = rf"\frac{{1}}{{1 + e^{{-z}}}} = \sigma({slot(z)}) \approx {slot(a)}"
        bend = f"The sigmoid turns its sum into the probability of {signed(self.run.classes.names)[0]}."
        return Move("output", [*worked, ("Output", f"p = {chance}")], (layer, place), name, bend)

    def loss(self) -> Move:
        slot, trip = self.slot, self.trip
        symbol = r"p_{\text{true}}" if not self.single else "p" if trip.target[0] else "(1 - p)"
        loss = rf"L = -\ln {symbol} = -\ln {slot(trip.chance)} \approx {_toned('bad', slot(trip.loss))}"
        softmax = rf"p = \frac{{e^z}}{{\sum e^z}} \approx {self.vector(trip.outputs[-1])}"
        return Move("loss", [*[("Softmax", softmax)] * (not self.single), ("Loss", loss)])

    def backward(self, layer: int, place: int) -> Move:
        slot, trip = self.slot, self.trip
        a, delta, x = trip.outputs[layer - 1][place], trip.deltas[layer - 1][place], trip.inputs[layer - 1]
        if layer == self.last:
            holds = relation(np.subtract, a, trip.target[place], result=delta)
            blame = f"p - y = {slot(a)} - {slot(trip.target[place])}"
        else:
            weights, later = self.before[layer][0][place], trip.deltas[layer]
            slope, shape = self.run.network.activation.slope, _SLOPES[self.run.activation]
            holds = relation(lambda w, later, a: w @ later * slope(a), weights, later, a, result=delta)
            shares = self.products(weights, later, "bad")
            blame = (
                rf"\sum {_W} {_DELTA} \times {shape.replace('#', 'a')} = "
                rf"{shares if len(weights) == 1 else f'({shares})'} \times {shape.replace('#', slot(a, 'p'))}"
            )
        shown = _toned("bad", slot(delta, "p"))
        all_hold = np.bitwise_and.reduce(relation(np.multiply, delta, x))
        slopes = (
            rf"\partial L / \partial {_W} = {_DELTA} {'x' if layer == 1 else 'a'} = {shown} \times "
            f"{self.vector(x[:WRITTEN_OUT])} {slot(all_hold, 'eq')} {self.vector(delta * x[:WRITTEN_OUT])}"
        )
        worked = [
            ("Blame", f"{_DELTA} = {blame} {slot(holds, 'eq')} {_toned('bad', slot(delta))}"),
            ("Slopes" if len(x) <= WRITTEN_OUT else "First slopes", slopes),
        ]
        at_output = layer == self.last
        return Move(
            "error" if at_output else "backward",
            worked,
            (layer, place),
            self.name(layer, place, not at_output),
        )

    def update(self, layer: int, place: int) -> Move:
        slot, rate = self.slot, self.run.rate
        old, slope, new = (
            np.append(W[:2, place], b[place])
            for W, b in (part[layer - 1] for part in (self.before, self.slopes, self.after))
        )
        symbols = [*(rf"\textcolor{{model}}{{w_{j + 1}}}" for j in range(len(old) - 1)), "b"]
        worked = []
        for symbol, was, steepness, now in zip(symbols, old, slope, new, strict=True):
            step = _toned("change", rf"{slot(rate)} \times {slot(steepness, 'p')}")
            holds = relation(lambda was, rate, steepness: was - rate * steepness, was, rate, steepness)
            rule = _toned("change", rf"\eta \, \partial L / \partial {'b' if symbol == 'b' else 'w'}")
            worked.append(
                (
                    "Bias" if symbol == "b" else "Weight",
                    rf"{symbol} \leftarrow {symbol} - {rule} = {slot(was)} - {step} {slot(holds, 'eq')} {slot(now)}",
                )
            )
        return Move("update", worked, (layer, place), self.name(layer, place))
