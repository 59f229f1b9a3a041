"""peer.py JOB TABLE: runs a job's peer on the train and test rows of our output table.

Prints the seconds for fit and predict, the peak megabytes, and how far the answers differ.
Our objective or likelihood comes from the report.tsv beside the table.
Exits with 3 if the peer is not installed. `peer.py versions` prints the peers' versions.
"""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

NOT_INSTALLED = 3

try:
    import numpy as np
    from sklearn import gaussian_process as gp
    from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
    from sklearn.kernel_approximation import Nystroem
    from sklearn.kernel_ridge import KernelRidge
    from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
    from sklearn.metrics import hinge_loss, log_loss
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.pipeline import make_pipeline
except ImportError:
    sys.exit(NOT_INSTALLED)

Array = Any
Estimator = Any


@dataclass
class Rows:
    """Features, the dotted columns by name, and our fit's report if there is one."""

    x: Array
    columns: dict[str, Array]
    report: dict[str, str]

    @property
    def y(self) -> Array:
        return self.columns[".y"]

    def thinned(self, count: int) -> "Rows":
        step = slice(None, None, max(len(self.x) // count, 1))
        columns = {name: values[step] for name, values in self.columns.items()}
        return Rows(self.x[step], columns, self.report)


def numbers_or_text(cells: Array) -> Array:
    try:
        return cells.astype(float)
    except ValueError:
        return cells.astype(str)


def read_report(report: Path) -> dict[str, str]:
    lines = report.read_text(encoding="utf-8").splitlines() if report.exists() else []
    return dict(line.split("\t") for line in lines)


def read_rows(path: Path, wanted: str) -> Rows:
    with path.open(encoding="utf-8") as file:
        names = file.readline().rstrip("\n").split("\t")
        at = names.index(".set")
        lines = [line for line in file if line.rstrip("\n").split("\t")[at] == wanted]
    features = [c for c, name in enumerate(names) if not name.startswith(".")]
    dotted = {
        name: numbers_or_text(np.loadtxt(lines, dtype=object, usecols=c))
        for c, name in enumerate(names)
        if name.startswith(".")
    }
    x = np.loadtxt(lines, usecols=features)
    return Rows(x, dotted, read_report(path.with_name("report.tsv")))


def gap(theirs: Array, ours: Array) -> float:
    return float(np.max(np.abs(theirs - ours)))


def svm(train: Rows, test: Rows, **settings: float) -> float:
    """With many classes, this is the share of the rows whose classes differ."""
    from sklearnex.svm import SVC

    model = SVC(**settings).fit(train.x, train.y)
    if len(model.classes_) > 2:
        return float(np.mean(model.predict(test.x) != test.columns[".class"]))
    return gap(model.decision_function(test.x), test.columns[".pred"])


def svr(train: Rows, test: Rows, **settings: float) -> float:
    from sklearnex.svm import SVR

    return gap(SVR(**settings).fit(train.x, train.y).predict(test.x), test.columns[".pred"])


def excess(train: Rows, loss: float, penalty: float, model: Estimator) -> float:
    """How far our objective lies above the peer's."""
    ours = float(train.report["objective"])
    return max(ours - loss - penalty / 2 * float(np.sum(model.coef_**2)), 0)


def pegasos(train: Rows, test: Rows) -> Callable[[], float]:
    model = SGDClassifier(alpha=1e-4, max_iter=40, tol=None, random_state=0).fit(train.x, train.y)
    model.decision_function(test.x)
    return lambda: excess(train, hinge_loss(train.y, model.decision_function(train.x)), 1e-4, model)


def multinomial(train: Rows, test: Rows) -> Callable[[], float]:
    model = LogisticRegression().fit(train.x, train.y)
    model.predict_proba(test.x)
    penalty = 1 / len(train.y)
    return lambda: excess(train, log_loss(train.y, model.predict_proba(train.x)), penalty, model)


def centred_gap(model: Estimator, train: Rows, test: Rows) -> float:
    mean = train.y.mean()
    return gap(model.fit(train.x, train.y - mean).predict(test.x) + mean, test.columns[".pred"])


def krr(train: Rows, test: Rows) -> float:
    return centred_gap(KernelRidge(kernel="rbf", gamma=0.125, alpha=0.1), train, test)


def krr_grid(train: Rows, test: Rows) -> float:
    grid = {"gamma": [0.02, 0.05, 0.125, 0.25, 0.5], "alpha": [0.01, 0.05, 0.1, 0.3, 1]}
    folds = PredefinedSplit(train.columns[".fold"])
    search = GridSearchCV(
        KernelRidge(kernel="rbf"), grid, cv=folds, scoring="neg_root_mean_squared_error"
    )
    return centred_gap(search, train, test)


def gp_regress(train: Rows, test: Rows) -> float:
    model = gp.GaussianProcessRegressor(ConstantKernel() * RBF() + WhiteKernel(), normalize_y=True)
    mean, sd = model.fit(train.x, train.y).predict(test.x, return_std=True)
    return max(gap(mean, test.columns[".pred"]), gap(sd, test.columns[".sd"]))


def gp_classify(train: Rows, test: Rows) -> float:
    model = gp.GaussianProcessClassifier(ConstantKernel() * RBF()).fit(train.x, train.y)
    return gap(model.predict_proba(test.x)[:, 1], test.columns[".prob"])


def krr_centers(train: Rows, test: Rows) -> float:
    """The centres differ, so this compares the RMSE and not the rows."""
    features = Nystroem(gamma=0.02, n_components=min(2000, len(train.y)), random_state=0)
    theirs = make_pipeline(features, Ridge(alpha=0.01)).fit(train.x, train.y).predict(test.x)
    errors = np.stack([theirs, test.columns[".pred"]]) - test.y
    return float(np.ptp(np.sqrt(np.mean(errors**2, axis=1))))


def excess_rmse(theirs: Array, test: Rows) -> float:
    """How far our RMSE lies above the peer's."""
    errors = np.stack([test.columns[".pred"], theirs]) - test.y
    ours, peers = np.sqrt(np.mean(errors**2, axis=1))
    print(f"test RMSE: ours {ours:.4f}, the peer's {peers:.4f}", file=sys.stderr)
    return max(float(ours - peers), 0)


def catboost(train: Rows, test: Rows) -> Callable[[], float]:
    from catboost import CatBoostRegressor

    model = CatBoostRegressor(verbose=0, allow_writing_files=False).fit(train.x, train.y)
    return partial(excess_rmse, model.predict(test.x), test)


# A job returns the difference or, if that is slow to find, a function for it, which is not timed.
Job = Callable[[Rows, Rows], float | Callable[[], float]]

JOBS: dict[str, Job] = {
    "svm": partial(svm, gamma=0.02, C=1),
    "svr": svr,
    "svm-narrow": partial(svm, gamma=1, C=10),
    "svm-costly": partial(svm, gamma=0.05, C=100),
    "svr-costly": partial(svr, gamma=0.5, C=10),
    "svm-spam": partial(svm, gamma=0.02, C=10),
    "svm-letter": partial(svm, gamma=0.25, C=10),
    "multinomial": multinomial,
    "pegasos": pegasos,
    "krr": krr,
    "krr-grid": krr_grid,
    "gp": gp_regress,
    "gp-classify": gp_classify,
    "krr-centers": krr_centers,
    "auto-million": catboost,
}


def measure(job: Job, train: Rows, test: Rows) -> tuple[float, float]:
    """The best of as many runs as bench.sh makes of ours, after a warm-up."""
    job(train.thinned(200), test.thinned(200))
    times: list[float] = []
    while (len(times) < 3 and sum(times) < 20) or (len(times) < 15 and sum(times) < 2):
        start = time.perf_counter()
        found = job(train, test)
        times.append(time.perf_counter() - start)
    return min(times), found() if callable(found) else found


def race_gpytorch(train: Rows, test: Rows) -> tuple[float, float]:
    from peer_gpytorch import race

    seconds, means = race(train.x, train.y, test.x, float(train.report["log_likelihood"]))
    return seconds, excess_rmse(means, test)


def print_versions() -> None:
    for package in ("scikit-learn", "scikit-learn-intelex", "numpy", "catboost", "gpytorch"):
        try:
            print(f"{package}\t{metadata.version(package)}")
        except metadata.PackageNotFoundError:
            print(f"{package}\tnot installed")


def main() -> None:
    if sys.argv[1] == "versions":
        print_versions()
        return
    job, table = sys.argv[1], Path(sys.argv[2])
    rows = read_rows(table, "train"), read_rows(table, "test")
    try:
        seconds, difference = (
            race_gpytorch(*rows) if job == "gp-ard-sd" else measure(JOBS[job], *rows)
        )
    except ImportError:
        sys.exit(NOT_INSTALLED)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"{seconds:.3f}\t{megabytes:.0f}\t{difference:.2g}")


if __name__ == "__main__":
    main()
