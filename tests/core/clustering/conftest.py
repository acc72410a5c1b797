import numpy as np
import pandas as pd
import pytest

import core


@pytest.fixture(scope="session")
def iris():
    return core.load_dataset("iris")


@pytest.fixture
def make_mixed_table():
    """Return a factory of seeded tables with numeric and nominal attributes."""

    def make_table(seed, n_rows=40, missing_fraction=0.0):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(
            {
                "size": rng.normal(50, 20, n_rows),
                "count": rng.integers(-2, 5, n_rows).astype(float),
                "colour": pd.Categorical(rng.choice(["red", "green", "blue"], n_rows)),
                "member": pd.Categorical(rng.choice(["yes", "no"], n_rows)),
            }
        )
        return table.mask(rng.random(table.shape) < missing_fraction)

    return make_table
