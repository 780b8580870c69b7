"""Keep what the roster of one assignment says: who is who, their groups, and their times."""

from autograder.course.assignment import Assignment
from autograder.course.people import read_class, write_class
from autograder.intake.people.groups import read_groups
from autograder.intake.people.listing import Listing
from autograder.intake.people.merge import Merged, merge
from autograder.intake.roster.base import Roster
from autograder.intake.roster.hand_ins import record_hand_ins
from autograder.intake.roster.matching import Matches


def learn_from_roster(
    assignment: Assignment, listing: Listing, roster: Roster, matches: Matches
) -> Merged:
    """It may cover one section only, so nobody leaves the class. The caller holds the lock."""
    course, class_list = assignment.course, read_class(assignment.course)
    merged = merge(course, class_list, listing, assignment.name, is_whole=False)
    if not matches.found and set(merged.by_line.values()) == set(merged.added):
        return Merged()  # It is the roster of another course.
    if roster.one_assignment and (groups := read_groups(listing, merged.by_line)):
        class_list.own_groups[assignment.name] = (
            class_list.own_groups.get(assignment.name, {}) | groups
        )
    write_class(course, class_list)
    record_hand_ins(assignment, roster, matches)
    return merged
