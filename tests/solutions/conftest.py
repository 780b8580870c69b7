import numpy as np
import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def frozen():
    """Make read-only arrays, so that a function that changes its argument raises."""

    def freeze(values):
        array = np.array(values)
        array.flags.writeable = False
        return array

    return freeze


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On small matrices and a busy machine, threads only wait for each other."""
    with threadpool_limits(1):
        yield
