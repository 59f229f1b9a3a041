import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from kernelpipe import KernelpipeWarning, Regressor
from numpy.testing import assert_array_equal


@pytest.mark.parametrize(
    "recipe, message",
    [
        ("linear", "line 1, column 'species'.*encode"),
        ("encode then linear --lamda 1", "--lamda"),
        ("forest", "'forest' is not a stage"),
        ("encode then", "stage"),
        ("", "a stage is missing"),
        ("gp --kernel 'rbf", "quot"),
        ("--target year linear", "the target is y"),
    ],
)
def test_an_error_is_the_tools_own(penguins, capfd, recipe, message):
    with pytest.raises(ValueError, match=message):
        Regressor(recipe).fit(penguins.drop(columns="body_mass_g"), penguins["body_mass_g"])
    assert capfd.readouterr() == ("", "")


def test_a_warning_is_pythons_and_points_at_the_caller(capfd):
    model = Regressor("encode then linear").fit(pd.DataFrame({"town": list("abab")}), [1, 3, 1, 3])
    with pytest.warns(KernelpipeWarning, match="town") as caught:
        columns = model.predict_columns(pd.DataFrame({"town": ["a", "z"]}))
    assert [warning.filename for warning in caught] == [__file__]
    assert list(columns[".caution"]) == ["", "town:unseen"]
    assert capfd.readouterr() == ("", "")


def test_ctrl_c_stops_a_fit_and_the_next_one_is_unharmed(rng):
    """The fit would take minutes. The timer's thread also shows that it has released the GIL."""
    X = rng.normal(size=(20000, 20))
    y = np.sin(X).sum(axis=1)
    before = Regressor().fit(X[:40], y[:40]).predict(X[:40])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    timer = threading.Timer(0.7, os.kill, [os.getpid(), signal.SIGINT])
    start = time.process_time()
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        Regressor(effort=3, n_jobs=1).fit(X, y)
    assert time.process_time() - start < 10
    timer.join()
    signal.signal(signal.SIGINT, previous)
    assert "kernelpipe" not in [thread.name for thread in threading.enumerate()]
    assert_array_equal(Regressor().fit(X[:40], y[:40]).predict(X[:40]), before)


def test_one_model_serves_many_threads(rng):
    X = rng.normal(size=(60, 3))
    model, parts = Regressor().fit(X, X.sum(axis=1)), np.split(X, 12)
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(model.predict, parts)), list(map(model.predict, parts)))


def fit_on_two_threads(X):
    return Regressor("krr", n_jobs=2).fit(X, X[:, 0]).predict(X)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_is_forked_after_a_fit_can_fit(rng):
    X = rng.normal(size=(600, 3))
    expected = fit_on_two_threads(X)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(fit_on_two_threads, [X]).get(timeout=120), expected)
