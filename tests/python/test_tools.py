import numpy as np
import pandas as pd
import pytest
from kernelpipe import drift, suggest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

RANGES = {"heat": (20, 80), "hours": (1, 9, "int"), "stirred": [False, True], "salt": ["a", "b"]}


def outcome(runs):
    return -((runs.heat - 62) ** 2) / 40 - (runs.hours - 4) ** 2 + 5 * runs.stirred


def test_a_loop_finds_the_best_setting_in_its_own_types():
    runs = pd.DataFrame()
    for _ in range(8):
        batch = suggest(runs, RANGES, target="gain", maximize=True, count=3)
        runs = pd.concat([runs, batch.assign(gain=outcome)], ignore_index=True)
    assert [runs[name].dtype.kind for name in ("heat", "hours", "stirred")] == ["f", "i", "b"]
    best = suggest(runs, RANGES, target="gain", maximize=True, best=True)
    assert outcome(best).item() > 4.5
    assert 0 < best[".prob_best"].item() <= 1


def test_suggest_gives_what_the_tool_gives(kp, rng):
    runs = pd.DataFrame({"a": rng.uniform(1, 9, 8), "y": [*rng.normal(size=7), np.nan]})
    assert_frame_equal(
        suggest(runs, {"a": (1, 9, "log")}, target="y", maximize=False, count=2, random_state=3),
        kp("kp suggest --range a=1:9:log --target y --minimize --count 2 --seed 3", runs),
        check_dtype=False,
    )


def test_candidates_keep_their_rows_and_plain_columns_need_no_pandas():
    offers = pd.DataFrame({"x": range(11), "name": [f"n{k}" for k in range(11)]}, range(50, 61))
    runs = [{"x": x, "y": -((x - 6) ** 2)} for x in (0, 2, 4, 8, 10)]
    chosen = suggest(runs, candidates=offers, target="y", maximize=True)
    assert_frame_equal(chosen[["x", "name"]], offers.loc[[56]])
    first = suggest(None, {"x": "0:1"}, maximize=True, count=3)
    assert list(first) == ["x", ".pred", ".sd", ".improvement"]
    assert len(set(first["x"])) == 3


@pytest.mark.parametrize(
    "ranges, message",
    [({"x": (2, 1)}, "is empty"), ({"z": (0, 1)}, "'z'"), ({"x": ["a,b"]}, "','")],
)
def test_a_bad_range_is_a_value_error(ranges, message):
    with pytest.raises(ValueError, match=message):
        suggest({"x": [1], "y": [2]}, ranges, target="y", maximize=True)


def test_drift_gives_what_the_tool_gives(kp, penguins):
    shuffled = penguins.sample(frac=1, random_state=0)
    old, new = shuffled[:60], shuffled[60:].assign(body_mass_g=9000.0)
    kp("tee old.tsv", old)
    tests = drift(new, old)
    assert_frame_equal(tests, kp("kp drift --against old.tsv", new), check_dtype=False)
    assert list(tests.feature[tests.p < 0.05]) == ["all", "body_mass_g"]
    assert_allclose(
        drift(new, old, each=True), kp("kp drift --each --against old.tsv", new)[".novelty"]
    )


def test_drift_takes_arrays_and_refuses_tables_with_nothing_in_common(rng):
    old = rng.normal(size=(200, 2))
    tests = drift(rng.normal([0, 1], size=(200, 2)), old)
    assert_array_equal(tests["feature"][tests["p"] < 0.01], ["all", "x2"])
    with pytest.raises(ValueError, match="no column in common"):
        drift({"a": [1, 2]}, old)


def test_any_collection_is_a_list_of_levels():
    for levels in range(1, 4), np.arange(1, 4):
        assert sorted(suggest(None, {"x": levels}, maximize=True, count=3)["x"]) == [1, 2, 3]


def test_single_precision_is_no_change():
    old = np.tile([0.1, 0.2, 0.3], 100)[:, None]
    assert drift(old.astype(np.float32), old)["statistic"][0] == 0
