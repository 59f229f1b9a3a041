import numpy as np
import pandas as pd
import pytest
from kernelpipe import Classifier, KernelpipeWarning, Regressor
from numpy.testing import assert_allclose, assert_array_equal


def line(rng, rows):
    X = rng.uniform(-1, 1, (rows, 2))
    return X, 3 * X[:, 0] + X[:, 1] + rng.normal(0, 0.5, rows)


@pytest.mark.parametrize("rows", [60, 200])
def test_the_default_regressor_knows_its_noise(rng, rows):
    model = Regressor().fit(*line(rng, rows))
    assert ("conformal" in model.recipe_) == (rows >= 100)
    X, y = line(rng, 2000)
    mean, sd = model.predict(X, return_std=True)
    assert_array_equal(mean, model.predict(X))
    assert 0.4 < np.median(sd) < 0.65
    for level in 0.5, 0.9:
        low, high = model.predict_interval(X, level).T
        standard_error = np.sqrt(level * (1 - level) * (1 / rows + 1 / len(y)))
        assert abs(np.mean((low <= y) & (y <= high)) - level) < 3 * standard_error
    levels = np.array([0.9, 0.1, 0.5, 0.1])
    below = np.mean(y[:, None] <= model.predict_quantiles(X, levels), axis=0)
    assert np.all(np.abs(below - levels) < 3 * np.sqrt(levels * (1 - levels) / rows))
    for wrong in 0, 90, np.nan:
        with pytest.raises(ValueError):
            model.predict_interval(X, wrong)
        with pytest.raises(ValueError):
            model.predict_quantiles(X, [wrong])


@pytest.mark.parametrize("values", [(0, 1), (-1, 1), (False, True)])
@pytest.mark.parametrize("recipe", [None, "linear --cv 5 then conformal", "gam"])
def test_a_regressor_regresses_on_two_values(rng, recipe, values):
    X = rng.uniform(size=(120, 1))
    y = np.where(rng.uniform(size=120) < X[:, 0], values[1], values[0])
    model = Regressor(recipe).fit(X, y)
    assert abs(model.predict(X).mean() - y.mean()) < 0.03
    if recipe != "gam":
        assert model.predict_interval(X).shape == (120, 2)


@pytest.mark.parametrize(
    "recipe", ["linear", "gp --kernel auto", "svm", "encode --method target then linear"]
)
def test_a_classifier_classifies_numbers(recipe):
    y = np.tile([1, 2, 3], 20)
    X = pd.DataFrame({"a": np.tile([0.0, 1, 0], 20), "b": np.tile([0.0, 0, 1], 20)})
    assert_array_equal(Classifier(recipe).fit(X, y).predict(X), y)


def test_a_recipe_of_the_other_kind_is_refused(rng):
    X, y = line(rng, 40)
    with pytest.raises(ValueError, match="use Classifier"):
        Regressor("svm").fit(X, y > 0)
    with pytest.raises(ValueError, match="use Regressor"):
        Classifier("krr").fit(X, (y > 0).astype(int))


@pytest.mark.parametrize("cuts", [[0], [-1, 1]])
def test_probabilities_and_sets_where_the_recipe_has_them(rng, cuts):
    (X, y), (new, truth) = line(rng, 300), line(rng, 1000)
    y, truth = np.digitize(y, cuts), np.digitize(truth, cuts)
    bare = Classifier("svm").fit(X, y)
    assert not hasattr(bare, "predict_proba")
    assert bare.score(new, truth) > 0.75
    with pytest.raises(ValueError, match="conformal"):
        bare.predict_set(new)
    model = Classifier("svm --cv 5 then platt then conformal --level 0.95").fit(X, y)
    assert_allclose(model.predict_proba(new).sum(axis=1), 1)
    assert 0.91 < model.predict_set(new)[np.arange(1000), truth].mean() < 0.99


def test_decide_moves_the_threshold(rng):
    X, y = line(rng, 100)
    model = Classifier("linear then decide --threshold 0.1").fit(X, y > 0)
    assert_array_equal(model.predict(X), model.predict_proba(X)[:, 1] >= 0.1)


def test_a_missing_answer_says_how_to_get_it(rng):
    X, y = line(rng, 30)
    with pytest.raises(ValueError, match="no .sd; use gp"):
        Regressor("linear").fit(X, y).predict(X, return_std=True)


def test_weights_give_weighted_least_squares(rng):
    X, y = line(rng, 30)
    weights, design = rng.integers(0, 4, 30), np.column_stack([X, np.ones(30)])
    slopes = np.linalg.solve(design.T * weights @ design, design.T * weights @ y)
    model = Regressor("standardize then linear").fit(X, y, sample_weight=weights)
    assert_allclose(model.predict(X), design @ slopes, atol=1e-9)
    with pytest.raises(ValueError, match="weigh"):
        Regressor("gp").fit(X, y, sample_weight=weights)
    with pytest.raises(ValueError, match="negative"):
        Regressor("linear").fit(X, y, sample_weight=weights - 1)


def test_a_class_without_weight_has_no_probability(rng):
    X, y = line(rng, 90)
    y = np.digitize(y, [-1, 1])
    with pytest.warns(KernelpipeWarning, match="weight 0"):
        model = Classifier("linear").fit(X, y, sample_weight=y != 1)
    assert_array_equal(model.predict_proba(X)[:, 1], 0)
    assert_array_equal(model.predict(X), model.predict_proba(X).argmax(axis=1))


@pytest.mark.parametrize("role, column", [("groups", ".by_group"), ("time", ".by_time")])
def test_groups_and_time_are_the_tools_own(rng, kp, role, column):
    X, y = line(rng, 300)
    order = rng.integers(0, 60, 300)
    frame = pd.DataFrame({"a": X[:, 0], "order": order})
    recipe = "linear --cv 5 then conformal"
    expected = kp(f"kp fit {recipe}", frame.assign(**{column: order, ".y": y}))[".high"]
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(order, unit="D")
    for values in "order", order, days, list(days.strftime("%Y-%m-%d")):
        model = Regressor(recipe).fit(frame, y, **{role: values})
        assert_allclose(model.predict_columns(frame)[".high"], expected, rtol=1e-12)
    assert not np.allclose(
        Regressor(recipe).fit(frame, y).predict_columns(frame)[".high"], expected
    )
    for wrong, message in ("absent", "X lacks"), (order[1:], "299 values"):
        with pytest.raises(ValueError, match=message):
            Regressor(recipe).fit(frame, y, **{role: wrong})


@pytest.mark.parametrize("role, count", [("groups", 3), ("groups", 30), ("time", 30)])
def test_the_default_takes_groups_and_time(rng, role, count):
    X, y = line(rng, 120)
    model = Regressor().fit(X, y, **{role: np.arange(120) % count})
    low, high = model.predict_interval(X).T
    assert 0.8 < np.mean((low <= y) & (y <= high))


def test_an_exposure_is_a_column_that_the_recipe_names(rng):
    X = pd.DataFrame({"a": rng.normal(size=80), "years": rng.uniform(1, 3, 80)})
    model = Regressor("standardize then linear --loss poisson --exposure years")
    model.fit(X, rng.poisson(X.years * np.exp(X.a / 2)))
    assert_allclose(model.predict(X.assign(years=1.1 * X.years)), 1.1 * model.predict(X))


def test_parameters_reach_the_stages(rng):
    X, y = line(rng, 30)
    model = Regressor(effort=2, random_state=7, n_jobs=-1).fit(X, y)
    assert model.recipe_ == "gp --kernel auto --effort=2 --seed=7"
    for wrong in {"effort": 4}, {"effort": 2, "recipe": "krr"}, {"n_jobs": 0}, {"recipe": 1}:
        with pytest.raises(ValueError, match=next(iter(wrong))):
            Regressor(**wrong).fit(X, y)


def test_the_reasons_of_a_line_are_its_terms(rng):
    X = pd.DataFrame(rng.normal(size=(30, 2)), columns=["a", 5], index=np.arange(30) + 100)
    model = Regressor("linear").fit(X, X @ [2, -1] + 4)
    reasons = model.explain(X[[5, "a"]].assign(extra=1), background=X)
    assert list(reasons.columns) == [5, "a", "extra", ".base"]
    assert_array_equal(reasons.index, X.index)
    assert_allclose(reasons[["a", 5]], (X - X.mean()) * [2, -1], atol=1e-9)
    assert_allclose(model.explain(X.to_numpy()).sum(axis=1), model.predict(X), atol=1e-9)


@pytest.mark.parametrize("recipe", ["linear", "--positive False linear"])
def test_the_reasons_of_two_classes_add_up_to_the_decision_function(rng, recipe):
    X, y = line(rng, 60)
    model = Classifier(recipe).fit(X, y > 0)
    assert_allclose(model.explain(X).sum(axis=1), model.decision_function(X), atol=1e-9)


def test_reasons_add_up_under_other_names_and_for_indicators(rng):
    X = pd.get_dummies(
        pd.DataFrame({"a": rng.normal(size=30), "b": list("uvw") * 10}), prefix_sep="="
    )
    model = Regressor("linear").fit(X, X @ [1, 2, 0, 5])
    reasons = model.explain(X.rename(columns={"a": "A"}), background=X)
    assert_allclose(reasons["A"], X.a - X.a.mean(), atol=1e-9)
    assert_allclose(reasons.sum(axis=1), model.predict(X), atol=1e-9)
    assert list(reasons.columns[-2:]) == ["b", ".base"]


@pytest.mark.filterwarnings("ignore::kernelpipe.KernelpipeWarning")
def test_a_constant_target_is_predicted(rng):
    X = rng.normal(size=(100, 1))
    assert_allclose(Regressor().fit(X, np.full(100, 3)).predict(X), 3)
