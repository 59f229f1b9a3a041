"""The arguments of `fit`, as the columns of a train table."""

import numpy as np
from sklearn.utils.validation import column_or_1d

from ._columns import (
    Array,
    Column,
    Columns,
    Data,
    Kind,
    Levels,
    array_of,
    column_of,
    is_missing,
    numbers_of,
    times_of,
)
from ._frames import Frame, name_of
from ._library import warn
from ._recipe import WEIGHTS

# The columns of X that mean what they do to the tools.
ROLES = {".set", ".fold", ".by_group", ".by_time", WEIGHTS}


def require_distinct(name: str, levels: list[str]) -> None:
    """The tools know a level by its value if all are numbers, unless it is a long id."""
    try:
        values = [float(text) if len(text) <= 15 else text for text in levels]
    except ValueError:
        return
    if len(set(values)) < len(values):
        twins = [text for text, v in zip(levels, values, strict=True) if values.count(v) > 1]
        raise ValueError(
            f"column '{name}': the categories '{twins[0]}' and '{twins[1]}' are the same number, "
            "and would be merged; put a letter before each"
        )


def train_features(frame: Frame) -> Columns:
    if frame.rows == 1:
        raise ValueError("X has only 1 sample, which is too few to fit")
    columns = frame.columns(frame.names, needed=frame.names)
    for name, column in columns.items():
        if isinstance(column, Levels) and column.kind is Kind.CATEGORY:
            require_distinct(name, column.texts)
    dotted = [name for name in columns if name.startswith(".") and name not in ROLES]
    if dotted:
        warn(
            f"a column whose name starts with a dot is never a feature: {', '.join(dotted):.200}; "
            "rename it to use it"
        )
    return columns


def target_of(y: Data, rows: int, estimator: str) -> Array:
    if y is None:
        raise ValueError(f"{estimator} requires y to be passed, but the target y is None")
    target = array_of(y)
    if target.ndim == 2 and target.shape[1] == 1:
        column_or_1d(np.zeros(target.shape), warn=True)  # for scikit-learn's own warning
        target = target[:, 0]
    if target.shape != (rows,):
        raise ValueError(f"y should be a 1d array of X's {rows} rows, not of shape {target.shape}")
    gaps = sum(map(is_missing, target)) if target.dtype == object else np.sum(target != target)
    if gaps:
        raise ValueError(f"y is missing (NaN) in {gaps} of {rows} rows; drop them")
    return target


def target_name(y: Data, table: Columns) -> str:
    """A series' own name, unless a column of X has that."""
    name = name_of(y.name) if isinstance(getattr(y, "name", None), str) else ""
    return name if name[:1] not in ("", ".") and name not in table else ".y"


def role_column(values: Data, argument: str, features: Columns) -> Column:
    if isinstance(values, str | int):
        if name_of(values) not in features:
            raise ValueError(f"{argument} names the column {values!r}, which X lacks")
        return features[name_of(values)]
    column, rows = column_of(values, argument), len(next(iter(features.values())))
    if len(column) != rows:
        raise ValueError(f"{argument} has {len(column)} values, but X has {rows} rows")
    return column


def as_names(column: Column) -> Column:
    """Whole numbers become text, as a float would merge long ids."""
    if isinstance(column, Levels) or column.dtype.kind not in "iu":
        return column
    ids, codes = np.unique(column, return_inverse=True)
    return Levels(codes, [str(number) for number in ids], Kind.CATEGORY)


def roles_of(features: Columns, sample_weight: Data, groups: Data, time: Data) -> Columns:
    roles: Columns = {}
    if isinstance(sample_weight, str | int | float):
        raise ValueError("sample_weight must be an array, with a number for each row")
    if sample_weight is not None:
        weights = numbers_of(role_column(sample_weight, "sample_weight", features), "sample_weight")
        if not weights.any():
            raise ValueError("every sample_weight is zero")
        roles[WEIGHTS] = weights
    if groups is not None:
        roles[".by_group"] = as_names(role_column(groups, "groups", features))
    if time is not None:
        roles[".by_time"] = times_of(role_column(time, "time", features))
    return roles


def train_row_count(table: Columns) -> int:
    counts = np.ones(len(next(iter(table.values()))), dtype=bool)
    if WEIGHTS in table:
        counts &= numbers_of(table[WEIGHTS], WEIGHTS) > 0
    if isinstance(sets := table.get(".set"), Levels):
        counts &= sets.expand([text == "train" for text in sets.texts]) == 1
    return int(counts.sum())
