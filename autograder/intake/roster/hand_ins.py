"""Keep what a roster says of each student's work, so that every later command agrees with it."""

from datetime import UTC, datetime

from autograder.course.assignment import Assignment
from autograder.course.submission import Doubt, Receipt, read_receipt, write_receipt
from autograder.intake.roster.base import HandIn, Roster
from autograder.intake.roster.matching import Matches


def record_hand_ins(assignment: Assignment, roster: Roster, matches: Matches) -> None:
    """Update the receipts. The caller holds the course's lock."""
    course, name = assignment.course, assignment.name
    for student, members in matches.found.items():
        # A group has the latest extension of any member.
        hand_ins = filter(None, (roster.hand_in(member.rows[0]) for member in members))
        if hand_in := max(hand_ins, key=lambda each: str(each.extension or ""), default=None):
            receipt = read_receipt(course, name, student)
            before = repr(receipt)
            if _is_newer_than_download(assignment, receipt, hand_in):
                receipt.doubt = Doubt.NEWER_WORK
            else:
                _record_time(receipt, hand_in)
            if repr(receipt) != before:
                write_receipt(course, name, receipt)


def _is_newer_than_download(assignment: Assignment, receipt: Receipt, hand_in: HandIn) -> bool:
    folder = assignment.course.originals(assignment.name) / receipt.student.id / receipt.from_lms
    if not (hand_in.time and hand_in.has_work and receipt.from_lms and folder.exists()):
        return False
    time = assignment.settings.aware(hand_in.time)
    if time.timestamp() <= (receipt.downloaded or folder.stat().st_mtime):
        return False
    # A time in the future shows only that a clock is wrong, unless it has moved since it was read.
    has_moved = receipt.clock_time and receipt.clock_time < hand_in.time.isoformat()
    return time <= datetime.now(UTC) or bool(has_moved and receipt.doubt is not Doubt.DRAFT)


def _record_time(receipt: Receipt, hand_in: HandIn) -> None:
    time = hand_in.time.isoformat() if hand_in.time else None
    if not hand_in.is_readable:
        if receipt.doubt in (None, Doubt.TIME_NOT_READ):
            receipt.doubt = None if receipt.clock_time else Doubt.UNREADABLE_TIME
        return
    # An old roster gives a time before the stored one, or that of the work that was replaced.
    is_old = (time or "") < (receipt.clock_time or "") or "" < (time or "") <= receipt.replaced_time
    if hand_in.has_work and not is_old:
        receipt.clock_time, receipt.late = time, hand_in.late
        receipt.extension = hand_in.extension.isoformat() if hand_in.extension else None
        if time or receipt.doubt is not Doubt.LOST_RECEIPT:
            receipt.doubt = Doubt.DRAFT if hand_in.draft else None
