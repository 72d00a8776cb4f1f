"""`mlviz.disturb`: changes to a table that show what a tree does and does not care about."""

from dataclasses import replace

import numpy as np

from mlviz.datasets import Dataset
from mlviz.errors import InputError
from mlviz.runs.checks import check_choice, check_data, check_number, check_whole

DISTURBANCES = ("resample", "fewer", "rescale", "outlier", "rotate")


def disturb(data: Dataset, how: str, *, degrees: float = 45, seed: int = 0) -> Dataset:
    """A changed copy of the table.

    "resample" draws as many rows again, with replacement; "fewer" drops the last fifth; "rescale" multiplies
    the first numeric feature by 1,000; "outlier" moves its largest value out by twice its range; "rotate"
    turns the first two numeric features about their mean.
    """
    check_data(data)
    check_choice("how", how, DISTURBANCES)
    check_number("The angle", degrees, -360, 360)
    check_whole("The seed", seed, 0, 2**63)
    if how == "resample":
        return data.take(np.sort(np.random.default_rng(seed).choice(len(data), len(data))))
    if how == "fewer":
        return data.take(np.arange(max(len(data) - max(len(data) // 5, 1), min(len(data), 1))))
    needed = 2 if how == "rotate" else 1
    names = [name for name in data.features if data.is_numeric(name) and data.frame[name].notna().any()][
        :needed
    ]
    if len(names) < needed:
        wanted = "two features that are numbers" if how == "rotate" else "a feature that is a number"
        raise InputError(f"This change needs {wanted}. Choose other data, or resample the rows instead.")
    X = data.frame[names].to_numpy(dtype=float, na_value=np.nan, copy=True)
    if how == "rescale":
        X *= 1000
    elif how == "outlier":
        X[np.nanargmax(X)] += 2 * (np.nanmax(X) - np.nanmin(X))
    else:
        centre, cos, sin = np.nanmean(X, axis=0), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        X = centre + (X - centre) @ [[cos, sin], [-sin, cos]]
        X = X.round(
            3 - int(np.log10(np.nan_to_num(np.abs(X - centre)).max() or 1))
        )  # so that cuts print short
    frame = data.frame.copy()
    frame[names] = X
    return replace(data, frame=frame)
