"""A closing part runs with any container that the checks accept, not only with arrays."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from autograder.exercises.markdown import assignment_names
from autograder.specs.catalogue import built_in_exercises
from tests.courses import sheet

pytestmark = pytest.mark.slow

CONTAINERS = {
    "matrices": lambda array: np.asmatrix(array) if array.ndim == 2 else array,
    "lists": np.ndarray.tolist,
}


def repacked(function, pack):
    """Return an answer that, like a student's, needs arrays but gives back something else."""

    def convert(value):
        return pack(value) if isinstance(value, np.ndarray) else value

    def answer(*arguments):
        assert not any(isinstance(argument, list | np.matrix) for argument in arguments)
        result = function(*arguments)
        return tuple(map(convert, result)) if isinstance(result, tuple) else convert(result)

    return answer


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("name", assignment_names()[:5])
def test_the_closing_part_prints_the_same_with_any_container(name, container, monkeypatch, capsys):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    cells = sheet(name).instructor.cells
    tagged = [
        cell.source for cell in cells if {"setup", "display"} & {*cell.metadata.get("tags", ())}
    ]

    def printed(pack):
        namespace = {f: repacked(e.reference, pack) for f, e in built_in_exercises().items()}
        exec("\n".join(tagged), namespace)
        return capsys.readouterr().out

    assert printed(CONTAINERS[container]) == printed(np.asarray) != ""
