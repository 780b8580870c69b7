import shutil
from pathlib import Path

import pytest

from autograder.course.folder import Course
from tests.browser import local_page
from tests.courses import grade, hand_in, new_course, solved
from tests.marking.support import STUDENTS, essay, served, with_scripts


@pytest.fixture(scope="session")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("marking")
    course = new_course(root / "my course")
    folder = hand_in(root / "class", **{name: solved(essay=essay(name)) for name in STUDENTS[:-1]})
    hand_in(folder / STUDENTS[-1], pca=with_scripts(essay(STUDENTS[-1])))
    shutil.copy(
        Path(__file__).parents[2] / "docs" / "welcome.jpg", folder / STUDENTS[-1] / "sketch.jpg"
    )
    grade(course, folder)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded.root, tmp_path / "my course"))


@pytest.fixture
def page():
    with local_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


@pytest.fixture
def server(course):
    with served(course) as server:
        yield server
