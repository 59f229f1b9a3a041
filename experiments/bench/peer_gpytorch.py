"""GPyTorch's exact GP, trained as its tutorial does, for as long as it stays behind ours."""

import copy
import sys
import time
from typing import Any

import gpytorch
import torch

STEPS, RATE, STEPS_A_CHECK = 50, 0.1, 5

Array = Any


class Model(gpytorch.models.ExactGP):  # type: ignore[misc]
    def __init__(self, x: Array, y: Array) -> None:
        super().__init__(x, y, gpytorch.likelihoods.GaussianLikelihood())
        matern = gpytorch.kernels.MaternKernel(2.5, ard_num_dims=x.shape[1])
        self.kernel = gpytorch.kernels.ScaleKernel(matern)

    def forward(self, x: Array) -> Array:
        return gpytorch.distributions.MultivariateNormal(x.new_zeros(len(x)), self.kernel(x))

    def log_likelihood(self) -> Array:
        """By default, that of more than 800 rows is estimated by conjugate gradients."""
        return self.likelihood(self(*self.train_inputs)).log_prob(self.train_targets)


def exact_log_likelihood(model: Model) -> float:
    with torch.no_grad(), gpytorch.settings.max_cholesky_size(sys.maxsize):
        return float(model.log_likelihood())


def train(model: Model, ours: float) -> tuple[float, Model]:
    """The last checked model whose likelihood is no higher than ours, and its seconds."""
    adam = torch.optim.Adam(model.parameters(), lr=RATE)
    seconds, kept = 0.0, copy.deepcopy(model)
    for step in range(STEPS_A_CHECK, STEPS + 1, STEPS_A_CHECK):
        start = time.perf_counter()
        for _ in range(STEPS_A_CHECK):
            adam.zero_grad()
            (-model.log_likelihood() / len(model.train_targets)).backward()
            adam.step()
        took = time.perf_counter() - start
        theirs = exact_log_likelihood(model)
        print(f"log likelihood: ours {ours:.1f}, {theirs:.1f} after {step} steps", file=sys.stderr)
        if theirs > ours:
            break
        seconds, kept = seconds + took, copy.deepcopy(model)
    return seconds, kept


def race(x: Array, y: Array, new: Array, ours: float) -> tuple[float, Array]:
    """The seconds to learn, and to predict the new rows with their sd; and those rows' means."""
    torch.manual_seed(0)
    x, new, z = (torch.tensor(a, dtype=torch.float32) for a in (x, new, (y - y.mean()) / y.std()))
    Model(x[:1000], z[:1000]).log_likelihood().backward()  # a warm-up
    seconds, model = train(Model(x, z), ours)
    start = time.perf_counter()
    with torch.no_grad(), gpytorch.settings.fast_pred_var():
        predicted = model.likelihood(model.eval()(new))
        means, _ = predicted.mean, predicted.stddev
    return seconds + time.perf_counter() - start, y.mean() + y.std() * means.numpy()
