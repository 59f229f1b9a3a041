"""The library's tables and models, as objects that free their handles."""

from __future__ import annotations

import itertools
import os
import weakref
from collections.abc import Callable, Sequence
from ctypes import c_char_p, c_double, c_void_p, sizeof, string_at
from typing import Any

import numpy as np

from ._columns import Array, Columns, Levels
from ._library import check, decoded, lib, run


class Owner:
    """Owns the handle that a function puts in its last argument. ctypes takes it for the handle."""

    def __init__(
        self, free: Callable[[c_void_p], None], make: Callable[..., int], *arguments: object
    ) -> None:
        self._as_parameter_ = c_void_p()
        check(make(*arguments, self._as_parameter_))
        # At exit, another thread may still be using it.
        weakref.finalize(self, free, self._as_parameter_).atexit = False


def table_of(columns: Columns) -> Owner:
    table = Owner(lib.kp_table_free, lib.kp_table_new, len(next(iter(columns.values()))))
    for name, column in columns.items():
        if isinstance(column, Levels):
            codes = np.ascontiguousarray(column.codes, dtype=np.intc)
            texts = (c_char_p * len(column.texts))(*(text.encode() for text in column.texts))
            status = lib.kp_table_add_levels(
                table, name.encode(), codes.ctypes.data, texts, len(texts)
            )
        else:
            values = np.require(column, np.float64, ["CONTIGUOUS", "ALIGNED"])
            status = lib.kp_table_add_numbers(table, name.encode(), values.ctypes.data)
        check(status)
    return table


def arrays_of(table: Owner) -> dict[str, Array]:
    rows, arrays = lib.kp_table_rows(table), {}
    for number in range(lib.kp_table_columns(table)):
        name = lib.kp_table_name(table, number)
        if numbers := lib.kp_table_numbers(table, name):
            array = np.frombuffer(string_at(numbers, rows * sizeof(c_double))).copy()
        else:
            texts = lib.kp_table_texts(table, name)[:rows]
            array = np.array([decoded(text or b"") for text in texts], dtype=object)
        arrays[decoded(name)] = array
    return arrays


class Model(Owner):
    def __init__(self, make: Callable[..., int], *arguments: object) -> None:
        super().__init__(lib.kp_model_free, make, *arguments)
        self.features = self._listed(lib.kp_model_feature)
        self.labels = self._listed(lib.kp_model_label)

    def _listed(self, item: Callable[[Model, int], bytes | None]) -> list[str]:
        items = itertools.takewhile(bool, (item(self, number) for number in itertools.count()))
        return [decoded(text or b"") for text in items]

    @staticmethod
    def fit(recipe: str, train: Columns, threads: int) -> Model:
        return run(lambda: Model(lib.kp_model_fit, recipe.encode(), table_of(train)), threads)

    @staticmethod
    def load(path: str | os.PathLike[str], threads: int) -> Model:
        open(path, "rb").close()  # for Python's own FileNotFoundError and the like
        return run(lambda: Model(lib.kp_model_load, os.fsencode(path)), threads)

    def save(self, path: str | os.PathLike[str]) -> None:
        if b"\0" in os.fsencode(path):
            raise ValueError("the path has a null byte")
        run(lambda: check(lib.kp_model_save(self, os.fsencode(path))))

    def __reduce__(self) -> tuple[Any, ...]:
        text = run(lambda: Owner(lib.kp_text_free, lib.kp_model_to_text, self))
        return model_from_text, (string_at(text._as_parameter_),)

    def _apply(
        self, function: Callable[..., int], rows: Columns, threads: int, *arguments: object
    ) -> dict[str, Array]:
        def work() -> dict[str, Array]:
            return arrays_of(Owner(lib.kp_table_free, function, self, table_of(rows), *arguments))

        return run(work, threads)

    def predict(self, rows: Columns, threads: int) -> dict[str, Array]:
        return self._apply(lib.kp_model_predict, rows, threads)

    def quantiles(self, rows: Columns, levels: Sequence[float], threads: int) -> dict[str, Array]:
        array = (c_double * len(levels))(*levels)
        return self._apply(lib.kp_model_quantiles, rows, threads, array, len(levels))

    def interval(self, rows: Columns, level: float, threads: int) -> dict[str, Array]:
        return self._apply(lib.kp_model_interval, rows, threads, level)

    def explain(self, rows: Columns, background: Columns | None, threads: int) -> dict[str, Array]:
        against = table_of(background) if background else None
        return self._apply(lib.kp_model_explain, rows, threads, against)


def model_from_text(text: bytes) -> Model:
    return run(lambda: Model(lib.kp_model_from_text, text))
