"""The whole process on a table of text, against the same steps in scikit-learn."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Perceptron
from sklearn.tree import DecisionTreeClassifier

import mlviz
from benchmarks.timing import report, seconds
from mlviz.player.payload import payload


def made_up(count: int) -> mlviz.Dataset:
    """25 words each, as unevenly common as real ones; spam favours some of them."""
    rng = np.random.default_rng(0)
    spam, words = rng.random(count) < 0.3, rng.zipf(1.2, (count, 25)) % 9000
    words += spam[:, None] * (words % 3 == 0) * 7
    messages = [" ".join(f"w{word}" for word in row) for row in words.tolist()]
    return mlviz.load(pd.DataFrame({"text": messages, "label": np.where(spam, "spam", "ham")}))


def with_scikit_learn(data: mlviz.Dataset) -> None:
    training, test = (part.frame for part in mlviz.split(data))
    words = CountVectorizer(binary=True, max_features=300)
    X, unseen = words.fit_transform(training["text"]), words.transform(test["text"])
    for model in (
        Perceptron(max_iter=10, tol=None),
        DecisionTreeClassifier(criterion="entropy", max_depth=4),
    ):
        model.fit(X, training["label"]).predict(unseen)


def measure(count: int) -> None:
    data = made_up(count)
    ours = seconds(lambda: mlviz.spam_filter(data).results, 3)
    report(f"{count:,} messages", ours, "scikit-learn", seconds(lambda: with_scikit_learn(data), 3))
    report(
        f"{count:,} messages, with the scene",
        seconds(lambda: payload(mlviz.show(mlviz.spam_filter(data)).scene), 3),
    )


def main() -> None:
    for count in (120, 5_000, 50_000):
        measure(count)


if __name__ == "__main__":
    main()
