"""The tools that need no model: suggest and drift."""

import re
import shlex
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from ._columns import Array, Columns, Data, Kind, cell_of, is_kind, is_pandas, text_of
from ._frames import frame_of, name_of
from ._library import lib, run, thread_count
from ._model import Owner, arrays_of, table_of

Range = str | tuple[Any, ...] | list[Any]
ROW = ".candidate"


def columns_of(table: Data, name: str) -> Columns:
    try:
        frame = frame_of(table)
        return frame.columns(frame.names, frame.names)
    except ValueError as error:
        raise ValueError(re.sub(r"\bX\b", name, str(error))) from None


def in_one_precision(new: Columns, old: Columns) -> None:
    """0.1 is another number in single precision, which would pass for a change."""
    for name in new.keys() & old.keys():
        a, b = new[name], old[name]
        if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
            if a.dtype.kind == b.dtype.kind == "f":
                coarser = a.dtype if a.itemsize < b.itemsize else b.dtype
                new[name], old[name] = a.astype(coarser, copy=False), b.astype(coarser, copy=False)


def options_of(given: Mapping[str, object]) -> list[str]:
    """True is a flag, and None and False are left out."""
    return [
        f"--{name}" if value is True else f"--{name}={value}"
        for name, value in given.items()
        if value is not None and value is not False
    ]


def call(
    tool: Callable[..., int], options: list[str], tables: list[Columns | None], n_jobs: int | None
) -> dict[str, Array]:
    def work() -> dict[str, Array]:
        handles = [table_of(columns) if columns else None for columns in tables]
        return arrays_of(Owner(lib.kp_table_free, tool, shlex.join(options).encode(), *handles))

    return run(work, thread_count(n_jobs))


def like(inputs: list[Data], columns: Mapping[Any, Data]) -> Data:
    is_frame = any(is_pandas(table, "DataFrame") for table in inputs)
    return sys.modules["pandas"].DataFrame(columns) if is_frame else columns


def range_text(name: str, values: Range) -> str:
    if isinstance(values, str):
        return values
    texts = [text_of(cell_of(value)) for value in values]
    if any("|" in text or "," in text for text in texts):
        raise ValueError(f"a level of '{name}' has '|' or ','; give such levels as candidates")
    return (":" if isinstance(values, tuple) else "|").join(texts)


def settings_of(values: Range, found: Array) -> Array:
    """Levels come back as the user's own objects, and whole numbers as integers."""
    if isinstance(values, list):
        own = {text_of(cell_of(level)): level for level in values}
        levels = [own.get(text_of(cell_of(cell)), cell) for cell in found]
        return np.array(levels, dtype=None if len(set(map(type, values))) == 1 else object)
    is_whole = "int" in (values.split(":") if isinstance(values, str) else values)
    return found.astype(np.int64) if is_whole else found


def suggest(
    runs: Data,
    ranges: Mapping[Any, Iterable[Any]] | None = None,
    *,
    maximize: bool,
    target: Hashable = None,
    count: int = 1,
    candidates: Data = None,
    best: bool = False,
    random_state: int | None = None,
    n_jobs: int | None = None,
) -> Data:
    """The runs to try next, with .pred, .sd and .improvement; or with `best`, the best so far.

    `runs` has the settings and the result, in the column `target`, which is missing while a run is
    pending. It may be None or empty. A range is (low, high), with "log" or "int" after them, or a
    list of levels. With `candidates`, the runs are rows of that table.
    """
    space: dict[Any, Range] = {
        key: values if isinstance(values, str | tuple) else list(values)
        for key, values in (ranges or {}).items()
    }
    options = [
        f"--range={name_of(key)}={range_text(name_of(key), values)}"
        for key, values in space.items()
    ]
    has_runs = runs is not None and len(runs) > 0
    has_runs = has_runs and not (isinstance(runs, Mapping) and not any(map(len, runs.values())))
    options += options_of(
        {
            "maximize" if maximize else "minimize": True,
            "target": None if target is None else name_of(target),
            "count": None if best else count,
            "best": bool(best),
            "seed": random_state,
        }
    )
    offered = None if candidates is None else columns_of(candidates, "candidates")
    if offered:
        offered[ROW] = np.arange(len(next(iter(offered.values()))))
    found = call(
        lib.kp_suggest, options, [columns_of(runs, "runs") if has_runs else None, offered], n_jobs
    )
    if ROW in found:
        frame, rows = frame_of(candidates), found.pop(ROW).astype(np.intp)
        own = {
            key: values.iloc[rows] if is_pandas(values, "Series") else np.asarray(values)[rows]
            for key, values in zip(frame.keys or frame.names, frame.values, strict=True)
        }
        added = {name: found[name] for name in (".pred", ".sd", ".improvement")}
        return like([runs, candidates], own | added)
    own = {key: settings_of(values, found.pop(name_of(key))) for key, values in space.items()}
    return like([runs, candidates], own | found)


def drift(
    new: Data,
    against: Data,
    *,
    each: bool = False,
    group: Hashable = None,
    time: Hashable = None,
    permutations: int | None = None,
    random_state: int | None = None,
    n_jobs: int | None = None,
) -> Data:
    """A table of feature, statistic and p, first for all the columns together and then for each.

    With `each` it is an array instead, of each new row's p-value of novelty. `group` or `time`
    names a column by which rows depend on each other.
    """
    rows, old = columns_of(new, "new"), columns_of(against, "against")
    in_one_precision(rows, old)
    options = options_of(
        {
            "each": bool(each),
            "group": None if group is None else name_of(group),
            "by-time": None if time is None else name_of(time),
            "permutations": permutations,
            "seed": random_state,
        }
    )
    options += [
        f"--categorical={name}"
        for name in rows
        if name in old and any(is_kind(table[name], Kind.CATEGORY) for table in (rows, old))
    ]
    found = call(lib.kp_drift, options, [rows, old], n_jobs)
    return found[".novelty"] if each else like([new, against], found)
