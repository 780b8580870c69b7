"""No main exercise's answer, model answer, rubric or hidden test is in any file of the site.

A warm-up may resemble its chapter, so its answer is looked for only among the assignments.
"""

import ast
import gzip
import html
import inspect
import io
import json
import keyword
import re
import zipfile

import nbformat
import pytest

from autograder.exercises.markdown import assignment_names
from autograder.specs.catalogue import built_in_exercises
from tests.courses import whole_sheet

PICTURES_AND_FONTS = (".png", ".svg", ".woff", ".woff2", ".ttf")
MARKERS = ["BEGIN SOLUTION", "BEGIN HIDDEN TESTS", "hidden_test(", "BEGIN MARK SCHEME"]


def squeeze(text):
    """Without the spaces and emphasis marks, which a copy need not keep."""
    return re.sub(r"[\s*]+", "", text)


def readable(name, content):
    """Yield (name, text) for a file or, in an archive, for each member."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from readable(f"{name}/{member}", archive.read(member))
    elif name.endswith(".pf_fragment"):  # a passage of the search index
        yield name, json.loads(gzip.decompress(content).removeprefix(b"pagefind_dcd"))["content"]
    elif name.endswith(".ipynb"):
        cells = json.loads(content)["cells"]
        yield name, "\n".join("".join(cell["source"]) for cell in cells) + content.decode()
    elif name.endswith(".html"):
        yield name, html.unescape(re.sub(r"</?\w[^<>]*>", "", content.decode()))
    elif not name.endswith((".npy", *PICTURES_AND_FONTS)):
        yield name, content.decode(errors="ignore")


def answer_passages(main):
    """Each pair of neighbouring lines in an answer's body, or the line if it is the only one."""
    for exercise in built_in_exercises().values():
        if exercise.reference.__module__.startswith("solutions.main.") != main:
            continue
        source = inspect.getsource(exercise.reference)
        docstring_end = ast.parse(source).body[0].body[0].end_lineno
        lines = [line for line in source.splitlines()[docstring_end:] if line.strip()]
        pairs = (" ".join(lines[i : i + 2]) for i in range(max(1, len(lines) - 1)))
        # Keywords alone, as in "return False" and "return True", tell nothing.
        yield from (pair for pair in pairs if not all(map(keyword.iskeyword, pair.split())))


def written_answers():
    """The model answers, with their rubrics."""
    for name in assignment_names():
        for cell in whole_sheet(name).instructor.cells:
            if cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get("solution"):
                yield cell.source


def built_in_secrets():
    between_formulas = re.split(r"\$[^$]*\$|[.`\n]", "\n".join(written_answers()))
    phrases = [phrase for phrase in between_formulas if len(phrase) > 60]
    return {squeeze(text) for text in [*answer_passages(main=True), *phrases, *MARKERS]}


@pytest.fixture(scope="module")
def secrets():
    return built_in_secrets()


def leaks(files, secrets):
    texts = {squeeze(text): name for file in files for name, text in readable(*file)}
    return [(name, secret) for text, name in texts.items() for secret in secrets if secret in text]


def test_the_site_holds_no_secret(site, secrets):
    paths = [path for path in site.rglob("*") if path.is_file()]
    assert {site / "assignments/03-pca.zip", site / "slides/03-pca.html"} <= set(paths)
    files = [(str(path.relative_to(site)), path.read_bytes()) for path in paths]
    assert leaks(files, secrets) == []
    handouts = [file for file in files if file[0].startswith("assignments")]
    assert leaks(handouts, set(map(squeeze, answer_passages(main=False)))) == []


def test_the_scan_would_find_an_instructors_notebook_in_a_zip(secrets):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", nbformat.writes(whole_sheet("03-pca").instructor))
    found = "".join(secret for _, secret in leaks([("a.zip", buffer.getvalue())], secrets))
    assert all(part in found for part in ["hidden_test(", "point:"])


def test_the_scan_reads_the_search_index(site):
    passages = [(path.name, path.read_bytes()) for path in site.glob("pagefind/fragment/*")]
    assert leaks(passages, {squeeze("Every theorem in the chapters is proved")})
