"""A downloaded chapter reads as a plain notebook, and runs with only what its zip holds."""

import ast
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest
from IPython.core.displayhook import DisplayHook

from autograder.exercises.handout import kit_files
from autograder.site import pages
from autograder.site.plain import plain_markdown
from tests.site.test_chapters import WITH_CODE

MYST = re.compile(r"\{[a-z:]+\}`|^:::|^```\{|^\([\w-]+\)=|^:label:|\$\$ *\(", re.MULTILINE)
LABEL = re.compile(r"\b(?:thm|prop|lem|cor|def|fig|eq|ch|sec)-[a-z]+")


def unzip(site, name, folder):
    with zipfile.ZipFile(site / f"{name}.zip") as archive:
        archive.extractall(folder)
    [path] = folder.glob("*/*.ipynb")
    return path.parent, nbformat.read(path, 4)


@pytest.mark.parametrize("page", WITH_CODE, ids=lambda path: path.stem)
def test_a_download_is_what_the_build_ran(site, page, tmp_path):
    """The build runs this code beside this kit with the course unimportable: see test_build.py."""
    folder, notebook = unzip(site, page.stem, tmp_path)
    nbformat.validate(notebook)
    code = pages.code_of(pages.read_notebook(page))
    assert ast.dump(ast.parse(pages.code_of(notebook))) == ast.dump(ast.parse(code))
    for name, path in kit_files(code).items():
        assert (folder / name).read_bytes() == path.read_bytes()
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert MYST.findall(prose) == []
    assert LABEL.findall(prose) == []
    assert "\\url" not in prose
    for cell in notebook.cells:  # Running a figure's cell again prints no value over its picture.
        if any("image/svg+xml" in output.get("data", {}) for output in cell.get("outputs", ())):
            is_expression = isinstance(ast.parse(cell.source).body[-1], ast.Expr)
            assert not is_expression or DisplayHook.semicolon_at_end_of_expression(cell.source)


def test_one_download_runs_from_its_own_folder(site, tmp_path):
    folder, notebook = unzip(site, "03-pca", tmp_path)
    program = f"{pages.code_of(notebook)}\nprint(datasets.__file__)"
    program = f"import matplotlib; matplotlib.use('agg')\n{program}"
    result = subprocess.run(
        [sys.executable, "-X", "utf8", "-"], input=program.encode(), cwd=folder, capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()
    assert result.stdout.decode().splitlines()[-1] == str(folder / "labkit" / "datasets.py")


def test_myst_becomes_plain_markdown():
    names = {"thm-a": "Theorem 3.1", "eq-a": "(3.2)", "lee1999": "Lee and Seung, 1999"}
    text = (
        "(sec-a)=\n::::{prf:theorem} Best\n:label: thm-a\n$$\nx\n$$ (eq-a)\n"
        ":::{note}\nInner.\n:::\n::::\n"
        "{prf:ref}`thm-a`, {eq}`eq-a`, {ref}`two\nwords <ch-a>`, {cite:t}`lee1999`."
    )
    assert plain_markdown(text, names) == (
        "<blockquote>\n\n**Theorem 3.1 (Best)**\n\n$$\nx\n\\tag{3.2}$$\n"
        "<blockquote>\n\n**Note**\n\nInner.\n\n</blockquote>\n\n</blockquote>\n"
        "Theorem 3.1, (3.2), two words, Lee and Seung [1999]."
    )


def test_the_project_offers_its_outline_and_form_to_fill_in(site):
    links = re.findall(r'href="(_downloads/[^"]+)"', (site / "10-project.html").read_text("utf-8"))
    forms = {link.rpartition("/")[2]: (site / link).read_text("utf-8") for link in links}
    assert re.findall(r"^\\section\{(.+)\}", forms["paper.tex"], re.MULTILINE) == [
        *("Introduction", "The three papers", "Implementation", "Experiments", "Discussion")
    ]
    for paper in (forms["paper.tex"], forms["paper.md"]):
        assert paper.count("The title of the") == 3
        assert "A paper of five and a half to six pages" in paper
        assert "Experiments (25 points). There is a fair baseline" in paper
    assert forms["review.md"].count("Your answer:") == 6
    assert "to the weakest, using each number once." in forms["review.md"]
