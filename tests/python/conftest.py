import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::kernelpipe.KernelpipeWarning")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def penguins():
    return pd.read_csv(ROOT / "data/penguins.csv").dropna(subset=["body_mass_g"]).iloc[::3]


@pytest.fixture
def kp():
    """Sends a frame, as a CSV file, through a pipe of the tools."""

    def run(pipe, frame):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f"kp from-csv | {pipe}"],
            input=frame.to_csv(index=False).encode(),
            stdout=subprocess.PIPE,
            check=True,
        )
        return pd.read_csv(io.BytesIO(done.stdout), sep="\t", float_precision="round_trip")

    return run
