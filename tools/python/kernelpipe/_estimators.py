"""Regressor and Classifier."""

from __future__ import annotations

import numbers
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar, overload

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ._columns import (
    Array,
    Columns,
    Data,
    Kind,
    Levels,
    column_of_array,
    is_kind,
    is_pandas,
    numbers_of,
)
from ._frames import Schema, frame_of, with_booleans_as_numbers
from ._labels import Labels, folded, labels_of_target
from ._library import thread_count
from ._model import Model
from ._recipe import WEIGHTS, Recipe
from ._training import roles_of, target_name, target_of, train_features, train_row_count

Self = TypeVar("Self", bound="Estimator")
Outputs = dict[str, Array]

AUTO = "gp --kernel auto"
CALIBRATED_AUTO = f"{AUTO} --cv loo then conformal --quantiles 0.5"
FEWEST_ROWS_TO_CALIBRATE = 100


def output(outputs: Outputs, name: str, remedy: str) -> Array:
    if name not in outputs:
        raise ValueError(f"this model gives no {name}; {remedy}")
    return outputs[name]


def prediction(outputs: Outputs) -> Array:
    return output(outputs, ".pred", "its recipe needs a learner without --as, or a blend")


def reasons_by_column(reasons: Outputs, names: list[str]) -> tuple[list[Array], Outputs]:
    """Those of each named column, and the rest: any set of indicators' one reason, and the base."""
    rest = {
        key.removeprefix(".why="): values
        for key, values in reasons.items()
        if key.startswith(".why=")
    }
    exact = {name: rest.pop(name) for name in names if name in rest}
    alike = {folded(key): key for key in rest}  # the library matches names whatever their case
    unused = np.zeros_like(reasons[".base"])
    values = [
        exact[name] if name in exact else rest.pop(alike.get(folded(name), ""), unused)
        for name in names
    ]
    return values, rest | {".base": reasons[".base"]}


class Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(
        self,
        recipe: str | None = None,
        *,
        effort: int = 1,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.recipe = recipe
        self.effort = effort
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self: Self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        groups: Data = None,
        time: Data = None,
    ) -> Self:
        """Fits the recipe to X, which may have text, categories, dates and gaps.

        `groups` and `time` say which rows belong together, or in what order they came, so that the
        model is calibrated for new groups or for later rows. Each is an array, or a column's name.
        """
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        frame = frame_of(X)
        features = train_features(frame)
        target = target_of(y, frame.rows, type(self).__name__)
        roles = roles_of(features, sample_weight, groups, time)
        table = features | roles
        recipe = Recipe(self._default_recipe(table, target) if self.recipe is None else self.recipe)
        if not recipe.text_readers:
            table = with_booleans_as_numbers(table)
        name = target_name(y, table)
        recipe.name_target(name)
        recipe.declare_types(features)
        if WEIGHTS in roles:
            recipe.require_weights()
        self._add_parameters(recipe)
        self._model = self._fit_model(recipe, table, name, target)
        self._schema = Schema(
            frame.names,
            is_named=frame.keys is not None,
            numeric=frozenset(n for n in features if not isinstance(table[n], Levels)),
            boolean=frozenset(n for n in features if is_kind(table[n], Kind.BOOLEAN)),
        )
        self.recipe_ = str(recipe)
        self.n_features_in_ = len(frame.values)
        if frame.keys is not None and all(isinstance(key, str) for key in frame.keys):
            self.feature_names_in_ = np.array(frame.keys, dtype=object)
        return self

    def _default_recipe(self, table: Columns, target: Array) -> str:
        raise NotImplementedError

    def _fit_model(self, recipe: Recipe, table: Columns, name: str, target: Array) -> Model:
        raise NotImplementedError

    def _add_parameters(self, recipe: Recipe) -> None:
        if self.effort != 1:
            recipe.set_effort(self.effort)
        if isinstance(self.random_state, numbers.Integral):
            recipe.set_seed(int(self.random_state))
        elif self.random_state is not None:
            recipe.set_seed(check_random_state(self.random_state).randint(2**31))

    def _adopt(self, model: Model) -> None:
        self._model = model
        self._schema = Schema(model.features, is_named=True)
        self.n_features_in_ = len(model.features)
        self.feature_names_in_ = np.array(model.features, dtype=object)

    def _rows(self, X: Data) -> Columns:
        frame = frame_of(X)
        names = self._schema.names_for(frame, type(self).__name__)
        columns = frame.columns(names, needed=self._model.features)
        # A blank target keeps the model from reading, and perhaps refusing, one that X has.
        return self._schema.conform(columns) | {".y": np.full(frame.rows, np.nan)}

    def _ask(self, X: Data, question: Callable[[Model, Columns, int], Outputs]) -> Outputs:
        check_is_fitted(self)
        rows, threads = self._rows(X), thread_count(self.n_jobs)
        try:
            return question(self._model, rows, threads)
        except ValueError as error:
            # A loaded model may have been fitted on 0 and 1, and then refuses False and True.
            has_booleans = any(is_kind(column, Kind.BOOLEAN) for column in rows.values())
            if not (has_booleans and ("'True'" in str(error) or "'False'" in str(error))):
                raise
        return question(self._model, with_booleans_as_numbers(rows), threads)

    def predict_columns(self, X: Data) -> Outputs:
        """Every column that `kp predict` adds, such as ".pred", ".median" and ".caution"."""
        return self._ask(X, Model.predict)

    def explain(self, X: Data, background: Data = None) -> Data:
        """Shapley values: a column for each of X's, and then the base. A row adds up to its .pred.

        The result is a frame if X is one. Rows are explained against those of `background`, or
        else against the model's own sample of its train rows.
        """
        check_is_fitted(self)
        against = None if background is None else self._rows(background)
        reasons = self._ask(X, lambda model, rows, threads: model.explain(rows, against, threads))
        names = self._schema.names_for(frame_of(X), type(self).__name__)
        values, others = reasons_by_column(reasons, names)
        matrix = np.column_stack([*values, *others.values()])
        if not is_pandas(X, "DataFrame"):
            return matrix
        return sys.modules["pandas"].DataFrame(matrix, X.index, [*X.columns, *others])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model's file, for `kernelpipe.load`, `kp predict` and `kp explain`."""
        check_is_fitted(self)
        self._model.save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> object:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _more_tags(self) -> dict[str, Any]:  # before scikit-learn 1.6
        return {"allow_nan": True}


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """Predicts a number, with its standard deviation, intervals and quantiles.

    Parameters
    ----------
    recipe : what follows `kp fit`, such as "encode then standardize then svr --cv 5 then
        conformal". None is the automatic Gaussian process.
    effort : 1, 2 or 3, for the automatic Gaussian process. 3 takes about five times as long as 1.
    random_state : the stages' seed. None is the tools' default, so a fit always repeats.
    n_jobs : how many threads. None is OMP_NUM_THREADS, or else every core.
    """

    def _default_recipe(self, table: Columns, target: Array) -> str:
        if train_row_count(table) < FEWEST_ROWS_TO_CALIBRATE or ".by_time" in table:
            return AUTO
        return AUTO if np.all(target == target[0]) else CALIBRATED_AUTO

    def _fit_model(self, recipe: Recipe, table: Columns, name: str, target: Array) -> Model:
        values = numbers_of(column_of_array(target), "y")
        recipe.set_task("regress")
        recipe.require_own_scale()
        if np.all(np.abs(values) == 1):
            recipe.calibrate_as_numbers()
        model = Model.fit(str(recipe), table | {name: values}, thread_count(self.n_jobs))
        if model.labels:
            raise ValueError(f"the recipe '{self.recipe}' classifies; use Classifier")
        return model

    @overload
    def predict(self, X: Data, return_std: Literal[False] = False) -> Array: ...

    @overload
    def predict(self, X: Data, return_std: Literal[True]) -> tuple[Array, Array]: ...

    def predict(self, X: Data, return_std: bool = False) -> Array | tuple[Array, Array]:
        """The predicted values, and if asked the standard deviation of each new observation."""
        outputs = self.predict_columns(X)
        if not return_std:
            return prediction(outputs)
        return prediction(outputs), output(outputs, ".sd", "use gp, or predict_interval")

    def predict_interval(self, X: Data, level: float = 0.9) -> Array:
        """Each row's low and high end, between which its target lies with that probability."""
        ends = self._ask(
            X, lambda model, rows, threads: model.interval(rows, float(level), threads)
        )
        return np.column_stack([ends[".low"], ends[".high"]])

    def predict_quantiles(self, X: Data, levels: Sequence[float] | Array) -> Array:
        """A column for each level, in the order given."""
        distinct, places = np.unique(np.asarray(levels, dtype=float).ravel(), return_inverse=True)
        rising = distinct.tolist()
        outputs = self._ask(X, lambda model, rows, threads: model.quantiles(rows, rising, threads))
        quantiles = [values for name, values in outputs.items() if name.startswith(".q=")]
        return np.column_stack([quantiles[place] for place in places])


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Predicts one of two or more classes, and the probability of each.

    Parameters
    ----------
    recipe : what follows `kp fit`, such as "standardize then svm --cv 5 then platt". None is the
        automatic Gaussian process.
    effort : 1, 2 or 3, for the automatic Gaussian process. 3 takes about five times as long as 1.
    random_state : the stages' seed. None is the tools' default, so a fit always repeats.
    n_jobs : how many threads. None is OMP_NUM_THREADS, or else every core.
    """

    def _default_recipe(self, table: Columns, target: Array) -> str:
        return f"{AUTO} --classify"

    def _fit_model(self, recipe: Recipe, table: Columns, name: str, target: Array) -> Model:
        labels, column = labels_of_target(target)
        recipe.set_task("class")
        model = Model.fit(str(recipe), table | {name: column}, thread_count(self.n_jobs))
        if not model.labels:
            raise ValueError(f"the recipe '{self.recipe}' does not classify; use Regressor")
        if not set(model.labels) <= set(labels.texts):
            raise ValueError("the recipe's --positive merges classes; give y == label instead")
        self._labels, self.classes_ = labels, labels.classes
        return model

    def _adopt(self, model: Model) -> None:
        super()._adopt(model)
        self._labels = Labels.of_model(model.labels)
        self.classes_ = self._labels.classes

    def _by_class(self, outputs: Outputs, prefix: str, absent: float) -> Array:
        """The columns PREFIX=LABEL. The model lacks a class whose rows all had the weight 0."""
        filler = np.full(len(prediction(outputs)), absent)
        return np.column_stack([outputs.get(f"{prefix}={t}", filler) for t in self._labels.texts])

    def _with_both_sides(
        self, outputs: Outputs, prefix: str, negative: Array, positive: Array
    ) -> Outputs:
        names = [f"{prefix}={label}" for label in self._model.labels]
        return outputs | dict(zip(names, [negative, positive], strict=True))

    def predict(self, X: Data) -> Array:
        """Each row's label: the model's .class, or else the side that its score is on."""
        outputs = self.predict_columns(X)
        if ".class" in outputs:
            places = self._labels.places(outputs[".class"])
        else:
            negative, positive = (self._labels.texts.index(text) for text in self._model.labels)
            places = np.where(prediction(outputs) >= 0, positive, negative)
        labels: Array = self.classes_[places]
        return labels

    def _gives_probabilities(self) -> bool:
        return self.recipe is None or Recipe(self.recipe).gives_probabilities

    @available_if(_gives_probabilities)  # type: ignore[misc]
    def predict_proba(self, X: Data) -> Array:
        """The probability of each of `classes_`."""
        outputs = self.predict_columns(X)
        if ".prob" in outputs:
            outputs = self._with_both_sides(
                outputs, ".prob", 1 - outputs[".prob"], outputs[".prob"]
            )
        output(outputs, f".prob={self._model.labels[0]}", "end its recipe with '--cv 5 then platt'")
        return self._by_class(outputs, ".prob", 0)

    def decision_function(self, X: Data) -> Array:
        """Of two classes, the score of the second. Of more, the score or probability of each."""
        outputs = self.predict_columns(X)
        first = self._model.labels[0]
        if len(self._model.labels) == 2:
            score = prediction(outputs)
            scores = self._with_both_sides(outputs, ".score", -score, score)
            matrix = self._by_class(scores, ".score", -np.inf)
            return matrix[:, 1].copy() if len(self.classes_) == 2 else matrix
        if f".prob={first}" in outputs:
            return self._by_class(outputs, ".prob", 0)
        return self._by_class(outputs, ".score", -np.inf)

    def explain(self, X: Data, background: Data = None) -> Data:
        """As for Regressor. Of two classes, a row adds up to its decision_function."""
        reasons = super().explain(X, background)
        is_reversed = len(self.classes_) == 2 and self._model.labels != self._labels.texts
        return -reasons if is_reversed else reasons

    def predict_set(self, X: Data) -> Array:
        """Whether each of `classes_` is in the row's set, at conformal's level."""
        outputs = self.predict_columns(X)
        output(
            outputs, f".in={self._model.labels[0]}", "end its recipe with '--cv 5 then conformal'"
        )
        return self._by_class(outputs, ".in", 0).astype(bool)


def load(path: str | os.PathLike[str], n_jobs: int | None = None) -> Regressor | Classifier:
    """The fitted estimator in a file from `save`, `kp fit --save` or `kp study`."""
    model = Model.load(path, thread_count(n_jobs))
    estimator = Classifier(n_jobs=n_jobs) if model.labels else Regressor(n_jobs=n_jobs)
    estimator._adopt(model)
    return estimator
