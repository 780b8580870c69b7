"""Brightspace's grade export."""

import re

from autograder.intake.gradebooks.base import Column, Gradebook, titles
from autograder.intake.table import Row, format_number


class Brightspace(Gradebook):
    export_steps = "Grades > Enter Grades > Export, with Points grade, Last Name and First Name"
    student_key = "brightspace_id"
    bom = True
    _END = "End-of-Line Indicator"
    _HEADING = re.compile(
        r"(?is)(.*?)[\s_]Points[\s_]Grade[\s_]*(?:<(?:.*?Max.?Points:\s*([\d.,]+))?.*>)?"
    )

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        marked = "endoflineindicator" in titles(row) or any(map(Brightspace._HEADING.match, row))
        return len(row) > 1 and (
            "orgdefinedid" in titles(row) or ("username" in titles(row) and marked)
        )

    def locate(self) -> None:
        self.table.respell("OrgDefinedId", "Username", self._END)
        self.identifiers = self.table.find_all("OrgDefinedId", "Username", "Email")
        self.names = self.table.find_all("First Name", "Last Name")
        if self._END not in self.table.header:
            self.table.insert(len(self.table.header), self._END, "#")

    def columns(self) -> list[Column]:
        matches = enumerate(map(self._HEADING.fullmatch, self.table.header))
        return [Column(index, match[1], match[2] or "") for index, match in matches if match]

    def add_column(self, title: str, max_points: float) -> tuple[Column, str]:
        index = self.table.header.index(self._END)
        self.table.insert(index, f"{title} Points Grade")
        return Column(index, title, format_number(max_points)), (
            "When importing, tick 'Create new grade item' and give it "
            f"{format_number(max_points)} maximum points."
        )
