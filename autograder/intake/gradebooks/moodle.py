"""Moodle's offline grading worksheet."""

import re

from autograder.course.errors import UserError
from autograder.intake.gradebooks.base import Column, Gradebook, titles
from autograder.intake.table import Row, parse_number, squash


class Moodle(Gradebook):
    """The grading worksheet of one assignment, whose headings are in the teacher's language."""

    export_steps = "the assignment > Submissions > Download grading worksheet"
    student_key = "participant"
    _PARTICIPANT = re.compile(r"\D+(\d+)")
    _GRADE = ("Grade", "Bewertung", "Note", "Calificación", "Valutazione", "Cijfer", "Nota")
    _COMMENT = ("Feedback comments", "Feedback als Kommentar")

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        if {"identifier", "grade"} <= titles(row):
            return True
        # In any language there is a "Last modified (grade)", and then "Participant 123".
        first = next((cell.strip() for cell in below if cell.strip()), "")
        bracketed = any(re.search(r"[(（]\D+[)）]\s*$", cell) for cell in row)
        wide = sum(map(bool, row)) >= 5
        return wide and bracketed and bool(Moodle._PARTICIPANT.fullmatch(first))

    def locate(self) -> None:
        table = self.table
        if table.find("Identifier") is not None:
            table.respell("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
        first = table.find("Identifier") or 0
        self._grade = table.find(*self._GRADE) or self._grade_by_shape()
        self.names = table.find_all("Full name")
        if not self.names and not squash(table.header[1]).startswith(("stat", "estad")):
            self.names = [1] if table.find("Identifier") is None else []
        details = [c for c in range(self._grade or 0) if c != first and c not in self.names]
        self.identifiers = [first, *details]
        self.group = table.find("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep")
        self.changeable = table.find("Grade can be changed", "Bewertung kann geändert werden")
        self.comment = table.find(*self._COMMENT)

    def _grade_by_shape(self) -> int | None:
        """Find the column of numbers or blanks that comes just before the one maximum."""
        columns = [set(cells) for cells in zip(*self.table.rows, strict=True)]
        numeric = [all(not cell or parse_number(cell) is not None for cell in c) for c in columns]
        maxima = [
            index
            for index in range(2, len(columns) - 1)
            if numeric[index - 1 : index + 2] == [True, True, False]
            and len(columns[index]) == 1
            and columns[index] != {""}
        ]
        return maxima[0] - 1 if len(maxima) == 1 else None

    def columns(self) -> list[Column]:
        header = self.table.header
        if self._grade is None:
            return [self._column(index) for index in range(2, len(header))]
        return [self._column(self._grade)]

    def _column(self, index: int) -> Column:
        english = self.table.find("Identifier") is not None
        maximum = self.table.find("Maximum grade", "Scale") if english else index + 1
        if maximum is None or maximum >= len(self.table.header):
            return Column(index, self.table.header[index])
        values = (row[maximum] for row in self.table.rows if row[maximum])
        return Column(index, self.table.header[index], next(values, ""))

    def check(self, column: Column) -> None:
        if "\n" in column.maximum or self.table.find("Scale") is not None:
            raise UserError(
                "This Moodle assignment is graded on a scale. Set its grade type to Point and "
                "download the worksheet again."
            )

    def is_student(self, row: Row) -> bool:
        return bool(self.key(row))

    def key(self, row: Row) -> str:
        match = self._PARTICIPANT.fullmatch(row[self.identifiers[0]])
        return match[1] if match else ""
