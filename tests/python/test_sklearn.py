import copy
import pickle

import numpy as np
import pytest
from kernelpipe import Classifier, Regressor
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks


@pytest.mark.filterwarnings("ignore::kernelpipe.KernelpipeWarning")
@parametrize_with_checks([Regressor(), Classifier()])
def test_check_estimator(estimator, check):
    check(estimator)


def test_cross_val_score_is_the_same_in_other_processes(penguins):
    X, y = penguins.drop(columns="species"), penguins["species"]
    here, apart = (
        cross_val_score(Classifier(n_jobs=1), X, y, cv=2, scoring="neg_log_loss", n_jobs=jobs)
        for jobs in (1, 2)
    )
    assert_array_equal(here, apart)
    assert here.min() > -0.3


def test_grid_search_over_a_pipeline_finds_the_curved_model(rng):
    X = rng.uniform(-2, 2, (90, 2))
    pipeline = make_pipeline(StandardScaler(), Regressor())
    grid = {"regressor__recipe": ["linear", "gp"]}
    search = GridSearchCV(pipeline, grid, cv=KFold(3)).fit(X, X[:, 0] ** 2 + X[:, 1])
    assert search.best_params_ == {"regressor__recipe": "gp"}
    assert search.best_score_ > 0.99


def test_a_pickle_or_copy_is_fitted_and_a_clone_is_not(penguins):
    X, y = penguins.drop(columns="island"), penguins["island"]
    model = Classifier(random_state=3).fit(X, y)
    for twin in pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert_array_equal(twin.predict_proba(X), model.predict_proba(X))
        assert_array_equal(twin.predict(X), model.predict(X))
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        clone(model).predict(X)


def test_a_failed_fit_leaves_no_earlier_one(rng):
    X = rng.normal(size=(20, 2))
    model = Regressor("linear").fit(X, X[:, 0])
    with pytest.raises(ValueError):
        model.fit(np.full((20, 2), "text"), X[:, 0])
    with pytest.raises(NotFittedError):
        model.predict(X)
