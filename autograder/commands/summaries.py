"""What `grade` tells the instructor when it finishes. `export` repeats the part on deadlines."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from autograder.course.assignment import Assignment
from autograder.course.result import Result, State
from autograder.intake.collect import Collected
from autograder.intake.download.records import Fate
from autograder.results.lateness import Hold
from autograder.results.standing import Standing, Standings

MOST_NAMED = 5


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
    yield from deadline_summary(assignment, standings)
    folder = assignment.course.results(assignment.name)
    yield f"Report:   {folder / 'report.html'}"
    yield f"Scores:   {folder / 'scores.csv'}"
    yield f"Feedback: {folder / 'feedback'}"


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
        f"Read a {kind}: {len(collected.files)} files from {len(collected.students)} students "
        f"({len(collected.new)} with new work), {len(collected.ignored)} ignored. "
        "files.csv lists each."
    )
    if collected.outdated:
        yield f"  Newer work already counts for: {', '.join(sorted(collected.outdated))}"
        yield "  To go back to an earlier notebook, name it <student>.ipynb and grade it by itself."
    for student, names in collected.set_aside.items():
        more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        yield f"  {student}: not given to the grader: {', '.join(names[:MOST_NAMED])}{more}"
    if stamps := sorted(collected.unreadable_times):
        yield (
            f'  {len(stamps)} time stamps, such as "{stamps[0]}", are not one clear day and time. '
            "Download again with the LMS set to English."
        )
    yield from (f"  {f.name}: {f.reason}" for f in collected.ignored if f.fate is Fate.UNRECOGNISED)
    counts = Counter(f.reason for f in collected.ignored if f.fate is not Fate.UNRECOGNISED)
    yield from (f"  {count} × {reason}" for reason, count in counts.items())


def deadline_summary(assignment: Assignment, standings: Standings) -> Iterator[str]:
    for hold in Hold:
        if held := [s.student.id for s in standings.students if s.lateness.hold is hold]:
            yield (
                f"No final grade, {hold.reason}: {', '.join(held)}. {hold.advice} To settle it "
                f"yourself, give the time under [assignments.{assignment.name}.handed_in]."
            )
    if untimed := sum(standing.lateness.untimed for standing in standings.students):
        yield (
            f"{untimed} came with no time of handing in, and count as on time. For any that were "
            f"late, add the time to course.toml, in [assignments.{assignment.name}.handed_in]. "
            "From Moodle, `lowrank export` reads the times in the worksheet."
        )
    yield from (
        f"{s.student.id}: {s.lateness.doubt}" for s in standings.students if s.lateness.doubt
    )
    if standings.unmatched:
        yield f"Named in course.toml, with no submission: {', '.join(standings.unmatched)}."
