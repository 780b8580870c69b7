"""Open a course's gradebook, making it first if needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from nbgrader.api import Base, Gradebook
from nbgrader.dbutil import ALEMBIC_DIR

from autograder.course.errors import UserError
from autograder.course.files import UNFINISHED
from autograder.course.folder import Course

# Verdicts live beside nbgrader's tables, so that one transaction stores them with the scores.
OUR_TABLES = sql.MetaData()
RESULTS = sql.Table(
    "lowrank_result",
    OUR_TABLES,
    sql.Column("assignment", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("result", sql.Text, nullable=False),
)
# A digest of each `scores.csv` that was written from this gradebook.
WRITTEN = sql.Table(
    "lowrank_scores_file",
    OUR_TABLES,
    sql.Column("assignment", sql.Text, primary_key=True),
    sql.Column("digest", sql.Text, primary_key=True),
)
# Every mark that was given, in order. The one that counts is also in nbgrader's own tables.
MARKS = sql.Table(
    "lowrank_mark",
    OUR_TABLES,
    sql.Column("number", sql.Integer, primary_key=True),
    sql.Column("assignment", sql.Text, nullable=False),
    sql.Column("student", sql.Text, nullable=False),
    sql.Column("question", sql.Text, nullable=False),
    sql.Column("state", sql.Text, nullable=False),
    sql.Column("mark", sql.Text, nullable=False),
    sql.Index("lowrank_mark_place", "assignment", "question", "student"),
)
# The rubric lines that markers have added, or whose points they have changed.
RUBRIC = sql.Table(
    "lowrank_rubric",
    OUR_TABLES,
    sql.Column("assignment", sql.Text, primary_key=True),
    sql.Column("question", sql.Text, primary_key=True),
    sql.Column("line", sql.Text, primary_key=True),
    sql.Column("points", sql.Float, nullable=False),
    sql.Column("added", sql.Boolean, nullable=False),
)
# nbgrader leaves these unindexed, so that without them each write slows as the term goes on.
FOREIGN_KEYS = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
    "submitted_assignment": "student_id",
}


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    try:
        if not course.gradebook.exists():
            _refuse_if_graded(course)
            _create(course.gradebook)
        with Gradebook(_url(course.gradebook)) as gradebook:
            OUR_TABLES.create_all(gradebook.db.connection())
            for table, column in FOREIGN_KEYS.items():
                index = f"CREATE INDEX IF NOT EXISTS lowrank_{table} ON {table} ({column})"
                gradebook.db.execute(sql.text(index))
            gradebook.db.commit()
            yield gradebook
    except sql.exc.DatabaseError as error:
        raise UserError(
            f"{course.gradebook}: {error.orig}. What it held before is unchanged. "
            "Fix the cause and run the command again."
        ) from error


def _refuse_if_graded(course: Course) -> None:
    patterns = ["results/*/scores.csv", *["autograded/*/*"] * course.format_file.exists()]
    if found := next((path for pattern in patterns for path in course.root.glob(pattern)), None):
        raise UserError(
            f"{course.gradebook} is missing. It holds the marks, and {found} shows that work was "
            "graded. Put the gradebook back from a backup. To start again with no marks, "
            "rename the results/ and autograded/ folders. Nothing was changed."
        )


def _url(file: Path) -> sql.URL:
    return sql.URL.create("sqlite", database=str(file), query={"timeout": "60"})


def _create(file: Path) -> None:
    """Make an empty gradebook. nbgrader's way needs `alembic` on the PATH, and can stop halfway."""
    from alembic.script import ScriptDirectory

    version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    draft = file.with_name(file.name + UNFINISHED)
    draft.unlink(missing_ok=True)
    engine = sql.create_engine(_url(draft), poolclass=sql.NullPool)
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        connection.execute(sql.text("CREATE TABLE alembic_version (version_num VARCHAR(32))"))
        connection.execute(sql.text("INSERT INTO alembic_version VALUES (:v)"), {"v": version})
    draft.replace(file)
