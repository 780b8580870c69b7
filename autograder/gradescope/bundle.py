"""The zip: this grader, one assignment of the course, and the two scripts that Gradescope runs."""

import dataclasses
import importlib.metadata
from pathlib import Path

import autograder
import solutions
from autograder.course.files import files_in, write_whole
from autograder.course.folder import SEED_FILE
from autograder.exercises.handout import kit_files, zipped
from autograder.grading.job import Job

HERE = Path(__file__).parent
ONLY_FOR_THE_BOOK = ("jupyter-book", "jupytext", "playwright", "pybtex", "pypdf", "sphinx")


def write_bundle(job: Job) -> Path:
    job.prepare()
    course, assignment = job.course, job.assignment
    code = "\n".join(cell.source for sheet in assignment.sheets for cell in sheet.student.cells)
    paths = {name: HERE / name for name in ("setup.sh", "run_autograder")}
    paths |= {f"packages/{name}": file for name, file in kit_files(code).items()}
    for package in (autograder, solutions):
        for name, file in files_in(Path(package.__path__[0])).items():
            if not name.startswith(("bundled/", "site/", "assignments/")):
                paths[f"packages/{package.__name__}/{name}"] = file
    folders = (course.source(assignment.name), course.exercises)
    own = [file for folder in folders for file in files_in(folder).values()]
    for file in filter(Path.exists, [*own, course.root / SEED_FILE, course.config_file]):
        paths[f"course/{file.relative_to(course.root).as_posix()}"] = file
    limits = [
        f"{name} = {value}" for name, value in dataclasses.asdict(job.settings.limits).items()
    ]
    files = {name: file.read_bytes() for name, file in paths.items()}
    files["course/course.toml"] = "\n".join(["[limits]", *limits]).encode()
    files["requirements.txt"] = "\n".join(_requirements()).encode()
    write_whole(target := course.root / "gradescope" / f"{assignment.name}.zip", zipped(files))
    return target


def _requirements() -> list[str]:
    declared = importlib.metadata.requires("lowrank-course") or []
    return [
        line for line in declared if "extra" not in line and not line.startswith(ONLY_FOR_THE_BOOK)
    ]
