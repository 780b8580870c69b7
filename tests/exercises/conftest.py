import pytest

from autograder.exercises.recorder import VISIBLE_SEED


@pytest.fixture
def hidden_seeds(request):
    return [f"course {i}" for i in range(request.config.getoption("--seeds"))]


@pytest.fixture
def seeds(hidden_seeds):
    return [VISIBLE_SEED, *hidden_seeds]
