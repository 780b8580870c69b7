"""The grader's own secrets are out of reach through each way of grading."""

import json
import socket

import pytest
from nbformat.v4 import new_code_cell

import autograder.specs.pca.fitting
import solutions.pca
from tests.courses import (
    ENVIRONMENT,
    PCA,
    grade,
    hand_in,
    nbgrader,
    needs_confinement,
    new_course,
    solved,
    submit,
)

pytestmark = pytest.mark.slow

PROBE = """
import os, socket
def reached(action):
    try:
        action()
    except OSError:
        return False
    return True
print([path for path in {paths!r} if reached(lambda: open(path, "rb").close())])
print(reached(lambda: open({outside!r}, "w")), "INSTRUCTOR_SECRET" in os.environ)
print(reached(lambda: socket.create_connection(("127.0.0.1", {port}))))
"""


@needs_confinement
@pytest.mark.parametrize("way", ["lowrank grade", "nbgrader autograde"])
def test_a_notebook_reaches_nothing(tmp_path, way):
    course = new_course(tmp_path / "course")
    download = hand_in(tmp_path / "class", other=solved())
    submit(course, "other", solved())
    paths = [
        solutions.pca.__file__,
        autograder.specs.pca.fitting.__file__,
        download / "other.ipynb",
    ]
    paths += [course.root / "secret_seed.txt", course.gradebook]
    paths += [
        folder / f"{PCA}.ipynb" for folder in (course.source(PCA), course.submitted(PCA, "other"))
    ]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        notebook, port = solved(), listener.getsockname()[1]
        probe = PROBE.format(paths=list(map(str, paths)), outside=str(tmp_path / "out"), port=port)
        notebook.cells.insert(3, new_code_cell(probe))
        submit(course, "curious", notebook)
        environment = ENVIRONMENT | {"INSTRUCTOR_SECRET": "canary"}
        if way == "lowrank grade":
            grade(course, download, "--jobs", 2, env=environment)
        else:
            nbgrader(course, "autograde", PCA, "--student", "curious", env=environment)
    graded = json.loads((course.autograded(PCA, "curious") / f"{PCA}.ipynb").read_bytes())
    (cell,) = (cell for cell in graded["cells"] if "".join(cell["source"]) == probe)
    assert "".join(cell["outputs"][0]["text"]) == "[]\nFalse False\nFalse\n"
