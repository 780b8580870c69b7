"""Give one notebook to the student's last check and to the grader."""

import contextlib
import io
import re
import zipfile
from dataclasses import dataclass

from nbformat.v4 import new_output

from autograder.commands.workers import Options, make_grader, make_sandbox
from autograder.course.assignment import load_assignment
from autograder.course.submission import read_submission
from autograder.sandbox.support import confinement_gap
from labkit import last_check
from tests.courses import hand_in, position, submit


@dataclass
class Told:
    text: str
    score: float
    ready: bool


class BothSides:
    def __init__(self, course, name, sandbox, folder):
        self.course, self.name, self.sandbox = course, name, sandbox
        self.grader = make_grader(load_assignment(course, name))
        with zipfile.ZipFile(course.handout(name)) as handout:
            handout.extractall(folder)
        self.folder = folder / name

    def last_check(self, notebook, *other_files):
        hand_in(self.folder, **{self.name: notebook})
        paths = [self.folder / name for name in (f"{self.name}.ipynb", *other_files)]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            status = last_check.main(list(map(str, paths)))
        text = printed.getvalue()
        return Told(text, float(re.search(r"Score: ([\d.]+) of", text)[1]), ready=status == 0)

    def grade(self, notebook, student="synthetic", **files):
        submit(self.course, student, notebook, self.name)
        for name, text in files.items():
            (self.course.submitted(self.name, student) / name).write_text(text)
        result, self.notebooks = self.grader.grade(
            read_submission(self.course, self.name, student), self.sandbox
        )
        return result


@contextlib.contextmanager
def both_sides(course, name, folder):
    options = Options(confined=not confinement_gap())
    with make_sandbox(load_assignment(course, name), options) as sandbox:
        yield BothSides(course, name, sandbox, folder)


def saved_as_passed(notebook, *exercises):
    for name in exercises:
        passed = new_output("stream", text=f"{name}: passed.\n")
        notebook.cells[position(notebook, name)].update(outputs=[passed], execution_count=1)
    return notebook
