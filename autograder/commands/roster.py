"""`lowrank roster`: import the class from a roster, or list it."""

from collections.abc import Iterator
from pathlib import Path

from autograder.commands.refresh import refresh_results
from autograder.commands.summaries import groups_summary, roster_summary
from autograder.commands.terminal import tell
from autograder.course.folder import Course
from autograder.course.people import ClassList, read_class, write_class
from autograder.course.settings import read_settings
from autograder.intake.people.groups import read_groups, set_groups
from autograder.intake.people.listing import read_listing
from autograder.intake.people.merge import check_roster, merge

COLUMNS = "id or login, name, email, and optionally group"


def run(file: Path | None, course: Path) -> None:
    opened = Course.open(course)
    if file is None:
        tell(*_listed(read_class(opened)))
        return
    read_settings(opened)
    with opened.locked():
        class_list, listing = read_class(opened), read_listing(file, COLUMNS)
        check_roster(listing)
        merged = merge(opened, class_list, listing, "", is_whole=True)
        told = [*roster_summary(merged), *listing.notes]
        if not listing.roster.names:
            told.append(f"{file} has no column `name`, so new students are named by their ids.")
        if groups := read_groups(listing, merged.by_line):
            told += groups_summary(class_list, "", set_groups(opened, class_list, groups, ""))
        write_class(opened, class_list)
        tell(f"The class has {sum(person.listed for person in class_list.people)} students.", *told)
        refresh_results(opened, opened.assignments())


def _listed(class_list: ClassList) -> Iterator[str]:
    if not class_list.people:
        yield "No roster has been imported. Run `lowrank roster FILE`."
        return
    rows = [["id", "name", "contact", "group", ""]]
    for person in sorted(class_list.people, key=lambda person: person.id.casefold()):
        group = class_list.groups.get(person.id, "")
        state = "" if person.listed else "no longer listed"
        rows.append([person.id, person.name, person.contact, group, state])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
