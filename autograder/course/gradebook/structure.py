"""Make the gradebook's list of an assignment's cells agree with its source.

nbgrader's `SaveCells` refuses this once there are submissions. Here all marks stay.
"""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sql
from nbgrader import api, utils

from autograder.course.assignment import Assignment
from autograder.course.errors import UserError
from autograder.course.sheet import Sheet
from labkit.notebooks.labels import grade_id_of


def update_structure(gradebook: api.Gradebook, assignment: Assignment) -> None:
    session = gradebook.db
    stored = session.query(api.Assignment).filter_by(name=assignment.name).one_or_none()
    if stored is None:
        stored = api.Assignment(name=assignment.name, course_id=gradebook.course_id)
        session.add(stored)
    notebooks = {notebook.name: notebook for notebook in stored.notebooks}
    for sheet in assignment.sheets:
        notebook = notebooks.pop(sheet.name, None) or api.Notebook(name=sheet.name)
        session.add(notebook)
        notebook.assignment = stored
        notebook.kernelspec = json.dumps(sheet.instructor.metadata.get("kernelspec", {}))
        _update_cells(session, notebook, list(_cells(sheet)))
    for notebook in notebooks.values():
        _update_cells(session, notebook, [])
        session.execute(sql.delete(api.SubmittedNotebook).filter_by(notebook_id=notebook.id))
        session.delete(notebook)
    session.commit()


def _cells(sheet: Sheet) -> Iterator[tuple[type, str, dict[str, Any]]]:
    """Yield the model, the name and the fields of each row that nbgrader keeps for the cells."""
    for cell in filter(grade_id_of, sheet.cells):
        name = grade_id_of(cell)
        kind = {"cell_type": cell.cell_type}
        graded = kind | {"max_score": float(cell.metadata.nbgrader.get("points", 0))}
        if utils.is_grade(cell):
            yield api.GradeCell, name, graded
        if utils.is_solution(cell):
            yield api.SolutionCell, name, {}
        if utils.is_task(cell):
            yield api.TaskCell, name, graded
        content = {"source": cell.source, "checksum": cell.metadata.nbgrader.checksum}
        yield api.SourceCell, name, kind | content | {"locked": utils.is_locked(cell)}


def _update_cells(session: Any, notebook: api.Notebook, wanted: list[Any]) -> None:
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    stored = {(type(row), row.name): row for row in [*rows, *notebook.source_cells]}
    for model, name, fields in wanted:
        row = stored.pop((model, name), None) or model(name=name, notebook=notebook)
        for field, value in fields.items():
            setattr(row, field, value)
        session.add(row)
    for row in stored.values():
        _refuse_if_marked(session, notebook, row)
        session.execute(sql.delete(api.Grade.__table__).where(api.Grade.cell_id == row.id))
        session.execute(sql.delete(api.Comment.__table__).where(api.Comment.cell_id == row.id))
        session.delete(row)


def _refuse_if_marked(session: Any, notebook: api.Notebook, row: Any) -> None:
    scored = api.Grade.manual_score.is_not(None) | (api.Grade.extra_credit != 0)
    marks = session.query(api.Grade.id).filter(api.Grade.cell_id == row.id, scored).count()
    commented = (api.Comment.cell_id == row.id) & (api.Comment.manual_comment != "")
    if marks or session.query(api.Comment.id).filter(commented).count():
        raise UserError(
            f"The cell {row.name} of {notebook.name} has marks or comments, and is no longer in "
            "the source under that id and type. Put it back, or clear its marks in `lowrank mark`."
        )
