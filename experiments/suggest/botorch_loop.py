"""One round of BoTorch's default loop for each line on stdin, which is TABLE COUNT SEED.

The table has runs in the unit cube, then .y, which is to be minimised, and one more column. COUNT
new runs go to TABLE.next, or for `best` the one that the model believes best. Then the round's
processor seconds are printed. It stays up between rounds, since starting takes many seconds.
"""

import sys
import time
import warnings

import numpy as np
import torch
from botorch.acquisition.logei import qLogNoisyExpectedImprovement
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf
from gpytorch.mlls import ExactMarginalLogLikelihood

RESTARTS, RAW_SAMPLES = 10, 512


def fitted(runs: torch.Tensor) -> SingleTaskGP:
    model = SingleTaskGP(runs[:, :-2], -runs[:, -2:-1])
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return model


def next_runs(runs: torch.Tensor, count: int) -> torch.Tensor:
    x = runs[:, :-2]
    cube = torch.stack([x.new_zeros(x.shape[1]), x.new_ones(x.shape[1])])
    improvement = qLogNoisyExpectedImprovement(fitted(runs), X_baseline=x)
    return optimize_acqf(improvement, cube, count, RESTARTS, RAW_SAMPLES)[0]


def main() -> None:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    for line in sys.stdin:
        path, count, seed = line.split()
        torch.manual_seed(int(seed))
        runs = torch.tensor(np.loadtxt(path, skiprows=1))
        start = time.process_time()
        if count == "best":
            chosen = runs[fitted(runs).posterior(runs[:, :-2]).mean.argmax()][None, :-2]
        else:
            chosen = next_runs(runs, int(count))
        seconds = time.process_time() - start
        np.savetxt(f"{path}.next", chosen.numpy(), "%.10g", "\t", header="runs")
        print(seconds, flush=True)


if __name__ == "__main__":
    main()
