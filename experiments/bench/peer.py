"""peer.py JOB TABLE: runs a job's peer on the train and test rows of our output table.

Prints the seconds for fit and predict, the peak megabytes, and how far the answers differ.
Exits with 3 if the peer is not installed. `peer.py versions` prints the peers' versions.
"""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from typing import Any

NOT_INSTALLED = 3

try:
    import numpy as np
    from sklearn import gaussian_process as gp
    from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
    from sklearn.kernel_approximation import Nystroem
    from sklearn.kernel_ridge import KernelRidge
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.pipeline import make_pipeline
except ImportError:
    sys.exit(NOT_INSTALLED)

Array = Any
Estimator = Any


@dataclass
class Rows:
    """Features, and the dotted columns by name."""

    x: Array
    columns: dict[str, Array]

    @property
    def y(self) -> Array:
        return self.columns[".y"]

    def head(self, count: int) -> "Rows":
        return Rows(self.x[:count], {k: v[:count] for k, v in self.columns.items()})


def read_rows(path: str, wanted: str) -> Rows:
    with open(path, encoding="utf-8") as file:
        names = file.readline().rstrip("\n").split("\t")
        at = names.index(".set")
        lines = (line for line in file if line.rstrip("\n").split("\t")[at] == wanted)
        values = np.loadtxt(lines, usecols=[c for c in range(len(names)) if c != at])
    del names[at]
    features = [c for c, name in enumerate(names) if not name.startswith(".")]
    dotted = {name: values[:, c].copy() for c, name in enumerate(names) if name.startswith(".")}
    return Rows(np.ascontiguousarray(values[:, features]), dotted)


def gap(theirs: Array, ours: Array) -> float:
    return float(np.max(np.abs(theirs - ours)))


def svm(train: Rows, test: Rows) -> float:
    from sklearnex.svm import SVC

    model = SVC(C=1, gamma=0.02).fit(train.x, train.y)
    return gap(model.decision_function(test.x), test.columns[".pred"])


def svr(train: Rows, test: Rows) -> float:
    from sklearnex.svm import SVR

    return gap(SVR().fit(train.x, train.y).predict(test.x), test.columns[".pred"])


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


JOBS: dict[str, Callable[[Rows, Rows], float]] = {
    "svm": svm,
    "svr": svr,
    "krr": krr,
    "krr-grid": krr_grid,
    "gp": gp_regress,
    "gp-classify": gp_classify,
    "krr-centers": krr_centers,
}


def measure(job: Callable[[Rows, Rows], float], train: Rows, test: Rows) -> None:
    """The best of three runs, or of as many as start within 20 seconds, after a warm-up."""
    job(train.head(200), test.head(200))
    times: list[float] = []
    while len(times) < 3 and sum(times) < 20:
        start = time.perf_counter()
        difference = job(train, test)
        times.append(time.perf_counter() - start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"{min(times):.3f}\t{megabytes:.0f}\t{difference:.2g}")


def print_versions() -> None:
    for package in ("scikit-learn", "scikit-learn-intelex", "numpy"):
        try:
            print(f"{package}\t{metadata.version(package)}")
        except metadata.PackageNotFoundError:
            print(f"{package}\tnot installed")


def main() -> None:
    if sys.argv[1] == "versions":
        print_versions()
        return
    try:
        measure(JOBS[sys.argv[1]], read_rows(sys.argv[2], "train"), read_rows(sys.argv[2], "test"))
    except ImportError:
        sys.exit(NOT_INSTALLED)


if __name__ == "__main__":
    main()
