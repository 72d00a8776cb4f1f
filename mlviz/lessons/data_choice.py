"""The settings with which every lesson chooses its data."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Literal

import mlviz
from mlviz.datasets import Dataset
from mlviz.datasets.bundled import bundled, bundled_tables
from mlviz.datasets.synthetic import GENERATORS, MANY_CLASSES
from mlviz.datasets.targets import class_names
from mlviz.errors import InputError
from mlviz.lessons.recipe import Recipe
from mlviz.lessons.settings import Choice, FromData, ManyFromData, Number, Setting, Values

OWN = "own"


def _generated(values: Values) -> bool:
    return values.data in GENERATORS


def _columns(data: Dataset) -> list[str]:
    return list(data.frame.columns)


@dataclass(frozen=True)
class DataChoice:
    """`sources` are generators and bundled tables; the first is the default. The visitor's table is added."""

    sources: Sequence[str]
    task: Literal["sides", "classes", "number", "any"]  # "sides": one positive class against the others
    _: KW_ONLY
    features: int | None = None  # how many to take at first, numbers before categories; None for all
    n: int = 100
    noise: float = 0.2

    @cached_property
    def settings(self) -> list[Setting]:
        titles = {name: (GENERATORS.get(name) or bundled_tables()[name]).title for name in self.sources}

        def table(values: Values) -> bool:
            return not _generated(values)

        def many(values: Values) -> bool:
            return self.task in ("classes", "any") and values.data in MANY_CLASSES

        return [
            Choice(
                "data",
                "Data",
                "Generated points, a bundled table, or your own.",
                self.sources[0],
                titles | {OWN: "Your table"},
            ),
            Number(
                "n", "Rows", "How many points to generate.", self.n, 4, 2000, 1, when=_generated, more=True
            ),
            Number(
                "noise",
                "Noise",
                "How far the points scatter.",
                float(self.noise),
                0,
                1,
                0.05,
                when=_generated,
            ),
            Number("classes", "Classes", "How many classes to generate.", 2, 2, 6, 1, when=many, more=True),
            Number(
                "seed", "Seed", "The same seed gives the same points.", 0, 0, 1e9, when=_generated, more=True
            ),
            FromData("target", "Target", "The column to predict.", "", _columns, when=table, more=True),
            ManyFromData(
                "features",
                "Features",
                "The columns to learn from. Clear the list to use them all.",
                None,
                lambda data: [column for column in _columns(data) if column != data.target],
                when=table,
            ),
            FromData(
                "positive",
                "Positive class",
                "The class that counts as +1. All others count as −1.",
                "",
                class_names,
                when=lambda values: self.task == "sides" and table(values),
                more=True,
            ),
        ]

    def recipe(self, values: Values, own: Dataset | None) -> Recipe:
        """The chosen data. Settings that were left to mlviz get their value here, so that links hold it."""
        if _generated(values):
            classes = values.classes if self.task in ("classes", "any") and values.data in MANY_CLASSES else 2
            return Recipe(
                "data",
                mlviz.generate,
                values.data,
                n=values.n,
                noise=values.noise,
                seed=values.seed,
                classes=classes,
            )
        whole = own if values.data == OWN else bundled(values.data)
        if whole is None:
            raise InputError(
                "You have no table yet. Choose “Use your own table” to upload, paste or type one."
            )
        values["target"] = values.target or whole.target
        data = mlviz.load(whole, target=values.target)
        if values.features is None:
            values["features"] = self._first_features(data, values.data)
        features = list(values.features) or data.features
        positive = None
        if self.task == "sides":
            positive = values["positive"] = (
                values.positive or data.positive or next(iter(class_names(data)), "")
            )
        if values.data == OWN:
            return Recipe(
                "data", mlviz.load, whole, target=values.target, features=features, positive=positive or None
            )
        target = None if values.target == whole.target else values.target
        return Recipe(
            "data",
            mlviz.load,
            values.data,
            target=target,
            features=list(values.features) or None,
            positive=positive or None,
        )

    def _first_features(self, data: Dataset, source: str) -> tuple[str, ...]:
        if self.features is None:
            return ()
        preferred = bundled_tables()[source].plot if source != OWN else ()
        numeric = [
            feature
            for feature in (*preferred, *data.features)
            if feature in data.features and data.is_numeric(feature)
        ]
        return tuple(dict.fromkeys(numeric))[: self.features] if len(set(numeric)) >= self.features else ()
