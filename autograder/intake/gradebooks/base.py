"""What every system's roster has: students in rows, and grades in columns."""

from dataclasses import dataclass

from autograder.intake.table import Row, Table, squash


@dataclass(frozen=True)
class Column:
    """A column that can take grades."""

    index: int
    title: str  # without the id or the points that the LMS adds
    maximum: str = ""


class Gradebook:
    """A roster. Subclasses say what its columns mean."""

    export_steps: str
    student_key: str  # the entry of `Student.keys` that the first identifier column holds
    bom = False
    quote_all = False

    def __init__(self, table: Table) -> None:
        self.table = table
        self.identifiers: list[int] = []  # ids, logins and e-mail; the LMS's own key is first
        self.names: list[int] = []  # given name first
        self.comment: int | None = None
        self.changeable: int | None = None
        self.group: int | None = None
        self.preamble: list[Row] = []  # rows that describe the columns
        self.locate()

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        raise NotImplementedError

    def locate(self) -> None:
        raise NotImplementedError

    def columns(self) -> list[Column]:
        raise NotImplementedError

    def add_column(self, title: str, max_points: float) -> tuple[Column, str]:
        """Return the new column, and what the instructor must do about it."""
        raise NotImplementedError

    def check(self, column: Column) -> None:
        """Refuse a column in which the LMS would not read a number as points."""

    def is_student(self, row: Row) -> bool:
        """Tell a student from a total or a remark that someone typed below the table."""
        alone = sum(map(bool, row)) == 1 and len(row) > 3
        return any(row[column] for column in self.identifiers) and not alone

    def key(self, row: Row) -> str:
        return row[self.identifiers[0]].removeprefix("#")

    def name(self, row: Row) -> str:
        return " ".join(row[column] for column in self.names).strip()


def titles(row: Row) -> set[str]:
    return set(map(squash, row))
