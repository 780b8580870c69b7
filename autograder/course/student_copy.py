"""The student's version of a notebook, made by nbgrader's own preprocessors."""

import copy

from nbformat import NotebookNode
from nbgrader import preprocessors
from traitlets.config import Config

from autograder.course.points import show_points

STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.CheckCellMetadata,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
)


def student_notebook(instructor: NotebookNode, config: Config | None = None) -> NotebookNode:
    """Return the same cells without answers, model answers, hidden tests or outputs."""
    notebook = copy.deepcopy(instructor)
    show_points(notebook)
    for step in STEPS:
        notebook, _ = step(config=config or Config()).preprocess(notebook, {})
    return notebook
