"""Most tests fit least squares to a target that is exactly linear in what a column should mean."""

import datetime
import decimal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from kernelpipe import Classifier, KernelpipeWarning, Regressor, load
from numpy.testing import assert_allclose, assert_array_equal

NUMBERS = np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])
CODES = np.tile([1, 2, 3], 4)
EFFECTS = np.tile([5.0, -1, 7], 4)  # no line through the codes
DAYS = pd.Timestamp("2023-03-20") + pd.to_timedelta(NUMBERS, unit="D")


def assert_fits(X, y, new=None, recipe="encode then linear"):
    model = Regressor(recipe).fit(X, y)
    assert_allclose(model.predict(X if new is None else new), y, atol=1e-6)
    return model


def typed(values, dtype):
    if "pyarrow" in str(dtype):
        pytest.importorskip("pyarrow")
    return pd.DataFrame({"a": pd.Series(values, dtype=dtype)})


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "convert",
    [
        *[lambda X, t=t: X.astype(t) for t in ("u1", "i8", "f2", ">f8", "g", "O", "U", "S")],
        lambda X: np.asfortranarray(X),
        lambda X: np.repeat(X.astype(float), 2, axis=0)[::2],
        lambda X: read_only(X.astype(float)),
        lambda X: X.tolist(),
        lambda X: dict(zip("ab", X.T, strict=True)),
        lambda X: [{"a": a, "b": b} for a, b in X],
        lambda X: pd.DataFrame(X),
        lambda X: pd.DataFrame(X, columns=pd.MultiIndex.from_tuples([("a", 1), ("a", 2)])),
        lambda X: pd.DataFrame(X, columns=["then", "--a, 'b'\té"]),
    ],
)
def test_arrays_lists_and_names(convert):
    X = np.column_stack([NUMBERS, CODES])
    assert_fits(convert(X), X @ [2, -3], recipe="linear")


@pytest.mark.parametrize(
    "dtype", ["Int64", "UInt8", "Float32", "object", "int64[pyarrow]", "double[pyarrow]"]
)
def test_numbers_with_gaps(dtype):
    values = [None, *NUMBERS[1:].tolist()]
    assert_fits(typed(values, dtype), [np.median(NUMBERS[1:]), *NUMBERS[1:]])


def test_every_kind_of_gap():
    gaps = [None, np.nan, pd.NA, pd.NaT, np.datetime64("NaT"), decimal.Decimal("NaN")]
    assert_fits(typed([*gaps, 1, 2.0, decimal.Decimal(6)], object), [2] * 6 + [1, 2, 6])
    assert_fits(typed([*gaps, "a", "b", "a"], object), [9] * 6 + [1, 2, 1])
    assert_fits(np.ma.masked_equal([[1], [2], [6], [99]], 99), [1, 2, 6, 2])


@pytest.mark.parametrize("dtype", ["object", "string", "category", "string[pyarrow]"])
def test_text(dtype):
    assert_fits(typed(["été", "two\nlines", None] * 4, dtype), EFFECTS)


def test_a_list_of_rows_keeps_numbers_beside_text():
    rows = [[int(n), "abc"[c - 1], bool(n % 2)] for n, c in zip(NUMBERS, CODES, strict=True)]
    assert_fits(rows, NUMBERS + EFFECTS + NUMBERS % 2)


@pytest.mark.parametrize("dtype", ["category", "int64", "float64", "str"])
def test_integer_categories_stay_categories(dtype):
    X = pd.DataFrame({"a, b": pd.Categorical(CODES, categories=[3, 9, 1, 2])})
    assert_fits(X, EFFECTS, new=pd.DataFrame({"a, b": CODES}).astype(dtype))


def test_a_recipe_for_numbers_refuses_categories():
    with pytest.raises(ValueError, match="'a' has categories.*encode then"):
        Regressor("linear").fit(typed(CODES, "category"), EFFECTS)


def test_intervals_are_categories():
    assert_fits(pd.DataFrame({"a": pd.cut(CODES, 3)}), EFFECTS)


@pytest.mark.parametrize("recipe", ["linear", "encode then linear"])
@pytest.mark.parametrize("dtype", ["bool", "boolean", "object", "bool[pyarrow]"])
def test_booleans(recipe, dtype):
    X, y = typed(NUMBERS > 3, dtype), 2.0 * (NUMBERS > 3)
    model = assert_fits(X, y, recipe=recipe)
    assert_allclose(model.predict(X.astype(float)), y, atol=1e-6)
    model.save("model")
    assert_allclose(load("model").predict(X), y, atol=1e-6)


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        DAYS + pd.Timedelta(nanoseconds=1),
        DAYS.tz_localize("UTC").tz_convert("Europe/Paris"),  # the clocks change in these days
        DAYS.tz_localize("UTC").tz_convert("Europe/Paris").astype(object),
        DAYS.date,
        DAYS.to_period("D"),
    ],
)
def test_dates(dates):
    X = pd.DataFrame({"a": pd.Series(dates, dtype=dates.dtype)})
    assert_fits(X, NUMBERS)
    assert_fits(X, NUMBERS, new=pd.DataFrame({"a": DAYS.strftime("%Y-%m-%d")}))


def test_dates_with_a_gap_in_numpy_and_arrow():
    days = np.array(["2023-01-01", "2023-01-02", "2023-01-06", "NaT"], dtype="datetime64[D]")
    assert_fits(days[:, None], [1, 2, 6, 2])
    for dtype in "date32[pyarrow]", "timestamp[us][pyarrow]":
        assert_fits(typed(pd.to_datetime(days), dtype), [1, 2, 6, 2])


def test_durations_are_seconds():
    X = pd.DataFrame({"a": pd.to_timedelta([1, 2, 6, None], unit="m")})
    assert_fits(X, [1, 2, 6, 2], new=[[60], [120], [datetime.timedelta(minutes=6)], [None]])


@pytest.mark.parametrize("names", [["a", "b"], [1, 0]])
def test_new_frames_are_matched_by_name(names):
    X = pd.DataFrame(dict(zip(names, [NUMBERS, CODES], strict=True)))
    new = X[names[::-1]].assign(extra=[[]] * len(X))
    model = assert_fits(X, NUMBERS - CODES, new=new)
    assert hasattr(model, "feature_names_in_") == (names[0] == "a")
    with pytest.raises(ValueError, match=f"'{names[1]}'"):
        model.predict(X[names[:1]])


def test_a_dotted_column_is_no_feature():
    X = pd.DataFrame({"a": NUMBERS, ".b": CODES, ".y": CODES})
    with pytest.warns(KernelpipeWarning, match=r"never a feature: \.b, \.y"):
        model = assert_fits(X, NUMBERS)
    assert_allclose(model.predict(X[["a"]]), NUMBERS, atol=1e-6)


def test_a_target_may_share_its_name_with_a_column():
    assert_fits(pd.DataFrame({"a": NUMBERS}), pd.Series(2 * NUMBERS, name="a"))


@pytest.mark.parametrize(
    "labels",
    [
        np.array([10, 9]),
        np.array([-1, 1], dtype=np.int8),
        np.array([True, False]),
        np.array([0.5, 2.0]),
        np.array([30, 4, 100]),
        np.array([2**62, 2**62 + 1, 0]),
        np.array(["10", "9"]),  # the tools put these in the other order
        np.array(["10", "9", "8"]),
        np.array(["1", "01", "1.0"]),
        np.array(["NA", "", "null"]),
        np.array(["yes", "Yes", "yes.", "a\tb", "a b"]),
        np.array([f"{k}-{k + 1} kg" for k in range(22)]),
        np.array(["2024-01-01", "2023-01-01"], dtype="datetime64[D]"),
        pd.Categorical(["low", "high"], categories=["low", "unused", "high"]),
        pd.Categorical([7, 3, 5]),
        pd.array([7, 3, 5], dtype="Int64"),
        pd.array([True, False], dtype="boolean"),
    ],
    ids=str,
)
def test_labels_come_back_as_given(labels):
    places = np.arange(5 * len(labels)) % len(labels)
    X, y = np.eye(len(labels))[places], labels[places]
    model = Classifier("linear").fit(X, y)
    assert list(model.classes_) == sorted(labels)
    assert list(model.predict(X)) == list(y)
    assert list(model.classes_[model.predict_proba(X).argmax(axis=1)]) == list(y)
    scores = model.decision_function(X)
    best = scores.argmax(axis=1) if len(labels) > 2 else (scores > 0).astype(int)
    assert list(model.classes_[best]) == list(y)
    if isinstance(labels, np.ndarray):
        assert model.predict(X).dtype == labels.dtype


def test_the_positive_label_may_be_the_first():
    X, y = NUMBERS[:, None], np.where(NUMBERS > 4, "bad", "good")
    plain, flipped = (Classifier(r).fit(X, y) for r in ("linear", "--positive bad linear"))
    assert_array_equal(flipped.predict(X), y)
    assert_allclose(flipped.predict_proba(X), plain.predict_proba(X), atol=1e-6)
    assert_allclose(flipped.decision_function(X), plain.decision_function(X), atol=1e-6)


@pytest.mark.parametrize(
    "X, y, message",
    [
        (pd.DataFrame([[1, 2]] * 12, columns=["a", "a"]), NUMBERS, "2 columns of that name"),
        ({"a": [1, 2], "b": [1]}, [1, 2], "one length"),
        ([[1], [np.inf], [3]], [1, 2, 3], "line 2, column 'x1'.*finite"),
        ([[1], [2], [3]], [1, None, 3], "missing .* in 1 of 3"),
        ([[1], [2], [3]], ["a", "b", "c"], "y must be numbers"),
        ([[1], [2], [3]], [1, 2], "3 rows"),
        ([[1], [2], [3]], DAYS[:3], "y must be numbers"),
    ],
)
def test_bad_data(X, y, message):
    with pytest.raises(ValueError, match=message):
        Regressor("linear").fit(X, y)


def test_pandas_is_optional():
    script = """if True:
        import sys
        sys.modules["pandas"] = None
        import kernelpipe
        X = [["a", 1], ["b", None], ["a", 3], ["b", 1]]
        print(*kernelpipe.Classifier("encode then linear").fit(X, [1, 2, 1, 2]).predict(X))
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 2 1 2\n"


def test_categories_are_never_merged_as_numbers():
    y = [0, 10, 20] * 4
    ids = pd.DataFrame({"id": pd.Categorical([1541815603606036480 + k for k in range(3)] * 4)})
    predicted = Regressor("encode then linear").fit(ids, y).predict(ids)
    assert predicted == pytest.approx(y, abs=1e-6)
    with pytest.raises(ValueError, match="'1.1' and '1.10' are the same number"):
        Regressor().fit(pd.DataFrame({"v": pd.Categorical(["1.1", "1.10", "1.2"] * 4)}), y)


def test_long_ids_are_groups_as_short_ones_are(rng):
    X, y, groups = rng.normal(size=(200, 1)), rng.normal(size=200), np.arange(200) // 4 + 10
    model = Regressor("linear --cv 3 then conformal")
    short = model.fit(X, y, groups=groups).predict_interval(X)
    long = model.fit(X, y, groups=groups + 1541815603606036400).predict_interval(X)
    assert np.array_equal(short, long)


def test_a_logarithm_must_be_undone():
    with pytest.raises(ValueError, match="transform --undo"):
        Regressor("transform then linear").fit([[1], [2], [3]], [1, 2, 3])


def test_intervals_of_counts_are_nested(rng):
    X = rng.uniform(0, 2, size=(150, 1))
    model = Regressor().fit(X, rng.poisson(np.exp(X[:, 0] - 1)))
    ends = np.array([model.predict_interval(X, level) for level in (0.8, 0.9, 0.95)])
    assert (np.diff(ends[:, :, 1], axis=0) >= 0).all()
    assert (np.diff(ends[:, :, 0], axis=0) <= 0).all()
    assert ends.min() >= 0
