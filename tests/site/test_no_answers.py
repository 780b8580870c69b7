"""No answer, model answer, rubric or hidden test is in any file of the built site."""

import ast
import html
import inspect
import io
import json
import re
import zipfile

import nbformat
import pytest
import snowballstemmer

from autograder.exercises.markdown import assignment_names
from autograder.site import stage
from autograder.specs.catalogue import built_in_exercises
from tests.courses import sheet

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
    elif name.endswith(".ipynb"):
        cells = json.loads(content)["cells"]
        yield name, "\n".join("".join(cell["source"]) for cell in cells) + content.decode()
    elif name.endswith(".html"):
        yield name, html.unescape(re.sub(r"</?\w[^<>]*>", "", content.decode()))
    elif not name.endswith((".npy", *PICTURES_AND_FONTS)):
        yield name, content.decode(errors="ignore")


def answer_passages():
    """Each pair of neighbouring lines in an answer's body, or the line if it is the only one."""
    for exercise in built_in_exercises().values():
        source = inspect.getsource(exercise.reference)
        docstring_end = ast.parse(source).body[0].body[0].end_lineno
        lines = [line for line in source.splitlines()[docstring_end:] if line.strip()]
        yield from ("".join(lines[i : i + 2]) for i in range(max(1, len(lines) - 1)))


def written_answers():
    """The model answers, with their rubrics."""
    for name in assignment_names():
        for cell in sheet(name).instructor.cells:
            if cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get("solution"):
                yield cell.source


def built_in_secrets():
    between_formulas = re.split(r"\$[^$]*\$|[.`\n]", "\n".join(written_answers()))
    phrases = [phrase for phrase in between_formulas if len(phrase) > 60]
    return {squeeze(text) for text in [*answer_passages(), *phrases, *MARKERS]}


@pytest.fixture(scope="module")
def secrets():
    return built_in_secrets()


def leaks(files, secrets):
    texts = {squeeze(text): name for file in files for name, text in readable(*file)}
    return [(name, secret) for text, name in texts.items() for secret in secrets if secret in text]


def test_the_site_holds_no_secret(site, secrets):
    paths = [path for path in site.rglob("*") if path.is_file()]
    assert site / "assignments/03-pca.zip" in paths
    files = [(str(path.relative_to(site)), path.read_bytes()) for path in paths]
    assert leaks(files, secrets) == []


def test_the_scan_would_find_an_instructors_notebook_in_a_zip(secrets):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", nbformat.writes(sheet("03-pca").instructor))
    found = "".join(secret for _, secret in leaks([("a.zip", buffer.getvalue())], secrets))
    assert all(part in found for part in ["np.linalg.svd", "hidden_test(", "point:"])


def test_the_search_index_has_no_word_found_only_in_a_model_answer(site):
    def stems(text):
        words = set(re.findall(r"[a-z]+", text.lower()))
        return set(snowballstemmer.stemmer("porter").stemWords(words))

    names = [*stage.page_names(stage.read_toc(stage.source_root()))]
    public = [site / f"{name}.html" for name in names] + list(site.glob("assignments/*.html"))
    private = stems(" ".join(written_answers()))
    private -= stems(" ".join(path.read_text("utf-8") for path in public))
    index = (site / "searchindex.js").read_text("utf-8")
    terms = json.loads(index.removeprefix("Search.setIndex(").removesuffix(")"))["terms"]
    assert private
    assert private & set(terms) == set()
