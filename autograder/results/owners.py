"""Whose each submission is: one person's, a group's, or not yet known."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.people import Person
from autograder.course.settings import Deadline, Settings
from autograder.course.submission import FOLDER, Student, Submission, read_submission
from autograder.intake.lms import SYSTEMS
from autograder.intake.people.directory import Directory, labels


@dataclass
class Work:
    """What a person or a group handed in. It is graded and marked once."""

    copies: list[Submission]  # identical; several if more than one member handed it in
    people: list[Person] = field(default_factory=list)  # empty if the class list does not say
    group: str = ""
    is_from_group: bool = False  # it has the group's name, and not a member's
    could_be: list[Person] = field(default_factory=list)  # namesakes who cannot be told apart
    rivals: list[str] = field(default_factory=list)  # other work of the same people
    replaces: list[str] = field(default_factory=list)  # other work that was decided against
    other_marks: list[str] = field(default_factory=list)  # copies that were marked differently
    id_is_taken: bool = False  # another person has its id for the term

    @property
    def ids(self) -> list[str]:
        return [copy.student.id for copy in self.copies]

    @property
    def owners(self) -> list[str]:
        """The ids under which the work counts for the term."""
        return [person.id for person in self.people] or self.ids[:1]

    @property
    def students(self) -> list[Student]:
        """The owners, as this assignment's tables name them."""
        student = self.copies[0].student
        # Namesakes may have had one id in different assignments, and it is now one person's.
        if self.group or self.id_is_taken:
            return [Student(person.id, person.name, FOLDER) for person in self.people]
        return [student]


def find_owners(
    course: Course,
    settings: Settings,
    directory: Directory,
    assignment: str,
    submissions: Mapping[str, Submission],
) -> list[Work]:
    deadline = settings.assignments.get(assignment, Deadline())
    by_owners: dict[tuple[str, ...], list[Work]] = defaultdict(list)
    for name, submission in submissions.items():
        authors = _authors(settings, directory, assignment, submission.student)
        work = _work(submission, authors, directory, assignment, deadline.groups)
        by_owners[tuple(work.owners) if work.people else ("", name)].append(work)
    counts = deadline.counts
    if strangers := sorted(set(counts) - submissions.keys()) if submissions else []:
        raise UserError(
            f'In course.toml, `counts` of {assignment} names "{strangers[0]}", which is not the '
            "id of a submission. Take the id from scores.csv."
        )
    found = []
    for works in by_owners.values():
        found += _join_copies(course, assignment, works, counts) if len(works) > 1 else works
    return _one_for_each_person(found, counts)


def _one_for_each_person(found: list[Work], counts: list[str]) -> list[Work]:
    """Where someone has several pieces of work, keep the chosen one, or mark them as rivals."""
    by_person = defaultdict(list)
    for work in found:
        for person in work.people:
            by_person[person].append(work)
    for person, works in by_person.items():
        chosen = [work for work in works if set(work.ids) & set(counts)]
        for work in works:
            if len(chosen) != 1:
                others = (other.ids[0] for other in works if other is not work)
                work.rivals = sorted({*work.rivals, *others})
            elif work is not chosen[0]:
                work.people = [other for other in work.people if other is not person]
                chosen[0].replaces = sorted({*chosen[0].replaces, *work.ids})
    replaced = {name for work in found for name in work.replaces}
    return [work for work in found if work.people or work.ids[0] not in replaced]


def _work(
    submission: Submission,
    authors: set[Person],
    directory: Directory,
    assignment: str,
    is_group_work: bool | None,
) -> Work:
    student, class_list = submission.student, directory.class_list
    groups = class_list.groups_for(assignment)
    members = directory.members(student.name, assignment) if is_group_work is not False else []
    # Work that has a group's name is the group's, unless that is also the author's name or id.
    if members and authors and SYSTEMS[student.system].by_hand:
        members = []
    if members and not authors & directory.index.named(student.name):
        if authors and authors.isdisjoint(members):
            return Work([submission], could_be=[*authors, *members])
        return Work([submission], members, groups[members[0].id], is_from_group=True)
    if len(authors) != 1:
        return Work([submission], could_be=list(authors))
    (author,) = authors
    if is_group_work is None:
        is_group_work = assignment in class_list.own_groups
    if is_group_work and (group := groups.get(author.id)):
        return Work([submission], directory.members(group, assignment), group)
    return Work(
        [submission],
        [author],
        id_is_taken=directory.by_id.get(student.id, author) is not author,
    )


def _authors(
    settings: Settings, directory: Directory, assignment: str, student: Student
) -> set[Person]:
    if student.id not in settings.work_of:
        return directory.authors(student, assignment)
    typed = settings.work_of[student.id]
    if len(people := directory.typed(typed)) != 1:
        fits = f"could be {labels(people, ' or ')}" if people else "is not in the class list"
        raise UserError(f'In course.toml, under [work_of], "{typed}" {fits}. See `lowrank roster`.')
    return people


def _join_copies(
    course: Course, assignment: str, works: list[Work], counts: list[str]
) -> list[Work]:
    """Join the submissions of the same people that are identical, unless one is chosen."""
    if any(work.ids[0] in counts for work in works):
        return works
    by_content: dict[str, Work] = {}
    for work in works:
        # Of another assignment, only the receipts have been read.
        digest = work.copies[0].digest or read_submission(course, assignment, work.ids[0]).digest
        if (first := by_content.setdefault(digest, work)) is not work:
            first.copies += work.copies
    return list(by_content.values())
