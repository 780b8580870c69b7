"""Share the unmarked answers among markers as offline files, and read the marks that come back."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.gradebook.mark_log import Given
from autograder.marking.desk import Json
from autograder.marking.page import page_html
from autograder.marking.room import MarkingRoom

MOST_MARKERS = 200
LARGEST_FILE = 50 * 2**20


class MarksFile(BaseModel):
    lowrank_marks: Literal[1]
    marks: list[Given]


def marker_names(typed: str) -> list[str]:
    """Read `3` as three numbered markers, and `ann, bo` as two named ones."""
    if typed.strip().isdecimal():
        names = [f"marker-{n}" for n in range(1, min(int(typed), MOST_MARKERS + 1) + 1)]
    else:
        names = [name.strip() for name in re.split("[,;]", typed) if name.strip()]
    is_plain = all(re.fullmatch(r"\w[\w .'-]{0,60}", name) for name in names)
    if not (
        is_plain and 0 < len({name.casefold() for name in names}) == len(names) <= MOST_MARKERS
    ):
        raise UserError(
            f"--split takes a number from 1 to {MOST_MARKERS}, or different names with commas "
            f"between them, not {typed!r}."
        )
    return names


def split(room: MarkingRoom, markers: list[str]) -> dict[Path, int]:
    """Give each marker equally many answers, from few questions. Return the counts."""
    waiting = list(_waiting(room))
    if not waiting:
        raise UserError("No answer is waiting for a mark.")
    written = {}
    for number, marker in enumerate(markers):
        share = waiting[
            len(waiting) * number // len(markers) : len(waiting) * (number + 1) // len(markers)
        ]
        questions: dict[int, Json] = {}
        for question, view in share:
            questions.setdefault(id(question), question | {"views": []})["views"].append(view)
        if share:
            settings = {
                "marker": marker,
                "store": f"{room.id}/{marker}",
                "questions": [*questions.values()],
            }
            write_whole(
                file := room.course.root / "marking" / f"{marker}.html", page_html(settings)
            )
            written[file] = len(share)
    return written


def _waiting(room: MarkingRoom) -> Iterator[tuple[Json, Json]]:
    """A disputed mark stays with the instructor."""
    for name in room.names:
        with room.desk(name) as desk:
            for listed in desk.overview():
                key = listed["question"]
                question = listed | desk.describe(key)
                views = desk.waiting_views(key)
                yield from ((question, view) for view in views if not view["disputes"])


def read_marks(file: Path) -> list[Given]:
    advice = 'Give the .json file that "Download marks" saves.'
    if file.stat().st_size > LARGEST_FILE:
        raise UserError(f"{file} is larger than {LARGEST_FILE // 2**20} MB. {advice}")
    try:
        return MarksFile.model_validate_json(file.read_text("utf-8-sig", "replace")).marks
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"][:1] != ("marks",):
            kind = (
                "is the page itself, which holds no marks"
                if file.suffix == ".html"
                else "is damaged, or is not a file of marks"
            )
            raise UserError(f"{file} {kind}. {advice}") from None
        place = ".".join(map(str, fault["loc"]))
        raise UserError(f"{file} is damaged at {place}: {fault['msg']}. {advice}") from None
