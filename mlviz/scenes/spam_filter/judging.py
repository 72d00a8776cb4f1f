"""The last chapter: both filters on the messages that neither has seen."""

from typing import Any

import numpy as np

from mlviz.algorithms.counting import confusion
from mlviz.player import Col, Column, Grid, Line, Row, Table, Working
from mlviz.player.notation import relation
from mlviz.runs.spam_filter.process import SpamFilter
from mlviz.scenes.matrix import confusion_panel
from mlviz.scenes.spam_filter.chapters import Chapter, names, quoted, tones

_TOLD, _LISTED = 4, 300
_SENTENCES = {
    "unlock": "Now we unlock the **<<n_test:n>> test messages**, which neither filter has seen. We compare each "
    "filter's answer with the true label.",
    "answer": "<<quote>> is **<<truth>>**. The perceptron says **<<perceptron_says>>** and the tree says "
    "**<<tree_says>>**. Each answer is counted in one cell of that filter's table.",
    "matrix": "Each table is a **confusion matrix**. [[good|Green]] cells count right answers. [[bad|FN]] is "
    "<<pos>> that slipped through, and [[bad|FP]] is a false alarm: <<neg>>, taken for <<pos>>.",
    "verdict": "On new messages the perceptron is right **<<perceptron_share:%>>** of the time and the tree "
    "**<<tree_share:%>>**. Always saying “<<usual>>” would get <<baseline:%>>, so that is the figure to beat.",
}


def judging(run: SpamFilter, _: int) -> Chapter:
    label, spam, count = np.array(names(run)), run.is_spam[run.test], len(run.test)
    calls = {model: answers == run.sides.values[0] for model, answers in run.answers.items()}
    seen = [*range(min(_TOLD, count) + 1), count, count]
    counts = {
        model: np.array(
            [
                confusion(~spam[:some], ~call[:some], 2) if some else np.zeros((2, 2), dtype=int)
                for some in seen
            ]
        )
        for model, call in calls.items()
    }
    listed = slice(_LISTED)
    quotes = quoted(run, run.test[listed], 60)
    steps: list[dict[str, Any]] = []
    for frame, some in enumerate(seen):
        case = {0: "unlock", len(seen) - 2: "matrix", len(seen) - 1: "verdict"}.get(frame, "answer")
        step: dict[str, Any] = {
            "case": case,
            "judged": frame,
            "seen": some,
            "tested": some - 1 if case == "answer" else -1,
        }
        for model, matrices in counts.items():
            (caught, _), (_, passed) = matrices[frame].tolist()
            share = (caught + passed) / max(some, 1)
            step |= {f"{model}_tp": caught, f"{model}_tn": passed, f"{model}_share": share}
            step[f"{model}_is"] = int(relation(np.divide, caught + passed, max(some, 1)))
        if case == "answer":
            step["quote"] = f"“{quotes[some - 1]}”" if run.text else f"The message in {quotes[some - 1]}"
            step["truth"] = label[int(not spam[some - 1])]
            step |= {f"{model}_says": label[int(not call[some - 1])] for model, call in calls.items()}
        steps.append(step)
    steps[-1] |= {"usual": label[int(spam.mean() < 0.5)], "baseline": run.results["tree"].baseline.accuracy}
    panels = [
        confusion_panel(each, run.sides.names, at="judged", title=model.capitalize())
        for model, each in counts.items()
    ]
    lines = [
        Line(
            "Accuracy is the share of right answers",
            r"\text{accuracy} = \frac{\text{TP} + \text{TN}}{\text{messages tested}}",
        ),
        *(
            Line(
                model.capitalize(),
                rf"(\textcolor{{good}}{{<<{model}_tp:n>>}} + \textcolor{{good}}{{<<{model}_tn:n>>}}) / <<seen:n>> "
                rf"<<{model}_is:eq>> <<{model}_share>>",
                f"or <<{model}_share:%>>",
                when={"case": ["answer", "matrix", "verdict"]},
            )
            for model in calls
        ),
    ]
    answers = _answers(run, quotes, {model: call[listed] for model, call in calls.items()}, np.array(seen))
    layout = Row([answers, Column([Row(panels), Working(lines)], (1, "13.5em"))], (1.05, 1))
    return Chapter(
        "Test", layout, _SENTENCES, steps, "What will each filter say, and how often will it be right?"
    )


def _answers(run: SpamFilter, quotes: list[str], calls: dict[str, np.ndarray], seen: np.ndarray) -> Grid:
    spam = run.is_spam[run.test[: len(quotes)]]
    answered = np.arange(len(quotes)) < seen[:, None]
    columns: dict[str, Any] = {
        "tested": np.arange(len(quotes)),
        "words": quotes,
        "label": np.where(spam, *names(run)),
        "tone": np.where(spam, *tones(run)),
    }
    for model, call in calls.items():
        columns[model] = np.where(answered, np.where(call == spam, "✓ right", "✗ wrong"), "")
        columns[f"{model}_tone"] = np.where(call == spam, "good", "bad")
    return Grid(
        Table(columns, at="judged"),
        [
            Col("Test message", "<<words>>", left=True),
            Col("Label", "**<<label>>**", tone="tone"),
            *(Col(model.capitalize(), f"<<{model}>>", tone=f"{model}_tone") for model in calls),
        ],
        key="tested",
        title="" if len(quotes) == len(run.test) else f"The first {len(quotes)} of <<n_test:n>>",
    )
