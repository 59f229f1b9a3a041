"""A column of NumPy or pandas, as the numbers or the coded texts that the library takes."""

import datetime
import decimal
import enum
import numbers
import re
import sys
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Data: TypeAlias = Any  # an array, a list, or a frame or series of pandas, which is optional


class Kind(enum.Enum):
    TEXT = enum.auto()  # which the library judges, as it does a file's
    CATEGORY = enum.auto()
    DATE = enum.auto()
    BOOLEAN = enum.auto()


@dataclass(frozen=True)
class Levels:
    """Row i has texts[codes[i]], or is missing if its code is -1."""

    codes: Array
    texts: list[str]
    kind: Kind

    def __len__(self) -> int:
        return len(self.codes)

    def expand(self, values: Data) -> Array:
        """Each row's number, given each level's."""
        expanded: Array = np.append(np.asarray(values, dtype=np.float64), np.nan)[self.codes]
        return expanded


Column: TypeAlias = Array | Levels
Columns: TypeAlias = dict[str, Column]
Cell: TypeAlias = bool | int | float | str | np.datetime64 | None

SECOND = np.timedelta64(1, "s")


def is_pandas(value: object, class_name: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, class_name))


def is_kind(column: Column, kind: Kind) -> bool:
    return isinstance(column, Levels) and column.kind is kind


def one_line(text: str) -> str:
    """As from-csv writes a cell."""
    return re.sub(r"\r\n|[\t\r\n\0]", " ", text).strip(" ")


def is_missing(value: Data) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and value is pandas.NA) or bool(value != value)


def cell_of(value: Data) -> Cell:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return float(np.timedelta64(value) / SECOND)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | decimal.Decimal):
        return float(value)
    if isinstance(value, numbers.Complex):
        raise ValueError("Complex data not supported")
    if is_pandas(value, "Period"):
        value = value.start_time
    if isinstance(value, datetime.datetime) and value.tzinfo:
        value = value.astimezone(datetime.timezone.utc).replace(tzinfo=None)
    if isinstance(value, datetime.date | np.datetime64):
        return np.datetime64(value)
    return value.decode() if isinstance(value, bytes) else str(value)


def text_of(cell: Cell) -> str:
    if isinstance(cell, np.datetime64):
        return str(iso_8601(np.array([cell]))[0])
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return "" if cell is None else one_line(str(cell))


def iso_8601(moments: Array) -> Data:
    return np.datetime_as_string(moments, unit="auto").tolist()


def column_of_distinct(codes: Array, distinct: Data, is_category: bool = False) -> Column:
    cells = [cell_of(value) for value in distinct]
    types = {type(cell) for cell in cells if cell is not None}
    codes = np.where(np.array([cell is None for cell in [*cells, None]])[codes], -1, codes)
    if is_category:
        kind = Kind.CATEGORY
    elif types <= {int, float} or {bool} < types <= {bool, int, float}:
        return Levels(codes, [], Kind.TEXT).expand(cells)
    elif types == {bool}:
        kind = Kind.BOOLEAN
    else:
        kind = Kind.DATE if types == {np.datetime64} else Kind.TEXT
    return Levels(codes, [text_of(cell) for cell in cells], kind)


def factorize(values: Data) -> tuple[Array, list[Any]]:
    seen: dict[Any, int] = {}
    try:
        codes = [seen.setdefault(value, len(seen)) for value in values]
    except TypeError as error:
        raise TypeError(
            f"each cell of the argument must be a string, a date or a number ({error})"
        ) from None
    return np.array(codes, dtype=np.intc), list(seen)


def column_of_array(values: Array) -> Column:
    kind = values.dtype.kind
    if kind in "iuf":
        return values
    if kind == "b":
        return Levels(values.astype(np.intc), ["False", "True"], Kind.BOOLEAN)
    if kind == "m":
        return np.asarray(values / SECOND)
    if kind == "M":
        moments, codes = np.unique(values, return_inverse=True)
        return Levels(np.where(np.isnat(values), -1, codes), iso_8601(moments), Kind.DATE)
    return column_of_distinct(*factorize(values.tolist()))


def column_of_series(series: Data) -> Column:
    dtype = series.dtype
    if is_pandas(dtype, "CategoricalDtype"):
        return column_of_distinct(series.cat.codes.to_numpy(), series.cat.categories, True)
    if is_pandas(dtype, "DatetimeTZDtype"):
        return column_of_array(series.dt.tz_convert(None).to_numpy())
    if isinstance(dtype, np.dtype):
        return column_of_array(series.to_numpy())
    if dtype.kind in "iuf":
        return np.asarray(series.to_numpy(dtype=np.float64, na_value=np.nan))
    is_arrow_category = str(dtype).startswith("dictionary<")
    return column_of_distinct(*factorize(series.tolist()), is_arrow_category)


def array_of(values: Data) -> Array:
    """Unlike np.asarray, it keeps a list's numbers beside its text, and a mask's gaps."""
    if isinstance(values, np.ma.MaskedArray):
        return np.where(values.mask, np.array(None), values.data)
    array = np.asarray(values)
    if array.dtype.kind in "US" and not isinstance(values, np.ndarray):
        return np.array(values, dtype=object)
    return array


def column_of(values: Data, name: str) -> Column:
    if is_pandas(values, "Index") or is_pandas(values, "Categorical"):
        values = sys.modules["pandas"].Series(values)
    if is_pandas(values, "Series"):
        return column_of_series(values)
    array = array_of(values)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one value a row, but has the shape {array.shape}")
    return column_of_array(array)


def numbers_of(column: Column, name: str) -> Array:
    """Booleans are 0 and 1, and text must spell numbers."""
    if not isinstance(column, Levels):
        return column
    try:
        return column.expand([{"False": 0, "True": 1, "": np.nan}.get(t, t) for t in column.texts])
    except ValueError as error:
        raise ValueError(f"{name} must be numbers: {error}") from None


def times_of(column: Column) -> Array:
    """Numbers that are in the order of the times."""
    try:
        return numbers_of(column, "time")
    except ValueError:
        assert isinstance(column, Levels)
    try:
        moments = np.array(column.texts, dtype="datetime64[us]")
    except ValueError as error:
        raise ValueError(f"time must be numbers, dates, or text in ISO 8601: {error}") from None
    return column.expand((moments - np.datetime64("1970")) / SECOND)
