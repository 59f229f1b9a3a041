"""The user's X, as named columns."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._columns import (
    Column,
    Columns,
    Data,
    Kind,
    Levels,
    array_of,
    column_of,
    is_kind,
    is_pandas,
    numbers_of,
    one_line,
)


def name_of(key: object) -> str:
    return one_line(str(key))


def numbered_names(count: int) -> list[str]:
    """The names of an array's columns, which are those that from-libsvm gives."""
    return [f"x{number + 1}" for number in range(count)]


@dataclass(frozen=True)
class Frame:
    keys: list[Any] | None  # the user's own names; an array has none
    values: list[Data]
    rows: int

    @property
    def names(self) -> list[str]:
        if self.keys is None:
            return numbered_names(len(self.values))
        return [name_of(key) for key in self.keys]

    def columns(self, names: list[str], needed: list[str]) -> Columns:
        """Under those names. A column that is not needed is left out if it cannot be read."""
        columns, counts, wanted = {}, Counter(names), set(needed)
        for name, values in zip(names, self.values, strict=True):
            try:
                if counts[name] > 1:
                    raise ValueError(f"X has {counts[name]} columns of that name")
                columns[name] = column_of(values, "it")
            except (TypeError, ValueError) as error:
                if name in wanted:
                    kind = TypeError if isinstance(error, TypeError) else ValueError
                    raise kind(f"column '{name}': {error}") from None
        return columns


def frame_of_array(X: Data) -> Frame:
    array = array_of(X)
    if array.ndim != 2:
        raise ValueError(
            f"X must have rows and columns, but has the shape {array.shape}. Reshape your data "
            "with X.reshape(-1, 1) if it is one column, or X.reshape(1, -1) if it is one row"
        )
    return Frame(None, list(array.T), len(array))


def frame_of(X: Data) -> Frame:
    if is_pandas(X, "DataFrame"):
        frame = Frame(list(X.columns), [series for _, series in X.items()], len(X))
    elif hasattr(X, "toarray"):
        raise TypeError("X is sparse, but dense data is required; use X.toarray()")
    elif isinstance(X, Mapping):
        shapes = {np.shape(values)[:1] for values in X.values()} or {(0,)}
        if len(shapes) > 1 or () in shapes:
            raise ValueError("the values of X must be columns of one length")
        frame = Frame(list(X), list(X.values()), shapes.pop()[0])
    elif isinstance(X, list) and X and all(isinstance(row, Mapping) for row in X):
        keys = list(dict.fromkeys(key for row in X for key in row))
        frame = Frame(keys, [[row.get(key) for row in X] for key in keys], len(X))
    else:
        frame = frame_of_array(X)
    if not frame.values:
        raise ValueError(
            f"X has 0 feature(s) (shape=({frame.rows}, 0)) while a minimum of 1 is required."
        )
    if frame.rows == 0:
        raise ValueError("X has no rows")
    return frame


def with_booleans_as_numbers(columns: Columns, but: frozenset[str] = frozenset()) -> Columns:
    return {
        name: numbers_of(column, name)
        if is_kind(column, Kind.BOOLEAN) and name not in but
        else column
        for name, column in columns.items()
    }


def as_booleans(column: Column) -> Column:
    """Zeros and ones, as X.astype(float) leaves them, become False and True again."""
    if isinstance(column, Levels) or not np.all((column == 0) | (column == 1) | np.isnan(column)):
        return column
    return Levels(np.where(np.isnan(column), -1, column), ["False", "True"], Kind.BOOLEAN)


@dataclass(frozen=True)
class Schema:
    """What new rows must share with the train rows."""

    names: list[str]
    is_named: bool  # or else the names are those of an array's columns
    numeric: frozenset[str] | None = None  # a model's file does not tell
    boolean: frozenset[str] = frozenset()  # the columns that were fitted as False and True

    def names_for(self, frame: Frame, estimator: str) -> list[str]:
        if frame.keys is not None and (self.is_named or set(self.names) <= set(frame.names)):
            return frame.names
        width = len(frame.values)
        if width == len(self.names):
            return self.names
        if self.numeric is None and self._skips_columns_of_array(width):
            return numbered_names(width)
        raise ValueError(
            f"X has {width} features, but {estimator} is expecting {len(self.names)} features "
            "as input"
        )

    def _skips_columns_of_array(self, width: int) -> bool:
        # A loaded model does not list the columns that its fit left out.
        return all(re.fullmatch(r"x\d+", name) and int(name[1:]) <= width for name in self.names)

    def conform(self, columns: Columns) -> Columns:
        numeric = self.numeric or frozenset()
        columns = with_booleans_as_numbers(columns, but=frozenset(columns) - numeric)
        return {
            name: as_booleans(column) if name in self.boolean else column
            for name, column in columns.items()
        }
