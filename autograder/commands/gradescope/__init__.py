"""`lowrank gradescope`: a zip of this grader, one assignment, and the scripts that run them."""

import dataclasses
import json
import sys
from pathlib import Path

import autograder
import solutions
from autograder.commands.gradescope.requirements import requirements
from autograder.commands.gradescope.resources import Resources
from autograder.commands.terminal import tell
from autograder.commands.workers import make_grader
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.files import files_in, write_whole
from autograder.course.folder import SEED_FILE, Course
from autograder.exercises.handout import kit_files, zipped
from autograder.exercises.staleness import stale_handout_notice

HERE = Path(__file__).parent


def run(assignment: str | None, course: Path) -> None:
    opened = Course.open(course)
    for name in [assignment] if assignment else opened.assignments():
        loaded = load_assignment(opened, name)
        resources = Resources.of(loaded)
        tell(f"Autograder: {write_bundle(loaded, resources)}", resources.advice)
        tell(*stale_handout_notice(loaded))


def write_bundle(assignment: Assignment, resources: Resources) -> Path:
    make_grader(assignment)  # to find a faulty spec here, and not on Gradescope
    course = assignment.course
    code = "\n".join(cell.source for sheet in assignment.sheets for cell in sheet.student.cells)
    paths = {name: HERE / name for name in ("setup.sh", "run_autograder", "not_graded.json")}
    paths |= {f"packages/{name}": file for name, file in kit_files(code).items()}
    for package in (autograder, solutions):
        for name, file in files_in(Path(package.__path__[0])).items():
            if not name.startswith(("bundled/", "site/", "assignments/")):
                paths[f"packages/{package.__name__}/{name}"] = file
    folders = (course.source(assignment.name), course.exercises)
    own = [file for folder in folders for file in files_in(folder).values()]
    own += assignment.files.values()  # Some may be links.
    for file in filter(Path.exists, [*own, course.root / SEED_FILE, course.config_file]):
        paths[f"course/{file.relative_to(course.root).as_posix()}"] = file
    limits = [f"{name} = {value}" for name, value in dataclasses.asdict(resources.limits).items()]
    files = {name: file.read_bytes() for name, file in paths.items()}
    listed = (
        f"assignments.{json.dumps(assignment.name)}.files = {json.dumps(assignment.source.listed)}"
    )
    files["course/course.toml"] = "\n".join([listed, "[limits]", *limits]).encode()
    files["seconds.txt"] = str(resources.seconds_to_grade).encode()
    # The pinned libraries may exist only for this version of Python.
    files["python.txt"] = f"python{sys.version_info.major}.{sys.version_info.minor}".encode()
    files |= {name: "\n".join(lines).encode() for name, lines in requirements(assignment).items()}
    write_whole(target := course.root / "gradescope" / f"{assignment.name}.zip", zipped(files))
    return target
