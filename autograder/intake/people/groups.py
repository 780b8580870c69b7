"""Read groups from a table, for the course or for one assignment."""

from collections.abc import Mapping

from autograder.course.folder import Course
from autograder.course.people import ClassList, Groups, Person
from autograder.intake.people.directory import group_key
from autograder.intake.people.listing import Listing


def read_groups(listing: Listing, by_line: Mapping[int, Person]) -> Groups:
    groups: Groups = {}
    spellings: dict[str, str] = {}
    for entry in listing.entries:
        if entry.group and (person := by_line.get(entry.line)):
            group = spellings.setdefault(group_key(entry.group), entry.group)
            if (first := groups.setdefault(person.id, group)) != group:
                raise listing.fault(entry, f'{person.label} is already in the group "{first}"')
    return groups


def set_groups(course: Course, class_list: ClassList, groups: Groups, assignment: str) -> list[str]:
    """Return the assignments that keep the course's earlier groups, since they are collected."""
    if assignment:
        class_list.own_groups[assignment] = groups
        return []
    if groups == class_list.groups:
        return []
    collected = [name for name in course.assignments() if course.students(name)]
    kept = [name for name in collected if class_list.groups and name not in class_list.own_groups]
    class_list.past_groups = dict.fromkeys(kept, class_list.groups) | class_list.past_groups
    class_list.groups = groups
    return kept
