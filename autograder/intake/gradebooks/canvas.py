"""Canvas's gradebook export."""

import re

from autograder.intake.gradebooks.base import Column, Gradebook, titles
from autograder.intake.table import Row, format_number, squash


class Canvas(Gradebook):
    export_steps = "Grades > Export > Export Entire Gradebook"
    student_key = "canvas_id"
    _IDENTIFIERS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
    _DETAILS = ("Student", "LastName", "FirstName", "Section", "Root Account", *_IDENTIFIERS)
    _COMPUTED = re.compile(r"(?i)(Current|Final|Override) (Score|Points|Grade|Status)")

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        return {"student", "id"} <= titles(row) or {"lastname", "id", "section"} <= titles(row)

    def locate(self) -> None:
        self.table.respell(*self._DETAILS)
        self.identifiers = self.table.find_all(*self._IDENTIFIERS)
        self.names = self.table.find_all("Student") or self.table.find_all("FirstName", "LastName")
        self._points: Row | None = None
        for row in self.table.rows:
            described = "pointspossible" in squash(self.name(row)) or "(read only)" in row
            if described and not self.key(row) and self._points is None:
                self._points = row
                row[min(self.names)] = "    Points Possible"
            if row is self._points or not (self.name(row) or self.key(row)):
                self.preamble.append(row)

    def columns(self) -> list[Column]:
        found = []
        for index, heading in enumerate(self.table.header):
            maximum = self._points[index] if self._points else ""
            computed = self._COMPUTED.search(heading) or squash(maximum) == "readonly"
            if heading and heading not in self._DETAILS and not computed:
                found.append(Column(index, re.sub(r"\s*[(（]\d+[)）]$", "", heading), maximum))
        return found

    def add_column(self, title: str, max_points: float) -> tuple[Column, str]:
        if self._points is None:
            self._points = [""] * len(self.table.header)
            self._points[min(self.names)] = "    Points Possible"
            self.table.rows.insert(0, self._points)
        taken = self.table.find_all(*self._DETAILS) + [column.index for column in self.columns()]
        index = max(taken) + 1
        self.table.insert(index, title)
        self._points[index] = format_number(max_points)
        return Column(
            index, title, self._points[index]
        ), "When Canvas asks what it is, choose 'A new assignment'."
