"""The edition of each spec that an assignment was last released or graded with.

The gradebook keeps a copy of every test cell, so this outlives a damaged or deleted notebook.
"""

import sqlalchemy as sql
from nbgrader import api

from autograder.course.cells import editions_in
from autograder.course.folder import Course
from autograder.course.gradebook.connection import open_gradebook


def stored_editions(course: Course, assignment: str) -> dict[str, int]:
    if not course.gradebook.exists():
        return {}
    sources = (
        sql.select(api.SourceCell.source)
        .join(api.Notebook)
        .join(api.Assignment)
        .where(api.Assignment.name == assignment, api.SourceCell.cell_type == "code")
    )
    with open_gradebook(course) as gradebook:
        return editions_in(filter(None, gradebook.db.scalars(sources)))
