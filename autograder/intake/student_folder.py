"""One student's folder in `submitted/` and their receipt: which attempt counts, and its time."""

from dataclasses import replace
from datetime import UTC

from autograder.course.assignment import Assignment
from autograder.course.files import digest, digest_of_files, files_in, mirror, write_whole
from autograder.course.submission import (
    TIMESTAMP,
    Chooser,
    Doubt,
    Student,
    is_notebook,
    read_receipt,
    write_receipt,
)
from autograder.intake.download.records import Attempt
from autograder.intake.lms import SYSTEMS
from autograder.intake.stored_files import (
    Stored,
    files_to_grade,
    flat_names,
    may_be_notebook,
    may_hold_notebook,
    with_side_files,
)


class StudentFolder:
    def __init__(self, assignment: Assignment, student: Student, choose: Chooser) -> None:
        self._assignment, self._choose = assignment, choose
        self._folder = assignment.course.submitted(assignment.name, student.id)
        self._originals = assignment.course.originals(assignment.name) / student.id
        self._lms = SYSTEMS[student.system]
        self.receipt = read_receipt(assignment.course, assignment.name, student.id)
        self.changed = False

    def take(self, attempts: list[Attempt], on_purpose: bool, saved: float) -> list[bool]:
        """Store a download's attempts, given oldest first, and return whether each one counts.

        The last with a notebook counts, and those after it are put beside that notebook.
        `on_purpose` is for a notebook that the instructor gave by itself. `saved` is when the
        download was saved.
        """
        before, counts = repr(self.receipt), [False] * len(attempts)
        labels = [_label(attempt) for attempt in attempts]
        newest_first = range(len(attempts))[::-1]
        main = next((n for n in newest_first if may_hold_notebook(attempts[n], self._choose)), -1)
        if main < 0 and not any(map(is_notebook, files_in(self._folder))):
            main = len(attempts) - 1
        if main >= 0:
            counts[main] = self._replace(attempts[main], labels[main], on_purpose)
        for later in range(main + 1, len(attempts)):
            counts[later] = self._add(attempts[later], labels[later])
        if main >= 0 and counts[main]:
            self._doubt_order(attempts, main)
        if not self._lms.key_lasts and any(counts) and saved > self.receipt.downloaded:
            self.receipt.downloaded = saved
            if self.receipt.doubt is Doubt.NEWER_WORK:
                self.receipt.doubt, self.receipt.clock_time = Doubt.TIME_NOT_READ, None
        if self.changed or repr(self.receipt) != before:
            write_receipt(self._assignment.course, self._assignment.name, self.receipt)
        # Last, so that originals with no receipt beside them always mean a receipt that was lost.
        for attempt, label in zip(attempts, labels, strict=True):
            for name, file in zip(flat_names(attempt.uploads), attempt.uploads, strict=True):
                if not (self._originals / label / name).exists():
                    write_whole(self._originals / label / name, file.read())
        return counts

    def _replace(self, attempt: Attempt, label: str, on_purpose: bool) -> bool:
        receipt, by_hand = self.receipt, self._lms.by_hand
        present = files_in(self._folder)
        has_notebook = bool(receipt.problem) or any(map(may_be_notebook, present))
        last = "".join(receipt.attempts[-1:]) if by_hand else receipt.from_lms
        is_lost = receipt.doubt is Doubt.LOST_RECEIPT
        if is_lost and label in receipt.attempts and not on_purpose:
            # Only the files themselves can tell whether this is the attempt that counted.
            self._set_student(attempt)
            stored, work = self._files_of(attempt), self._work()
            if has_notebook and not stored.files.items() <= work.items():
                return False
            self._place(replace(stored, files=work | stored.files), attempt, label)
        elif label != last or is_lost or not self._folder.exists():
            is_older = not on_purpose and self._is_older(attempt, label)
            if (
                is_older
                and present
                and (has_notebook or not may_hold_notebook(attempt, self._choose))
            ):
                return False
            stored = self._files_of(attempt)
            if is_older or on_purpose:
                stored.files = self._work_to_keep() | stored.files
            elif receipt.given_time and label != last:
                # That was the time of other work. An LMS says below what it knows of this one.
                receipt.retire_given_time(self._assignment.settings)
                receipt.doubt = Doubt.TIME_NOT_READ
            self._place(stored, attempt, label)
        self._set_student(attempt)
        if not by_hand:
            self._set_time(attempt, label)
        return receipt.attempts[-1:] == [label]

    def _add(self, attempt: Attempt, label: str) -> bool:
        """Put an attempt with no notebook beside the notebook, which keeps its own time."""
        receipt, key = self.receipt, f"{label} {attempt.order}"
        if self._is_earlier(attempt):
            return False
        if attempt.files and (self.changed or key not in receipt.added):
            self._keep_files_put_by_hand()
            stored = with_side_files(self._work(), attempt, self._assignment, [])
            names = ", ".join(flat_names(attempt.uploads))
            when = f", on {attempt.clock_time:%Y-%m-%d at %H:%M}" if attempt.clock_time else ""
            note = f"Handed in after the notebook{when or ', and late' * attempt.late}: {names}."
            stored.notes = [*receipt.notes, note]
            stored.set_aside += receipt.set_aside
            self._write(stored, keep_time=True)
            receipt.added = [*(other for other in receipt.added if other != key), key]
            self._set_student(attempt, is_newest=True)
            if attempt.clock_time:
                receipt.added_time = max(attempt.clock_time.isoformat(), receipt.added_time or "")
        if key == "".join(receipt.added[-1:]) and self._lms.marks_late_work:
            receipt.added_late = attempt.late
        return True

    def _is_older(self, attempt: Attempt, label: str) -> bool:
        """Use the LMS's order if the two differ in it, and else whether this was seen before."""
        if self._is_comparable(attempt) and attempt.order != self.receipt.order:
            return self._is_earlier(attempt)
        return label in self.receipt.attempts

    def _is_earlier(self, attempt: Attempt) -> bool:
        return self._is_comparable(attempt) and attempt.order < self.receipt.order

    def _is_comparable(self, attempt: Attempt) -> bool:
        same_lms = attempt.student.system == self.receipt.student.system
        return same_lms and bool(attempt.order and self.receipt.order)

    def _doubt_order(self, attempts: list[Attempt], main: int) -> None:
        """If a time cannot be read, any of the attempts may be the newest."""
        if any(attempt.unreadable_time for attempt in attempts[: main + 1]):
            others = [name for a in attempts[:main] for name in flat_names(a.uploads)]
            self.receipt.set_aside = list(dict.fromkeys(self.receipt.set_aside + others))
            self.receipt.doubt = self.receipt.doubt or Doubt.UNREADABLE_TIME

    def _set_student(self, attempt: Attempt, is_newest: bool = False) -> None:
        """A file given by hand replaces the work, but not what the LMS said of the student."""
        known = self.receipt.student
        if self._lms.by_hand and not SYSTEMS[known.system].by_hand:
            return
        # Feedback goes to the newest upload, which may be one that was added to this attempt.
        if is_newest or self.changed or not self.receipt.added:
            self.receipt.student = attempt.student

    def _set_time(self, attempt: Attempt, label: str) -> None:
        receipt, is_new = self.receipt, label != self.receipt.from_lms
        if not is_new and self._is_earlier(attempt):
            return
        if is_new:
            receipt.added_time, receipt.added_late = None, False
            receipt.replaced_time = max(receipt.clock_time or "", receipt.replaced_time)
        receipt.from_lms, receipt.order = label, attempt.order
        if self._lms.marks_late_work:
            receipt.late = attempt.late
        # Where the download gives no time, one that a roster gave holds until new work comes.
        if is_new or self._lms.gives_times:
            clock_time = attempt.clock_time.isoformat() if attempt.clock_time else None
            tells_lateness = self._lms.gives_times or self._lms.marks_late_work
            if tells_lateness:
                receipt.doubt = Doubt.UNREADABLE_TIME if attempt.unreadable_time else None
            elif receipt.doubt is not Doubt.LOST_RECEIPT:
                receipt.doubt = Doubt.TIME_NOT_READ
            if attempt.clock_time and (self.changed or clock_time != receipt.clock_time):
                in_utc = self._assignment.settings.aware(attempt.clock_time).astimezone(UTC)
                receipt.stamp = f"{in_utc:%Y-%m-%d %H:%M:%S.%f} UTC"
                write_whole(self._folder / TIMESTAMP, receipt.stamp)  # where nbgrader looks
            receipt.clock_time = clock_time

    def _files_of(self, attempt: Attempt) -> Stored:
        return files_to_grade(attempt, self._assignment, self._choose)

    def _work(self) -> dict[str, bytes]:
        files = files_in(self._folder)
        return {name: file.read_bytes() for name, file in files.items() if name != TIMESTAMP}

    def _work_to_keep(self) -> dict[str, bytes]:
        """Return what stays when only a notebook is replaced: side files, and the other sheets."""
        sheets = {f"{sheet.name}.ipynb" for sheet in self._assignment.sheets}
        others = sheets if len(sheets) > 1 else set()
        return {n: work for n, work in self._work().items() if n in others or not is_notebook(n)}

    def _place(self, stored: Stored, attempt: Attempt, label: str) -> None:
        receipt = self.receipt
        self._keep_files_put_by_hand()
        self._write(stored, keep_time=self._lms.by_hand)
        receipt.attempts = [*(other for other in receipt.attempts if other != label), label]
        receipt.problem = attempt.problem

    def _write(self, stored: Stored, keep_time: bool) -> None:
        stamp = files_in(self._folder).get(TIMESTAMP) if keep_time else None
        self._folder.mkdir(parents=True, exist_ok=True)
        mirror(self._folder, stored.files | ({TIMESTAMP: stamp.read_bytes()} if stamp else {}))
        self.receipt.notes = list(dict.fromkeys(stored.notes))
        self.receipt.set_aside = list(dict.fromkeys(stored.set_aside))
        self.receipt.placed, self.changed = self._digest(), True

    def _digest(self) -> str:
        files = files_in(self._folder)
        return digest_of_files({name: file for name, file in files.items() if name != TIMESTAMP})

    def _keep_files_put_by_hand(self) -> None:
        """Before files are replaced, keep any that came some other way than through a download."""
        if (found := self._digest()) != self.receipt.placed:
            self.receipt.forget_upload()
            for name, file in files_in(self._folder).items():
                write_whole(self._originals / f"found-{found[:10]}" / name, file.read_bytes())


def _label(attempt: Attempt) -> str:
    """Return the name of an attempt's folder in `originals/`."""
    return digest([*(file.read() for file in attempt.uploads), attempt.problem or ""])[:12]
