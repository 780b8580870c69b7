"""Blackboard's Grade Center download."""

import re

from autograder.course.errors import UserError
from autograder.intake.gradebooks.base import Column, Gradebook, titles
from autograder.intake.table import Row, format_number


class Blackboard(Gradebook):
    export_steps = "Grade Center > Work Offline > Download"
    student_key = "username"
    bom = quote_all = True
    _HEADING = re.compile(r"(?s)(.*?)\s*(?:\[[^\[\]:]*:([^\[\]]*)\])?\s*\|\s*\d+")

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        return "username" in titles(row) and (
            any(map(Blackboard._HEADING.fullmatch, row))
            or not titles(row).isdisjoint({"studentid", "lastaccess", "availability", "lastname"})
        )

    def locate(self) -> None:
        self.table.respell("Username", "Last Name", "First Name", "Student ID")
        self.identifiers = self.table.find_all("Username", "Student ID", "Email")
        self.names = self.table.find_all("First Name", "Last Name")
        if len(self.columns()) == 1:
            self.comment = self.table.find("Feedback to Learner")

    def columns(self) -> list[Column]:
        found = []
        for index, heading in enumerate(self.table.header):
            match = self._HEADING.fullmatch(heading)
            points = (match and match[2]) or ""
            if match and "up to" not in points.lower():  # "up to" marks a calculated total
                found.append(Column(index, match[1], re.sub(r"[^\d.,]", "", points)))
        return found

    def check(self, column: Column) -> None:
        heading = self.table.header[column.index]
        if re.search(r"(?i)\d (Percentage|Letter|Complete/Incomplete)\]", heading):
            raise UserError(
                f"The column {heading!r} does not show points. In Blackboard, set its primary "
                "display to Score and download the roster again."
            )

    def add_column(self, title: str, max_points: float) -> tuple[Column, str]:
        self.table.insert(len(self.table.header), title)
        return Column(len(self.table.header) - 1, title, format_number(max_points)), (
            "Blackboard makes it a text column worth 0 points: after the upload, edit it to "
            f"show a Score out of {format_number(max_points)}."
        )
