"""The illustrated map of kinds of learning problem that closes the first lesson."""


def _dots(*points: tuple[int, int]) -> str:
    return "".join(f'<circle cx="{x}" cy="{y}" r="4" fill="currentColor"/>' for x, y in points)


def _squares(*points: tuple[int, int]) -> str:
    return "".join(f'<rect x="{x - 4}" y="{y - 4}" width="8" height="8"/>' for x, y in points)


def _crosses(*points: tuple[int, int]) -> str:
    return "".join(f'<path d="M{x - 4} {y - 4}l8 8m0 -8l-8 8"/>' for x, y in points)


def _model(path: str) -> str:
    return f'<path d="{path}" stroke="#8b6fe8" stroke-width="3"/>'


def _words(*words: tuple[int, int, str]) -> str:
    style = 'fill="currentColor" stroke="none" font-size="14" text-anchor="middle"'
    return "".join(f'<text x="{x}" y="{y}" {style}>{word}</text>' for x, y, word in words)


# Name, what it does, its drawing, and links as (address, words).
_KINDS = (
    (
        "Regression",
        "Predict a number: how far will this car go on a gallon?",
        _dots((20, 66), (42, 66), (62, 46), (86, 48), (108, 26), (138, 22)) + _model("M10 76L150 12"),
        (("regression", "Regression"), ("gradient-descent", "Gradient descent")),
    ),
    (
        "Binary classification",
        "Choose one of two labels: spam or not spam?",
        _dots((24, 24), (48, 16), (34, 50), (60, 38))
        + _squares((104, 54), (128, 34), (136, 62), (96, 74))
        + _model("M104 6L56 84"),
        (("perceptron", "Perceptron"), ("svm", "Support vector machine")),
    ),
    (
        "Multiclass classification",
        "Choose one of several labels: which species is this penguin?",
        _dots((28, 20), (54, 14), (44, 38))
        + _squares((108, 16), (134, 24), (116, 40))
        + _crosses((58, 76), (82, 64), (102, 78))
        + _model("M80 4V44L20 78M80 44L140 78"),
        (("decision-tree", "Decision tree"), ("perceptron?example=many-classes", "Many classes")),
    ),
    (
        "Multilabel classification",
        "Give every label that fits: this story is about sport and money.",
        '<path d="M14 10h44v70h-44zM22 26h28M22 40h28M22 54h28M22 68h16"/>'
        + _squares((80, 22), (80, 46), (80, 70))
        + _model("M75 20l5 6l9 -13M75 44l5 6l9 -13")
        + _words((114, 26, "sport"), (118, 50, "money"), (115, 74, "travel")),
        (("confusion-matrix?example=multilabel", "Judging many labels"),),
    ),
    (
        "Ranking",
        "Put things in order, best first: which search results go on top?",
        _words((20, 25, "1"), (20, 50, "2"), (20, 75, "3")) + _model("M36 20H146M36 45H112M36 70H70"),
        (("confusion-matrix", "Nearest here: examples in order of score"),),
    ),
    (
        "Sequence labelling",
        "Label each part of a sequence, using its neighbours: which words are verbs?",
        _words(
            (28, 26, "cats"),
            (80, 26, "chase"),
            (132, 26, "mice"),
            (28, 72, "noun"),
            (80, 72, "verb"),
            (132, 72, "noun"),
        )
        + _model("M28 34V56M80 34V56M132 34V56M48 68H62M98 68H112"),
        (("neural-network", "Nearest here: the networks that such models are built from"),),
    ),
    (
        "Autonomous behaviour",
        "Choose actions and learn from what happens: how should this robot steer?",
        '<path d="M52 36h20v46h-20zM96 8h20v42h-20zM142 76V46l14 7l-14 7"/>'
        + _dots((16, 70))
        + _model("M22 64C34 10 76 8 84 44S118 76 136 74"),
        (("gradient-descent", "Nearest here: improving by small steps"),),
    ),
)


def _card(name: str, purpose: str, drawing: str, links: tuple[tuple[str, str], ...]) -> str:
    anchors = " · ".join(f'<a href="{address}" target="_self">{words}</a>' for address, words in links)
    return (
        '<div style="border:1px solid #8884;border-radius:10px;padding:12px 14px">'
        '<svg viewBox="0 0 160 90" height="100" aria-hidden="true" fill="none" stroke="currentColor" stroke-width="1.6" '
        f'stroke-linecap="round" stroke-linejoin="round">{drawing}</svg>'
        f"<div><strong>{name}</strong></div><div>{purpose}</div><div>{anchors}</div></div>"
    )


PROBLEM_TYPES = (
    "<h3>Spam is one kind of problem. Here are the others</h3>"
    '<div style="display:grid;grid-template-columns:repeat(auto-fill,minmax(220px,1fr));gap:12px;margin-bottom:1rem">'
    f"{''.join(_card(*kind) for kind in _KINDS)}</div>"
)
