"""Bring a roster into the class list. Ids and e-mail addresses decide who is who, then names."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.course.folder import Course
from autograder.course.people import EMAIL, LOGIN, NUMBER, ClassList, Person
from autograder.course.submission import Student, read_receipt
from autograder.intake.lms import SYSTEMS
from autograder.intake.lms.base import name_as_id
from autograder.intake.names import collision_key, free_id, safe_id, words
from autograder.intake.people.directory import Directory, labels
from autograder.intake.people.listing import Entry, Listing
from autograder.intake.roster.members import By, fold


@dataclass
class Merged:
    by_line: dict[int, Person] = field(default_factory=dict)
    added: list[Person] = field(default_factory=list)
    renamed: list[Person] = field(default_factory=list)
    dropped: list[Person] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)  # a sentence for each row that was left out


def check_roster(listing: Listing) -> None:
    """Refuse a roster in which a row identifies nobody, or two people share an identifier."""
    seen: dict[tuple[str, str], Entry] = {}
    for entry in listing.entries:
        if not (entry.keys or (entry.participant and entry.name)):
            raise listing.fault(entry, "there is no id, login or e-mail address")
        if listing.roster.names and not entry.name:
            raise listing.fault(entry, "there is no name")
        for key, value in entry.keys.items():
            if _identity(first := seen.setdefault((key, fold(value)), entry)) != _identity(entry):
                raise listing.fault(entry, f'"{value}" is also in line {first.line}, which differs')


def merge(
    course: Course, class_list: ClassList, listing: Listing, assignment: str, is_whole: bool
) -> Merged:
    """Change `class_list`. Only a roster that `is_whole` says who is no longer in the class."""
    rows = defaultdict(list)
    for entry in listing.entries:
        if entry.name or entry.keys:  # Anonymous marking gives neither.
            rows[_identity(entry)].append(entry)
    entries, merged = [same[0] for same in rows.values()], Merged()
    candidates = _candidates(Directory(class_list), entries, assignment)
    claims = Counter(person for people in candidates for person in people)
    for entry, people in zip(entries, candidates, strict=True):
        if len(people) > 1 or any(claims[person] > 1 for person in people):
            merged.unclear.append(
                f"Line {entry.line} ({entry.name}) is left out: it, or another line, could be "
                f"{labels(people, ' or ')}. Import a CSV that has those ids in a column `id`, "
                "beside each one's e-mail address or login."
            )
            continue
        person = next(iter(people), None) or Person("", entry.name)
        if not people:
            merged.added.append(person)
        elif entry.name and sorted(words(entry.name)) != sorted(words(person.name)):
            person.former_names, person.name = [*person.former_names, person.name], entry.name
            merged.renamed.append(person)
        # An id of the course, given to say who is meant, does not replace a student number.
        is_ours = entry.keys.get(NUMBER) == person.id and NUMBER in person.keys
        person.keys |= {k: v for k, v in entry.keys.items() if not (is_ours and k == NUMBER)}
        if entry.participant:
            person.participants = sorted(
                {*person.participants, f"{assignment}/{entry.participant}"}
            )
        merged.by_line |= {same.line: person for same in rows[_identity(entry)]}
    for person in class_list.people if is_whole else []:
        if person.listed != (person in claims):
            (merged.dropped if person.listed else merged.added).append(person)
            person.listed = not person.listed
    if new := [person for person in merged.added if not person.id]:
        class_list.people += new
        _give_ids(course, class_list, new)
    return merged


def _identity(entry: Entry) -> tuple[str, ...]:
    """One person may be listed twice, once for each section."""
    return entry.name, entry.participant, *map(fold, entry.keys.values())


def _candidates(directory: Directory, entries: list[Entry], assignment: str) -> list[set[Person]]:
    by_key = [_by_key(directory, entry, assignment) for entry in entries]
    taken = set().union(*by_key)
    return [
        people or {p for p in directory.index.named(entry.name) - taken if not _differ(p, entry)}
        for entry, people in zip(entries, by_key, strict=True)
    ]


def _by_key(directory: Directory, entry: Entry, assignment: str) -> set[Person]:
    index, named = directory.index, directory.index.named(entry.name)
    found, alike = [], directory.participant(assignment, entry.participant) & named
    for key, value in entry.keys.items():
        holders = index.find(By.ID, value) | set(filter(None, [directory.by_id.get(value)]))
        if value.isdecimal():  # Two systems may give one number to different people.
            holders = {p for p in holders if p in named or _same(p.keys.get(key, ""), value)}
        found += [holders] if holders else []
        alike |= index.find(By.MAILBOX, value) | index.find(By.ID, value.partition("@")[0])
    if found:
        return set.intersection(*found) or set().union(*found)
    return {person for person in alike & named if not _differ(person, entry)}


def _same(stored: str, value: str) -> bool:
    return fold(stored).lstrip("0") == fold(value).lstrip("0")


def _differ(person: Person, entry: Entry) -> bool:
    return any(not _same(person.keys.get(key, value), value) for key, value in entry.keys.items())


def _give_ids(course: Course, class_list: ClassList, new: list[Person]) -> None:
    """Someone who has handed in keeps the id of their first work."""
    directory = Directory(class_list)
    in_class = {collision_key(person.id) for person in class_list.people}
    taken = set(in_class)
    for assignment in course.assignments():
        for work in course.students(assignment):
            taken.add(collision_key(work))
            student = read_receipt(course, assignment, work).student
            person, *others = directory.authors(student, assignment) or [None]
            if person and not (others or person.id or collision_key(work) in in_class):
                person.id = work
                in_class.add(collision_key(work))
                remember_key(person, student)
    names = Counter(person.name for person in class_list.people)
    for person in new:
        mailbox = person.keys.get(EMAIL, "").partition("@")[0]
        own_name = name_as_id(person.name) if person.name and names[person.name] == 1 else ""
        wanted = [
            person.keys.get(LOGIN),
            person.keys.get(NUMBER),
            own_name,
            mailbox,
            person.contact,
        ]
        best = next(filter(None, wanted), None) or name_as_id(person.name)
        person.id = person.id or free_id(safe_id(best), taken)
        person.name = person.name or person.id


def remember_key(person: Person, student: Student) -> None:
    """Keep the LMS's id of a person who was found by name, to tell them from a later namesake."""
    lms = SYSTEMS[student.system]
    if lms.key_lasts and not lms.by_hand and lms.key in student.keys:
        person.keys.setdefault(lms.key, student.keys[lms.key])
