"""`lowrank groups`: set the groups of the course, or of one assignment, from a CSV."""

from pathlib import Path

from autograder.commands.refresh import refresh_results
from autograder.commands.summaries import groups_summary
from autograder.commands.terminal import tell
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.people import read_class, write_class
from autograder.course.settings import read_settings
from autograder.intake.people.directory import Directory
from autograder.intake.people.groups import read_groups, set_groups
from autograder.intake.people.listing import read_listing


def run(file: Path, assignment: str, course: Path) -> None:
    read_settings(opened := Course.open(course))
    if assignment:
        opened.check_assignment(assignment)
    with opened.locked():
        class_list, listing = read_class(opened), read_listing(file, "student and group")
        if not class_list.people:
            raise UserError("Groups need the class list. Run `lowrank roster FILE` first.")
        directory, by_line = Directory(class_list), {}
        for entry in (entry for entry in listing.entries if entry.group):
            if not (person := listing.person(entry, directory)):
                who = ", ".join(listing.references(entry))
                raise listing.fault(entry, f'"{who}" is not in the class. See `lowrank roster`')
            by_line[entry.line] = person
        if not (groups := read_groups(listing, by_line)):
            raise UserError(f"{file} needs a column `group`, with the name of each one's group.")
        kept = set_groups(opened, class_list, groups, assignment)
        write_class(opened, class_list)
        tell(*groups_summary(class_list, assignment, kept))
        refresh_results(opened, opened.assignments())
