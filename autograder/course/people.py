"""`class.json`: who is in the class, and in which groups."""

import json
from dataclasses import asdict, dataclass, field

from pydantic import TypeAdapter

from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import Course

# Entries of `Person.keys`, besides those that an LMS names in `Lms.key`.
EMAIL, LOGIN, NUMBER = "email", "username", "number"
Groups = dict[str, str]  # the name of each person's group, by their id


@dataclass(eq=False)
class Person:
    """One member of the class, for the whole term."""

    id: str
    name: str
    keys: dict[str, str] = field(default_factory=dict)
    former_names: list[str] = field(default_factory=list)
    # Moodle's numbers, as `assignment/number`. The assignment is empty if it was not given.
    participants: list[str] = field(default_factory=list)
    listed: bool = True  # in the newest roster

    @property
    def contact(self) -> str:
        """What tells this person from a namesake."""
        return next(filter(None, map(self.keys.get, [EMAIL, LOGIN, NUMBER, *self.keys])), "")

    @property
    def label(self) -> str:
        return self.id if self.name == self.id else f"{self.name} ({self.id})"


@dataclass
class ClassList:
    people: list[Person] = field(default_factory=list)
    groups: Groups = field(default_factory=dict)
    own_groups: dict[str, Groups] = field(default_factory=dict)  # given for one assignment
    # The course's groups as they were, for assignments that were collected before a change.
    past_groups: dict[str, Groups] = field(default_factory=dict)

    def groups_for(self, assignment: str) -> Groups:
        return self.own_groups.get(assignment, self.past_groups.get(assignment, self.groups))


_CLASS_LIST = TypeAdapter(ClassList)


def read_class(course: Course) -> ClassList:
    """The list is empty until a roster is imported."""
    try:
        return _CLASS_LIST.validate_json(course.class_file.read_text("utf-8-sig"))
    except FileNotFoundError:
        return ClassList()
    except ValueError:
        raise UserError(
            f"{course.class_file} is damaged. Restore it from a backup, or delete it and import "
            "the roster, the groups and any Moodle worksheets again. No work or mark is lost."
        ) from None


def write_class(course: Course, class_list: ClassList) -> None:
    write_whole(course.class_file, json.dumps(asdict(class_list), indent=1, ensure_ascii=False))
