"""Keep what a roster says of each student's work, so that every later command agrees with it."""

from dataclasses import replace
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.submission import (
    EMAIL,
    NAMESAKE,
    Doubt,
    Receipt,
    Student,
    read_receipt,
    write_receipt,
)
from autograder.intake.roster.base import HandIn
from autograder.intake.roster.fill import open_matched


def record_hand_ins(
    course: Course, assignment: str, system: str, path: Path, students: list[Student]
) -> bool:
    """Update the receipts, and return whether any changed. The caller holds the course's lock."""
    roster, matches, _ = open_matched(system, path, students)
    changed = False
    for student, members in matches.found.items():
        if hand_in := roster.hand_in(members[0].rows[0]):
            receipt = read_receipt(course, assignment, student)
            before = repr(receipt)
            if hand_in.email and len(members) == 1:
                keys = receipt.student.keys | {EMAIL: hand_in.email}
                if len(roster.members.named(members[0].name)) > 1:
                    keys[NAMESAKE] = hand_in.email
                receipt.student = replace(receipt.student, keys=keys)
            _record_time(receipt, hand_in)
            if repr(receipt) != before:
                write_receipt(course, assignment, receipt)
                changed = True
    return changed


def _record_time(receipt: Receipt, hand_in: HandIn) -> None:
    time = hand_in.time.isoformat() if hand_in.time else None
    if not hand_in.is_readable:
        receipt.doubt = receipt.doubt or (None if receipt.clock_time else Doubt.UNREADABLE_TIME)
    # An earlier time than the stored one comes from an old roster.
    elif hand_in.has_work and (time or "") >= (receipt.clock_time or ""):
        receipt.clock_time, receipt.late = time, hand_in.late
        receipt.extension = hand_in.extension.isoformat() if hand_in.extension else None
        if time or receipt.doubt is not Doubt.LOST_RECEIPT:
            receipt.doubt = Doubt.DRAFT if hand_in.draft else None
