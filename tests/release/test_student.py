"""A student's way through a handout, with nothing of ours installed."""

import site
import sys
import venv
import zipfile

import nbformat
import pytest

from tests.browser import free_port, local_page, needs_chromium, started_server
from tests.courses import (
    ENVIRONMENT,
    PCA,
    grade,
    hand_in,
    new_course,
    position,
    run,
    scores,
    solved,
)

pytestmark = pytest.mark.slow

UNCENTRED = "def pca_fit(X, k): return X.mean(0), np.linalg.svd(X)[2][:k].T"
CENTRED = UNCENTRED.replace("svd(X)", "svd(X - X.mean(0))")
ISOLATED = {name: value for name, value in ENVIRONMENT.items() if name != "PYTHONPATH"}


@pytest.fixture
def handout(tmp_path):
    """Return the course, the unzipped handout, and a Python that sees libraries but not us."""
    course = new_course(tmp_path / "course")
    with zipfile.ZipFile(course.handout(PCA)) as archive:
        archive.extractall(tmp_path / "my work")
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "libraries.pth").write_text(site.getsitepackages()[0])
    (tmp_path / "env" / "share").symlink_to(f"{sys.prefix}/share")
    python = str(tmp_path / "env" / "bin" / "python")
    folder = tmp_path / "my work" / PCA
    run([python, "-c", "import solutions"], fails=True, cwd=folder, env=ISOLATED)
    return course, folder, python


def test_the_command_says_what_is_missing(handout):
    _, folder, python = handout
    rehearse = [python, "-m", "labkit", f"{PCA}.ipynb"]
    notebook = solved(essay="YOUR ANSWER HERE", pca_fit=UNCENTRED)
    notebook.cells.pop(position(notebook, "pca_transform"))
    notebook.cells.insert(3, nbformat.v4.new_code_cell("forgotten + 1"))
    hand_in(folder, **{PCA: notebook})
    told = run(rehearse, fails=True, cwd=folder, env=ISOLATED)
    for finding in [
        "without centring",
        "pca_transform: passed",
        "strangers: no answer",
        "NameError",
    ]:
        assert finding in told
    assert "2 to look at" in told and "Score: 10 of 13" in told
    hand_in(folder, **{PCA: solved()})
    assert run(rehearse, cwd=folder, env=ISOLATED).endswith("Ready to hand in.\n")


def test_check_needs_numpy_alone(handout):
    _, folder, python = handout
    script = f"import sys, numpy as np\nfrom labkit import check\n{CENTRED}\ncheck(pca_fit)\n"
    script += "print({'scipy', 'matplotlib', 'sklearn', 'IPython', 'nbformat'} & set(sys.modules))"
    assert run([python, "-c", script], cwd=folder, env=ISOLATED) == "pca_fit: passed.\nset()\n"


@needs_chromium
@pytest.mark.exhaustive
def test_a_mistake_is_fixed_in_jupyterlab_and_handed_in(handout, tmp_path):
    course, folder, python = handout
    arguments = [python, "-m", "jupyterlab", "--core-mode", "--no-browser", "--allow-root"]
    arguments += ["--ip=127.0.0.1", f"--port={free_port()}", "--LabApp.news_url="]
    arguments += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    arguments += ["--LabApp.extension_manager=readonly", "--ServerApp.open_browser=False"]
    with started_server(arguments, tmp_path, cwd=folder) as address, local_page() as page:
        page.set_viewport_size({"width": 1300, "height": 2400})
        page.goto(address.replace("/lab?", f"/lab/tree/{PCA}.ipynb?"))
        page.get_by_text("| Idle").wait_for()
        setup, answer, check = (page.locator(".jp-CodeCell").nth(n) for n in (1, 2, 3))

        def execute(cell, source=None):
            cell.locator(".cm-content").click()
            if source:
                page.keyboard.press("Control+a")
                page.keyboard.insert_text(source)
            page.keyboard.press("Control+Enter")

        execute(setup)
        attempts = {
            None: "not attempted",
            UNCENTRED: "without centring",
            CENTRED: "pca_fit: passed",
        }
        for source, verdict in attempts.items():
            execute(answer, source)
            execute(check)
            check.locator(".jp-OutputArea").get_by_text(verdict).wait_for()
        hint = page.locator("details").get_by_text("You want one number for each column")
        assert not hint.is_visible()
        page.locator("summary").get_by_text("Hint: the mean").click()
        assert hint.is_visible()
        with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
            page.keyboard.press("Control+s")
    grade(course, hand_in(tmp_path / "class", synthetic=(folder / f"{PCA}.ipynb").read_bytes()))
    row = scores(course)["synthetic"]
    assert (row["pca_fit"], row["final"], row["notes"]) == ("4", "4", "")
