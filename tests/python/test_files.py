import pickle

import numpy as np
import pandas as pd
import pytest
from kernelpipe import Classifier, KernelpipeWarning, Regressor, load
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture
def typed_penguins(penguins, rng):
    hours = pd.to_timedelta(rng.integers(0, 20000, len(penguins)), unit="h")
    return penguins.assign(
        year=penguins["year"].astype("category"),
        seen=pd.Timestamp("2020-01-01", tz="Asia/Tokyo") + hours,
        long=penguins["bill_length_mm"] > 45,
    )


@pytest.mark.parametrize("recipe", [None, "encode then standardize then krr --cv 5 then conformal"])
def test_kp_predict_gives_a_regressors_answers(typed_penguins, kp, recipe):
    X, y = typed_penguins.drop(columns="body_mass_g"), typed_penguins["body_mass_g"]
    model = Regressor(recipe).fit(X, y)
    model.save("model")
    table = kp("kp predict --load model", typed_penguins)
    assert_array_equal(table[".y"], y)
    for name, values in model.predict_columns(X).items():
        assert_array_equal(table[name], values)
    assert_array_equal(load("model").predict(X), model.predict(X))
    assert list(kp("kp predict --load model", X[:1].assign(year=2006))[".caution"]) == [
        "year:unseen"
    ]


@pytest.mark.parametrize("target", ["species", "long", "year"])
def test_kp_predict_gives_a_classifiers_answers(typed_penguins, kp, target):
    X, y = typed_penguins.drop(columns=target), typed_penguins[target]
    model = Classifier().fit(X, y)
    model.save("model")
    table, loaded = kp("kp predict --load model", typed_penguins), load("model")
    assert_array_equal(table[".y"], y)
    written = table.filter(regex=r"^\.prob")
    assert_array_equal(written, model.predict_proba(X)[:, -written.shape[1] :])
    assert isinstance(loaded, Classifier)
    assert loaded.classes_.dtype == model.classes_.dtype
    assert_array_equal(loaded.predict(X), model.predict(X))


def test_a_model_from_kp_fit(penguins, kp):
    penguins = penguins.dropna()
    kp(
        "kp fit --target sex --positive female --ignore year --save model "
        "encode then standardize then svm --cv 5 then platt then decide",
        penguins,
    )
    table = kp("kp predict --load model", penguins)
    model = pickle.loads(pickle.dumps(load("model")))
    assert list(model.classes_) == ["female", "male"]
    assert list(model.feature_names_in_) == list(penguins.columns.drop(["sex", "year"]))
    assert_array_equal(model.predict_proba(penguins)[:, 0], table[".prob"])
    assert_array_equal(model.predict(penguins.rename(columns=str.upper)), table[".class"])
    assert_array_equal(model.predict(penguins[model.feature_names_in_].values), table[".class"])


def test_a_regression_on_signs_classifies(penguins, kp):
    X, y = penguins[["bill_length_mm"]], penguins["species"] == "Adelie"
    model = Classifier("krr --signed --cv 5 then platt").fit(X, y)
    assert model.score(X, y) > 0.9
    model.save("model")
    assert_array_equal(load("model").predict(X), model.predict(X))


def test_a_model_from_kp_study(penguins, kp):
    penguins.to_csv("rows.csv", index=False)
    kp("cat; kp study rows.csv --target body_mass_g --models linear --out study >&2", penguins)
    model = load("study/best.model")
    assert isinstance(model, Regressor)
    table = kp("kp predict --load study/best.model", penguins)
    assert_array_equal(model.predict(penguins), table[".pred"])


def test_a_loaded_model_takes_the_array_that_it_was_fitted_on(rng):
    X = rng.normal(size=(20, 3)) * [1, np.nan, 1]
    with pytest.warns(KernelpipeWarning, match="'x2' is empty"):
        Regressor("encode then linear").fit(X, X[:, 2]).save("model")
    assert_allclose(load("model").predict(X), X[:, 2], atol=1e-9)


def test_bad_files(tmp_path):
    with pytest.raises(FileNotFoundError):
        load("absent")
    model = Regressor("linear").fit([[1], [2], [4]], [1, 2, 3])
    with pytest.raises(ValueError, match="absent"):
        model.save("absent/model")
    path = tmp_path / "modèle"
    model.save(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ValueError, match="modèle"):
        load(path)
