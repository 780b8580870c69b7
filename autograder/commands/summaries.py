"""What the commands tell the instructor about a class, its roster and its deadlines."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from autograder.course.assignment import Assignment
from autograder.course.people import ClassList, Person, read_class
from autograder.course.result import Result, State
from autograder.course.wording import counted
from autograder.intake.collect import Collected
from autograder.intake.download.records import Fate
from autograder.intake.people.merge import Merged
from autograder.results.folder import absent_names
from autograder.results.lateness import Hold
from autograder.results.standing import Standing, Standings

MOST_NAMED = 5
MOST_ADDED = 20


def class_summary(assignment: Assignment, standings: Standings, run_now: int) -> Iterator[str]:
    students = standings.students
    scored = [standing for standing in students if standing.state is State.GRADED]
    yield (
        f"{assignment.name}: {len(scored)} of {len(students)} submissions scored "
        f"({run_now} run now, {len(students) - run_now} unchanged)."
    )
    yield from (f"  {s.student.id}: {s.status}" for s in students if s.state is not State.GRADED)
    submitted = assignment.course.root / "submitted"
    for stray in [*submitted.glob("*.ipynb"), *submitted.glob("*/*.ipynb")]:
        yield f"  {stray} was not graded: it belongs in submitted/<student>/<assignment>/."
    if unmarked := sum(bool(standing.unmarked) for standing in scored):
        yield f"{unmarked} with written answers to mark: run `lowrank mark`."
    if held := [standing for standing in scored if standing.holds]:
        yield f"{len(held)} held, with no final grade until you give a score in `lowrank mark`:"
        yield from _grouped(held)
    yield from _owner_summary(assignment, standings)
    yield from deadline_summary(assignment, standings)
    folder = assignment.course.results(assignment.name)
    yield f"Report:   {folder / 'report.html'}"
    yield f"Scores:   {folder / 'scores.csv'}"
    yield f"Feedback: {folder / 'feedback'}"


def _owner_summary(assignment: Assignment, standings: Standings) -> Iterator[str]:
    name, class_list = assignment.name, read_class(assignment.course)
    if absent := absent_names(assignment, standings):
        yield f"{len(absent)} handed in nothing: {'; '.join(absent)}"
    strangers = [work.ids[0] for work in standings.works if not (work.people or work.could_be)]
    if strangers and class_list.people:
        yield (
            f"Not in the class list: {', '.join(strangers)}. Import a newer roster, or say whose "
            "work it is under [work_of] in course.toml. To withdraw a file that had a wrong name, "
            f"delete submitted/<that name>/{name}."
        )
    if shared := [work for work in standings.works if work.group and not work.rivals]:
        members = sum(len(work.people) for work in shared)
        yield f"{len(shared)} submissions are group work, and count for {members} students."
    for work in standings.works:
        if work.replaces:
            yield f"  {work.ids[0]} counts by course.toml, and not {', '.join(work.replaces)}."
    groups, deadline = class_list.groups_for(name), assignment.settings.assignments.get(name)
    alone = {groups.get(p.id) for work in standings.works if not work.group for p in work.people}
    is_undecided = deadline is None or deadline.groups is None
    if is_undecided and (alone - {None}) & {groups.get(person.id) for person in standings.absent}:
        yield (
            f"{name} is graded as individual work. If it is group work, write `groups = true` "
            f"under [assignments.{name}] in course.toml. If not, write `groups = false`."
        )


def roster_summary(merged: Merged) -> Iterator[str]:
    if merged.added:
        more = len(merged.added) - MOST_ADDED
        rest = f"; and {more} more, whom `lowrank roster` lists" if more > 0 else ""
        yield f"Added to the class: {_names(merged.added[:MOST_ADDED])}{rest}"
    yield from (f"Renamed: {p.former_names[-1]} is now {p.label}" for p in merged.renamed)
    if merged.dropped:
        yield f"No longer listed, and their work is kept: {_names(merged.dropped)}"
    yield from merged.unclear


def groups_summary(class_list: ClassList, assignment: str, kept: list[str]) -> Iterator[str]:
    groups = class_list.groups_for(assignment)
    yield f"{len(set(groups.values()))} groups for {assignment or 'the course'}."
    if alone := [
        person for person in class_list.people if person.listed and person.id not in groups
    ]:
        yield f"In no group, so graded alone: {_names(alone)}"
    if not assignment:
        yield "For each assignment that is group work, write `groups = true` in course.toml."
    if kept:
        yield (
            f"Already collected, so their groups stay as they were: {', '.join(kept)}. To change "
            "those, use `lowrank groups FILE --assignment NAME`."
        )


def _names(people: list[Person]) -> str:
    return "; ".join(person.label for person in people)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def regrade_summary(name: str, before: dict[str, Result], after: list[Result]) -> Iterator[str]:
    """Name those whose automatic points have changed although their answers have not."""
    changes = [
        f"{new.student} ({old.points:g} to {new.points:g})"
        for new in after
        if (old := before.get(new.student)) and old.answers == new.answers
        if old.points != new.points
    ]
    if changes:
        yield f"{name}: regrading changed the points of {', '.join(sorted(changes))}."


def _grouped(held: list[Standing]) -> Iterator[str]:
    students = defaultdict(list)
    for standing in held:
        for hold in standing.holds:
            students[hold].append(standing.student.id)
    return (f"  {', '.join(names)}: {hold}" for hold, names in students.items())


def download_summary(collected: Collected) -> Iterator[str]:
    kind = collected.lms.download_title
    yield (
        f"Read a {kind}: {counted(len(collected.files), 'file')} from "
        f"{counted(len(collected.students), 'student')} ({len(collected.new)} with new work), "
        f"{len(collected.ignored)} ignored. files.csv lists each."
    )
    for student in sorted(collected.kept_time):
        yield (
            f"  {student}: this notebook replaces the earlier one, and keeps its time of handing "
            "in. If it is a new attempt, give its own time to `lowrank times`."
        )
    if collected.outdated:
        yield f"  Newer work already counts for: {', '.join(sorted(collected.outdated))}"
        yield "  To go back to an earlier notebook, name it <student>.ipynb and grade it by itself."
    for student, names in collected.set_aside.items():
        yield f"  {student}: not given to the grader: {_some(names)}"
    if stamps := sorted(collected.unreadable_times):
        yield (
            f'  {len(stamps)} time stamps, such as "{stamps[0]}", are not one clear day and time. '
            "Download again with the LMS set to English."
        )
    yield from (f"  {f.name}: {f.reason}" for f in collected.ignored if f.fate is Fate.UNRECOGNISED)
    counts = Counter(f.reason for f in collected.ignored if f.fate is not Fate.UNRECOGNISED)
    yield from (f"  {count} × {reason}" for reason, count in counts.items())


def hold_summary(name: str, standings: Standings) -> Iterator[str]:
    by_hand = f" To settle it yourself, give the time under [assignments.{name}.handed_in]."
    for hold in Hold:
        if held := [s.student.id for s in standings.people if s.lateness.hold is hold]:
            advice = hold.advice + by_hand * hold.needs_time
            yield f"No final grade, {hold.reason}: {', '.join(held)}. {advice}"


def deadline_summary(assignment: Assignment, standings: Standings) -> Iterator[str]:
    yield from hold_summary(assignment.name, standings)
    if untimed := [s.student.id for s in standings.students if s.lateness.untimed]:
        yield (
            f"Counted as on time, since they came with no time of handing in: {_some(untimed)}. "
            "If any were late, give a table of times to `lowrank times`."
        )
    yield from (f"{s.work}: {s.lateness.doubt}" for s in standings.students if s.lateness.doubt)
    if standings.unmatched:
        yield f"Named in course.toml, with no submission: {', '.join(standings.unmatched)}."
