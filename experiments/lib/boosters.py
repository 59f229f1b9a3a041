"""boosters.py PEER regress|class REPORT [LIMIT]: fits a peer to the table on stdin.

PEER is catboost, lightgbm, or multiquantile, which is CatBoost fitted to the nine deciles.
Writes what a learner writes, for `kp score`, but predicts only the test rows. REPORT gets the
peer's version, and the seconds for fit and predict. CatBoost adds no more trees after LIMIT
seconds, unless that is 0, and REPORT says whether it was stopped.
"""

import math
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import metadata
from typing import Any

import catboost
import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold

Array = Any
Frame = Any

# Each takes the train features, their target and the test features. Classes are numbered from 0,
# and get a column of probabilities each.
Peer = Callable[[Frame, Array, Frame, bool], Array]

DECILES = [f"0.{digit}" for digit in range(1, 10)]
MISSING = ["NA", ""]
THREADS = int(os.environ.get("OMP_NUM_THREADS", "0")) or len(os.sched_getaffinity(0))


class Deadline:
    """A callback for CatBoost, which goes on as long as it returns True."""

    def __init__(self, seconds: float) -> None:
        self.end = time.perf_counter() + (seconds or math.inf)
        self.has_passed = False

    def after_iteration(self, _: object) -> bool:
        self.has_passed = time.perf_counter() >= self.end
        return not self.has_passed


def fit_catboost(x: Frame, y: Array, new: Frame, has_classes: bool, deadline: Deadline) -> Array:
    """At its defaults, with its own handling of categories."""
    learner = catboost.CatBoostClassifier if has_classes else catboost.CatBoostRegressor
    model = learner(thread_count=THREADS, verbose=False, allow_writing_files=False)
    callbacks = [deadline] if math.isfinite(deadline.end) else None
    model.fit(x, y, cat_features=list(x.select_dtypes("category")), callbacks=callbacks)
    return model.predict_proba(new) if has_classes else model.predict(new)


def fit_multiquantile(x: Frame, y: Array, new: Frame, _: bool) -> Array:
    """A column for each decile."""
    model = catboost.CatBoostRegressor(
        loss_function="MultiQuantile:alpha=" + ",".join(DECILES),
        thread_count=THREADS,
        verbose=False,
        allow_writing_files=False,
    )
    return model.fit(x, y, cat_features=list(x.select_dtypes("category"))).predict(new)


def fit_lightgbm(x: Frame, y: Array, new: Frame, has_classes: bool) -> Array:
    """The mean of five models, each stopped early on the fold that it leaves out."""
    import lightgbm  # only here, as the arena does without it

    learner = lightgbm.LGBMClassifier if has_classes else lightgbm.LGBMRegressor
    folds = (StratifiedKFold if has_classes else KFold)(5, shuffle=True, random_state=0)
    predictions = []
    for fitted, held_out in folds.split(x, y):
        model = learner(
            n_estimators=5000,
            learning_rate=0.04,
            colsample_bytree=0.7,
            subsample=0.8,
            subsample_freq=1,
            min_child_samples=10,
            random_state=0,
            n_jobs=THREADS,
            verbose=-1,
        )
        model.fit(
            x.iloc[fitted],
            y[fitted],
            eval_X=x.iloc[held_out],
            eval_y=y[held_out],
            callbacks=[lightgbm.early_stopping(100, verbose=False)],
        )
        predictions.append(model.predict_proba(new) if has_classes else model.predict(new))
    return np.mean(predictions, axis=0)


def features(table: Frame) -> Frame:
    """Text becomes categories, with NA as a level. LightGBM refuses some names, so all go."""
    x = table.loc[:, ~table.columns.str.startswith(".")].copy()
    for name in x.select_dtypes(exclude="number"):
        x[name] = x[name].fillna("NA").astype(str).astype("category")
    return x.set_axis([f"x{c}" for c in range(x.shape[1])], axis="columns")


def positive_class(labels: Array) -> int:
    """The greater of two labels that are sorted as text: as numbers if both are, as in kp."""
    try:
        return 0 if float(labels[0]) > float(labels[1]) else 1
    except ValueError:
        return 1


def class_columns(labels: Array, probabilities: Array) -> dict[str, Array]:
    if len(labels) == 2:
        prob = probabilities[:, positive_class(labels)]
        return {".pred": prob - 0.5, ".prob": prob}
    return {
        ".pred": probabilities.max(axis=1),
        ".class": labels[probabilities.argmax(axis=1)],
        **{f".prob={label}": probabilities[:, c] for c, label in enumerate(labels)},
    }


def value_columns(predicted: Array) -> dict[str, Array]:
    if predicted.ndim == 1:
        return {".pred": predicted}
    deciles = {f".q={level}": predicted[:, d] for d, level in enumerate(DECILES)}
    return {".pred": deciles[".q=0.5"], **deciles}


def main(peer: str, task: str, report: str, limit: str = "0") -> None:
    table = pd.read_csv(
        sys.stdin, sep="\t", quoting=3, keep_default_na=False, na_values=MISSING, dtype={".y": str}
    )
    is_train, is_test = table[".set"] == "train", table[".set"] == "test"
    x, y = features(table), table[".y"][is_train].to_numpy()
    has_classes = task == "class"
    if has_classes:
        labels, y = np.unique(y, return_inverse=True)
    else:
        y = y.astype(float)

    deadline = Deadline(float(limit))
    peers: dict[str, Peer] = {
        "catboost": partial(fit_catboost, deadline=deadline),
        "lightgbm": fit_lightgbm,
        "multiquantile": fit_multiquantile,
    }
    start, cpu_start = time.perf_counter(), time.process_time()
    predicted = peers[peer](x[is_train], y, x[is_test], has_classes)
    facts = {
        "name": "value",
        "seconds": f"{time.perf_counter() - start:.2f}",
        "cpu_seconds": f"{time.process_time() - cpu_start:.2f}",
        "threads": THREADS,
        "stopped": int(deadline.has_passed),
        "version": metadata.version("lightgbm" if peer == "lightgbm" else "catboost"),
    }

    columns = class_columns(labels, predicted) if has_classes else value_columns(predicted)
    output = table[[".y", ".set"]].join(pd.DataFrame(columns, index=table.index[is_test]))
    output.to_csv(sys.stdout, sep="\t", index=False, na_rep="NaN", quoting=3)
    with open(report, "w", encoding="utf-8") as file:
        file.writelines(f"{name}\t{value}\n" for name, value in facts.items())


if __name__ == "__main__":
    main(*sys.argv[1:])
