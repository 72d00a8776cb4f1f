"""One bag measured three ways, and a row of bags from peaked to flat."""

from typing import Any

import numpy as np

from mlviz.algorithms import bag as algorithm
from mlviz.algorithms.impurity import IMPURITIES, shares
from mlviz.datasets.dataset import counted
from mlviz.player import Axis, Column, Key, Line, Row, Scene, Table, Timeline, View, Working
from mlviz.player.notation import number
from mlviz.runs.impurity import COLOURS, Bag, Mixtures
from mlviz.scenes import charts, draw
from mlviz.scenes.charts import expr, source, tone
from mlviz.scenes.impurity import areas, sacks
from mlviz.scenes.impurity.measures import (
    MEASURES,
    WRITTEN_OUT,
    coloured,
    formula,
    fraction,
    joined,
    slots,
)
from mlviz.scenes.tree.words import listed, short

_SENTENCES = {
    "shares": "The bag holds <<contents>>. How hard is it to guess what one draw will give? "
    "Every measure of **impurity** starts from the shares p.",
    "entropy": "A rare draw is a bigger surprise: log₂(1/p) bits. [[model|Entropy]] is the average surprise, "
    "**<<entropy:f>> bits**: the total area of the blocks.",
    "pairs": "Draw one, put it back, and draw again. [[change|Gini]] is the chance that the two differ: "
    "**<<unlike:n>> of the <<all_pairs:n>>** pairs are wrong.",
    "squares": "It is quicker to count the pairs that match and take them away. 1 − Σp² gives the same "
    "[[change|Gini]], **<<unlike:n>>/<<all_pairs:n>>**.",
    "error": "Always guess the commonest, <<commonest>>. The [[muted|misclassification error]] is the share of "
    "draws that this gets wrong: **<<others:n>> of <<total:n>>**.",
    "peak": "Impurity peaks when all are equally common. With <<kinds>> that is **<<top_entropy>>** for "
    "[[model|entropy]] and **<<top_gini>>** for [[change|Gini]] and error; 1 and 0.5 hold only for two.",
    "all": "Three measures of one bag. Each is 0 when the bag is pure, and grows as the shares even out.",
}
_WHOLE_SACK, _SACK_OVER_BUTTONS = sacks.Sack(5, 0.2, 9, 11.5), sacks.Sack(5, 3.3, 8.6, 8.5)


@draw.register
def bag_scene(run: Bag) -> Scene:
    names, tones, top = charts.signed(run.names), sacks.tones_of(run.names), algorithm.peaks(len(run.names))
    fillable = run.names == list(COLOURS[: len(names)])
    balls, thinned = sacks.drawn(run.counts)
    view, pitch = _sack_view(balls[None], run.names, run.counts if fillable else None)
    held = [f"{count:,} {name}" for count, name in zip(run.counts, names, strict=True) if count]
    values = slots(run.counts) | _peak_values(len(names))
    values |= {
        "case": list(_SENTENCES),
        "contents": listed(held)
        if len(listed(held)) < 70
        else f"{run.counts.sum():,} in {len(held)} classes",
        "commonest": names[run.counts.argmax()],
        "kinds": counted(len(names), *(["colour"] if fillable else ["class", "classes"])),
        "pitch": pitch,
        "bits": _bits(run.counts),
        "p": run.shares[0],
        "known": [0, 1, 2, 2, 3, 3, 3],
        "asked": [
            "What are the shares?",
            "What is the entropy of this bag?",
            "Two draws, with the first put back: how likely are they to differ?",
            "What is 1 − Σp²?",
            "If you always guess the commonest, how often are you wrong?",
            "How high could the entropy go with this many classes?",
            "What was the entropy again?",
        ],
        "picture": areas.TITLES,
    }
    curves = _curves(run.counts, run.counts[None], names[0], top)
    return Scene(
        "Impurity",
        Timeline(len(_SENTENCES), "bag", pace=0.3),
        _SENTENCES,
        values,
        Column([Row([view, areas.view(run, tones), curves]), _bag_working(run, names, tones)], (1, "10.6em")),
        notes=[*run.notes, *thinned],
        question="<<asked>>",
    )


@draw.register
def mixtures_scene(run: Mixtures) -> Scene:
    colours, tones = len(run.names), sacks.tones_of(run.names)
    view, pitch = _sack_view(run.counts, run.names, None)
    p = shares(run.counts)
    lead = run.counts[:, 0] - run.counts[:, 1]
    case = np.select([p.max(1) == 1, lead > 0, lead == 0], ["pure", "peaked", "flat"], "past")
    sentences = {
        "pure": "Every ball is <<commonest>>, so a draw is no surprise. The bag is **pure**, and all three measures are 0.",
        "peaked": "Red has <<count0:n>> of the <<total:n>> balls. The shares are still **peaked**, "
        "but as they flatten a draw gets harder to guess and all three measures rise.",
        "flat": "**Flat**: the <<k>> colours are equally likely, and impurity is at its peak. [[model|Entropy]] is "
        "log₂<<k>> = **<<top_entropy>>**; [[change|Gini]] and error are 1 − 1/<<k>> = **<<top_gini>>**.",
        "past": "Red is now the rarest, with <<count0:n>> of <<total:n>>. The shares are uneven again, so impurity falls.",
    }
    values = slots(run.counts) | _peak_values(colours)
    values |= {
        "case": case,
        "commonest": np.array(run.names)[p.argmax(1)],
        "p": p[:, 0],
        "pitch": pitch,
        "bits": [_bits(counts) for counts in run.counts],
        "known": 3,
    }
    curves = _curves(np.ones(colours), run.counts, "red", algorithm.peaks(colours), scrubs="p")
    return Scene(
        "Impurity from peaked to flat",
        Timeline(len(p), "mixtures", pace=2),
        sentences,
        values,
        Column(
            [
                Row([curves, view, _bars(p, run.names, tones)], (1.7, 1.1, 0.9)),
                Working(_side_by_side(tones, {}), inline=True),
            ],
            (1, "10.6em"),
        ),
        question="With <<count0:n>> red balls of <<total:n>>, what is the entropy?",
    )


def _bits(counts: np.ndarray) -> str:
    return "bits, with 0 log 0 = 0" if 0 in counts and len(counts) < WRITTEN_OUT else "bits"


def _peak_values(classes: int) -> dict[str, Any]:
    return {"k": classes} | {f"top_{name}": top for name, top in algorithm.peaks(classes).items()}


def _side_by_side(tones: list[str], when: dict[str, Any]) -> list[Line]:
    return [
        Line(measure.name, formula(key, tones), measure.unit and "<<bits>>", when=when)
        for key, measure in MEASURES.items()
    ]


def _bag_working(run: Bag, names: list[str], tones: list[str]) -> Working:
    shown = list(enumerate(tones[:WRITTEN_OUT]))
    each: dict[str, Any] = {}
    for place, _ in shown:
        each |= {f"p{place}": run.shares[place], f"name{place}": short(names[place], 14)}
        each[f"rest{place}"] = run.counts.sum() - run.counts[place]
        each[f"surprise{place}"] = algorithm.surprise(run.counts)[place] if run.counts[place] else np.inf

    def for_each(term: str) -> str:
        terms = [coloured(colour, term.replace("#", str(place))) for place, colour in shown]
        return r" \qquad ".join(terms + [r"\cdots"] * (len(tones) > len(shown)))

    def count(place: int) -> str:
        return coloured(tones[place], f"<<count{place}:n>>")

    if 2 <= len(tones) <= 3:
        wrong = [rf"{count(i)} \times {count(j)}" for i, _ in shown for j, _ in shown if i != j]
    else:
        wrong = [
            rf"{count(place)} \times <<rest{place}:n>>" for place in range(len(tones))[: WRITTEN_OUT + 1]
        ]
    gini = coloured("change", "G")
    by_pairs = (
        rf"{gini} = \sum_{{i \neq j}} p_i p_j = \frac{{{joined(wrong)}}}{{<<total:n>> \times <<total:n>>}} = "
        rf"{fraction('unlike', 'all_pairs')} = {coloured('change', '<<gini:f>>')}"
    )
    return Working(
        [
            Line("Entropy", formula("entropy", tones), "<<bits>>", when={"case": "entropy"}),
            Line(
                "Surprise",
                for_each(r"\log_2 \frac{<<total:n>>}{<<count#:n>>} = <<surprise#:f>>"),
                slots=each,
                when={"case": "entropy"},
            ),
            Line("Shortcut", formula("gini", tones), when={"case": "squares"}),
            Line("Wrong pairs", by_pairs, slots=each, when={"case": ["pairs", "squares"]}),
            Line("Error", formula("error", tones), when={"case": "error"}),
            Line(
                "Counts", for_each(r"<<name#>> \colon \; <<count#:n>>"), slots=each, when={"case": "shares"}
            ),
            Line(
                "Shares p",
                for_each(rf"{fraction('count#', 'total')} = <<p#:f>>"),
                slots=each,
                when={"case": ["shares", "entropy", "pairs", "squares", "error"]},
            ),
            Line(
                "Most entropy",
                rf"\log_2 k = \log_2 <<k>> = {coloured('model', '<<top_entropy:f>>')}",
                "bits; this bag has <<entropy:f>>",
                when={"case": "peak"},
            ),
            Line(
                "Most Gini",
                rf"1 - \frac{{1}}{{k}} = 1 - \frac{{1}}{{<<k>>}} = {coloured('change', '<<top_gini:f>>')}",
                "this bag has <<gini:f>>; error has the same peak, and here is <<error:f>>",
                when={"case": "peak"},
            ),
            *_side_by_side(tones, {"case": "all"}),
        ],
        inline=True,
    )


@charts.spec
def _sack_spec() -> list[Any]:
    buttons = source("buttons", "$live")
    look = {"fill": tone("panel"), "size": 700, "shape": "circle"}
    return [
        sacks.sack_layer(),
        *sacks.ball_layers(),
        charts.placed(
            buttons.mark_point(stroke=tone("datum.tone"), strokeWidth=2, opacity=1, cursor="pointer", **look)
        ),
        charts.labels(buttons, "datum.sign", "datum.tone", fontSize=22, fontWeight=700, cursor="pointer"),
        charts.labels(
            source("tallies", "datum.count || $live"),
            "datum.count",
            "datum.tone",
            fontSize=18,
            fontWeight=700,
        ),
    ]


def _sack_view(balls: np.ndarray, names: list[str], tallies: np.ndarray | None) -> tuple[View, float]:
    """`balls` is shaped (frames, classes). With `tallies`, each colour gets a + and a − under the sack."""
    sack, total = _WHOLE_SACK if tallies is None else _SACK_OVER_BUTTONS, int(balls[0].sum())
    pitch = sacks.pitch(sack, total, 1.8)
    x, y = sacks.places(sack, total, pitch)
    colours = np.array([np.repeat(sacks.tones_of(names), frame) for frame in balls])
    offered = np.array(() if tallies is None else COLOURS, dtype=str)
    across = 0.85 + 1.66 * np.arange(len(offered))
    counts = np.zeros(0, int) if tallies is None else np.pad(tallies, (0, len(offered) - len(tallies)))
    tables = {
        "sacks": sacks.outlines([sack]),
        "balls": Table({"x": x, "y": y, "tone": colours if len(balls) > 1 else colours[0]}),
        "tallies": Table({"x": across, "y": 1.5, "count": counts, "tone": offered}),
        "buttons": Table(
            {
                "x": np.tile(across, 2),
                "y": np.repeat([2.5, 0.5], len(offered)),
                "sign": np.repeat(["+", "−"], len(offered)),
                "tone": np.tile(offered, 2),
                "id": np.array([f"{colour} {change}" for change in (1, -1) for colour in offered], dtype=str),
            }
        ),
    }
    axes = Axis(0, 10), Axis(0, 12)
    click = "" if tallies is None else "fill"
    return View(_sack_spec(), tables, *axes, equal=True, click=click, legend=sacks.keys_of(names)), pitch


@charts.spec
def _curves_spec() -> list[Any]:
    now = source("now", "datum.order < $known")
    peak = source(
        "peaks", "$case == 'peak' || $case == 'all' || $case == 'flat'", x="0", x2="1", y2="datum.y"
    )
    layers = [
        charts.segments(source(None, x="$p", x2="$p", y="0", y2="yDomain[1]"), "faint", 2),
        charts.segments(peak, "datum.tone", 1.5, strokeDash=[5, 5]),
    ]
    for key, measure in MEASURES.items():
        layers.append(charts.path(source("curves", y=f"datum.{key}"), measure.tone, 3))
    beside = {
        "align": expr("$p > 0.8 ? 'right' : 'left'"),
        "dx": expr("$p > 0.8 ? -10 : 10"),
        "fontWeight": 700,
        "fontSize": 16,
        "dy": -9,
    }
    ends = peak.transform_calculate(x="$p > 0.6 ? 0.02 : 1")  # away from the bag's own figures
    # Labels keep a line apart where the curves meet.
    spread = now.transform_calculate(y="max(datum.y, datum.floor + datum.lift / yUnit)")
    return [
        *layers,
        *_over_lines(ends, align=expr("$p > 0.6 ? 'left' : 'right'"), baseline="bottom", dy=-3),
        charts.dots(now, size=150),
        *_over_lines(spread, **beside),
    ]


def _over_lines(rows: Any, **style: Any) -> list[Any]:
    """Labels with a rim of paper, so that a curve does not strike them through."""
    rim = {"stroke": tone("paper"), "strokeWidth": 6, "strokeJoin": "round"}
    return [
        charts.labels(rows, "datum.text", "paper", **rim, **style),
        charts.labels(rows, "datum.text", "datum.tone", **style),
    ]


def _curves(
    counts: np.ndarray, bags: np.ndarray, first: str, top: dict[str, float], scrubs: str = ""
) -> View:
    """The measures as the first class's share varies, with a dot for each frame of `bags`."""
    p = np.union1d(np.linspace(0, 1, 121), [0.002, 0.998])
    along = algorithm.with_first_share(counts, p)
    now = np.column_stack([measure(bags) for measure in IMPURITIES.values()])
    tones = [measure.tone for measure in MEASURES.values()]
    moving = {
        "x": np.repeat(shares(bags)[:, :1], 3, axis=1),
        "y": now,
        "floor": np.repeat(now[:, 2:], 3, axis=1),
        "text": np.array([[number(value, zeros=True) for value in frame] for frame in now]),
    }
    columns = {name: column if len(bags) > 1 else column[0] for name, column in moving.items()}
    texts = [f"log₂k = {number(top['entropy'])}", f"1 − 1/k = {number(top['gini'])}"]
    return View(
        _curves_spec(),
        {
            "curves": Table(
                {"x": p} | {key: measure(along).astype(np.float32) for key, measure in IMPURITIES.items()}
            ),
            "now": Table(columns | {"tone": tones, "order": range(3), "lift": [34, 17, 0]}),
            "peaks": Table({"y": [top["entropy"], top["gini"]], "text": texts, "tone": tones[:2]}),
        },
        Axis(0, 1, f"share of {first}" + ", the others in proportion" * (len(counts) > 2)),
        Axis(0, max(top["entropy"], 1) * 1.1, "impurity", room=50),
        scrubs=scrubs,
        legend=[Key(measure.name, measure.tone, "line") for measure in MEASURES.values()],
    )


@charts.spec
def _bars_spec() -> list[Any]:
    bars = source("bars", x="datum.place - 0.38", x2="datum.place + 0.38", y="0", y2="datum.p")
    even = source(None, x="xDomain[0]", x2="xDomain[1]", y="1 / $k", y2="1 / $k")
    return [
        charts.boxes(bars, "datum.tone", cornerRadius=3),
        charts.segments(even, "ink", 1.5, strokeDash=[5, 5]),
    ]


def _bars(p: np.ndarray, names: list[str], tones: list[str]) -> View:
    return View(
        _bars_spec(),
        {"bars": Table({"place": range(len(names)), "p": p, "tone": tones}, smooth=("p",))},
        Axis(-0.5, len(names) - 0.5, room=42),
        Axis(0, 1, "share p", room=50),
        legend=[Key("flat: 1/k each", "ink", "dashed")],
    )
