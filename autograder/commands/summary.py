"""What `grade` and `export` tell the instructor when they finish."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from autograder.commands.grade import Graded
from autograder.course.result import GRADED
from autograder.grading.job import Job
from autograder.intake.collect import Collected
from autograder.results.export import Exported
from autograder.results.standing import Standings


def grade_summary(job: Job, graded: Graded) -> Iterator[str]:
    if graded.collected:
        yield from _download(graded.collected)
    students = graded.standings.students
    scored = [standing for standing in students if standing.status == GRADED]
    yield (
        f"{job.assignment.name}: {len(scored)} of {len(students)} submissions scored "
        f"({graded.regraded} run now, {len(students) - graded.regraded} unchanged)."
    )
    yield from (f"  {s.student.id}: {s.status}" for s in students if s.status != GRADED)
    submitted = job.course.root / "submitted"
    for stray in [*submitted.glob("*.ipynb"), *submitted.glob("*/*.ipynb")]:
        yield f"  {stray} was not graded: it belongs in submitted/<student>/<assignment>/."
    if unmarked := sum(bool(standing.unmarked) for standing in scored):
        yield f"{unmarked} with written answers to mark: run `lowrank mark`."
    yield from _deadlines(job, graded.standings)
    folder = job.course.results(job.assignment.name)
    yield f"Report:   {folder / 'report.html'}"
    yield f"Scores:   {folder / 'scores.csv'}"
    yield f"Feedback: {folder / 'feedback'}"


def _download(collected: Collected) -> Iterator[str]:
    kind = "folder" if collected.system == "folder" else f"{collected.system.title()} download"
    yield (
        f"Read a {kind}: {len(collected.files)} files from {len(collected.students)} students "
        f"({len(collected.new)} with new work), {len(collected.ignored)} ignored. "
        "files.csv lists each."
    )
    if collected.outdated:
        yield f"  Newer work already counts for: {', '.join(sorted(collected.outdated))}"
    counts = Counter(reason for _, reason in collected.ignored)
    for name, reason in collected.ignored:
        if reason.startswith("unrecognised"):
            yield f"  {name}: {reason}"
    yield from (f"  {n} × {why}" for why, n in counts.items() if not why.startswith("unrecognised"))


def _deadlines(job: Job, standings: Standings) -> Iterator[str]:
    if unknown := [s.student.id for s in standings.students if s.lateness.share is None]:
        yield (
            f"Late by an unknown time: {', '.join(unknown)}. In course.toml, give `due` under "
            f"[assignments.{job.assignment.name}] and their times under its `handed_in`."
        )
    if untimed := sum(standing.lateness.untimed for standing in standings.students):
        yield (
            f"{untimed} came with no time of handing in, and count as on time. For any that were "
            f"late, add the time to course.toml, in [assignments.{job.assignment.name}.handed_in]."
        )
    yield from (
        f"{s.student.id}: {s.lateness.doubt}" for s in standings.students if s.lateness.doubt
    )
    if standings.unmatched:
        yield f"Named in course.toml, with no submission: {', '.join(standings.unmatched)}."


def export_summary(job: Job, exported: Exported) -> Iterator[str]:
    filled, students = exported.filled, exported.standings.students
    unmatched = {student.id for student in filled.not_in_roster}
    sent = sum(s.final is not None and s.student.id not in unmatched for s in students)
    yield f'{sent} of {len(students)} grades are ready, in the column "{filled.column}".'
    waiting = defaultdict(list)
    for standing in students:
        if standing.outstanding:
            waiting[standing.outstanding].append(standing.student.id)
    yield from (f"Not sent, {why}: {', '.join(names)}" for why, names in waiting.items())
    if unmatched:
        yield f"Handed in, but not in the roster: {', '.join(sorted(unmatched))}"
    if filled.not_submitted:
        yield f"In the roster, with nothing handed in: {'; '.join(filled.not_submitted)}"
    yield from filled.notes
    yield from _deadlines(job, exported.standings)
    yield f"Grades:   {exported.grades_file}"
    if exported.feedback_zip:
        yield f"Feedback: {exported.feedback_zip}"
        if exported.not_in_zip:
            yield f"Not in that zip, so send their pages yourself: {', '.join(exported.not_in_zip)}"
