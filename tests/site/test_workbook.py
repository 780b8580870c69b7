"""An assignment's page gives the verdicts of Python, and the score of the notebook it downloads."""

import inspect
import re
import textwrap
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from autograder.commands.synthetic_class import saved
from autograder.exercises.markdown import assignment_names
from tests.courses import PCA, grade, hand_in, new_course, scores, solved, whole_sheet
from tests.exercises import harness
from tests.site.browsing import sampled
from tests.site.test_no_answers import built_in_secrets, leaks
from tests.site.test_pages import accessibility_faults
from tests.site.workbook import open_workbook

UNCENTRED = "def pca_fit(X, k):\n    return X.mean(0), np.linalg.svd(X)[2][:k].T"
CENTRED = UNCENTRED.replace("svd(X)", "svd(X - X.mean(0))")
TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}


def known_mistakes(sheet):
    """Yield (exercise, source, mistake) for each exercise with a mistake that needs only NumPy."""
    for name in sheet.exercises:
        for mistake in harness.EXERCISES[name].mistakes:
            function = mistake.function
            used = inspect.getclosurevars(function)
            source = inspect.getsource(function)
            if used.globals.keys() <= {"np"} and not used.nonlocals and "\ndef " in source:
                body = source[source.index("\ndef ") :]
                code = re.sub(r"def \w+", f"def {name}", body, count=1)
                yield name, code, mistake
                break


@pytest.mark.parametrize("name", sampled(assignment_names(), assignment_names()[::3]))
def test_the_references_pass_and_draw_and_mistakes_get_their_hints(browser, site_url, name):
    sheet = whole_sheet(name)
    with open_workbook(browser, site_url, name) as workbook:
        workbook.load(saved(solved(name, source=whole_sheet)))
        assert workbook.score() == 30
        workbook.press("Run the closing part")
        workbook.wait()
        assert workbook.page.locator(".wb-error").all_inner_texts() == []
        calls = sum(cell.source.count("draw.") for cell in sheet.cells if cell.cell_type == "code")
        assert workbook.page.locator(".wb-outputs .lr-figure").count() >= calls > 0
        mistakes = list(known_mistakes(sheet))[-2:]
        assert mistakes
        for exercise, code, mistake in mistakes:
            expected = harness.verdict(exercise, mistake.function)
            assert expected.hint
            assert expected.hint in workbook.check(exercise, code)


def test_the_download_gets_the_score_of_the_page(browser, site, site_url, tmp_path):
    loaded = []
    with open_workbook(browser, site_url) as workbook:
        page = workbook.page
        page.context.on("response", lambda response: loaded.append(response.url))
        page.reload(wait_until="networkidle")
        assert not [url for url in loaded if re.search(r"python-|\.zip", url)]

        assert "without centring" in workbook.check("pca_fit", UNCENTRED)
        files = [site / url.removeprefix(site_url).partition("?")[0] for url in set(loaded)]
        assert 10e6 < sum(file.stat().st_size for file in files) < 15e6
        assert leaks([(file.name, file.read_bytes()) for file in files], built_in_secrets()) == []

        # A helper in a later cell counts, as for the grader. One in the scratch cell does not.
        workbook.write("the scratch cell", "def centred(X, mean): return X - mean")
        transform = "def pca_transform(X, mean, W):\n    return centred(X, mean) @ W"
        assert "NameError in `pca_transform` at line 2" in workbook.check(
            "pca_transform", transform
        )
        workbook.write("choose_k", "def centred(X, mean): return X - mean")
        assert "pca_transform: passed" in workbook.check("pca_transform")
        assert workbook.score() == 2.75
        workbook.write("choose_k", "def centred(X, mean): return X + mean")
        assert workbook.score() == 0.75
        workbook.write("choose_k", "def centred(X, mean): return X - mean")
        workbook.write(
            "proof", "For all $k$:$$E_k \\ge 0$$<img src=x onerror=alert(1)> ![a](//b.c/d)"
        )
        preview = workbook.cell("proof").locator(".wb-preview")
        expect(preview.locator(".katex")).to_have_count(2)
        assert preview.locator("img").count() == 0
        content, shown = workbook.download(), workbook.score()

    nbformat.validate(nbformat.reads(content.decode(), 4))
    course = new_course(tmp_path / "course", source=whole_sheet)
    grade(course, hand_in(tmp_path / "class", synthetic=content))
    row = scores(course)["synthetic"]
    assert (float(row["total"]), row["notes"]) == (shown, "unmarked: proof")
    assert shown == 2.75


def test_nothing_is_lost_when_python_fails(browser, site, site_url):
    with open_workbook(browser, site_url) as workbook:
        assert "passed" in workbook.check("pca_fit", CENTRED)
        told = workbook.check("choose_k", "import scipy.stats\ndef choose_k(r, f): return scipy")
        assert "such as SciPy, download the notebook" in told
        assert "In the scratch cell, line 2" in workbook.try_out("x = 1\nx +")
        workbook.try_out("np.linalg.svd = 3")
        assert "passed" in workbook.check("pca_fit", textwrap.indent(CENTRED, "    "))
        trial = "def pca_reconstruct(Z, mean, W): ...\nprint(pca_fit(np.eye(2), 1)[0])"
        assert "[0.5 0.5]" in workbook.check("pca_reconstruct", trial)
        workbook.write("pca_reconstruct", "np = None")  # which pca_fit would then use
        expect(workbook.result("pca_fit")).to_contain_text("Something has changed")
        workbook.write("pca_reconstruct", "")
        assert "passed" in workbook.check("pca_fit")
        assert "more memory than it may have" in workbook.try_out("np.ones(2 * 10**8) + 1")

        with zipfile.ZipFile(site / "assignments/04-svd.zip") as archive:
            another = archive.read("04-svd/04-svd.ipynb")
        for content, cause in [
            (another, "it is not this assignment: it starts with “Assignment 4"),
            (workbook.download()[:-100], "its JSON is cut off"),
            ((site / f"assignments/{PCA}.zip").read_bytes(), "it is a zip archive"),
            (saved(whole_sheet(PCA).student), "it is the empty assignment"),
        ]:
            assert f"was not loaded, because {cause}" in workbook.load(content)

        endless = "def pca_transform(X, mean, W):\n    while True: pass"
        workbook.write("pca_transform", endless)
        workbook.press("Check pca_transform")
        expect(workbook.bar).to_contain_text("Python is running")
        workbook.press("Stop Python")
        expect(workbook.result("pca_transform")).to_contain_text("You stopped Python")
        workbook.page.reload()
        assert (workbook.text("pca_transform"), workbook.score()) == (endless, 3)

        # The minute that a function has passes at once. All other waits stay as they are.
        workbook.page.evaluate(
            "() => { const wait = setTimeout; "
            "setTimeout = (action, ms) => wait(action, ms === 60000 ? 0 : ms) }"
        )
        workbook.press("Check pca_transform")
        result = workbook.result("pca_transform")
        expect(result).to_contain_text("Your function ran for more than 60")


def test_by_keyboard_on_a_tablet_in_the_dark(browser, site_url):
    with open_workbook(browser, site_url, color_scheme="dark", **TABLET) as workbook:
        page, keys = workbook.page, workbook.page.keyboard

        def tab_to(target):
            node = target.element_handle()
            for _ in range(60):
                if node.evaluate("node => node === document.activeElement"):
                    return
                keys.press("Escape")
                keys.press("Tab")
            pytest.fail(f"The keyboard does not reach {target}.")

        page.locator(".wb-intro summary").first.focus()
        tab_to(page.get_by_role("textbox", name="pca_reconstruct", exact=True))
        keys.press("Control+a")
        keys.type("def pca_reconstruct(Z, mean, W):\nreturn mean + Z @ W.T / 1")
        keys.press("ArrowLeft")  # which elsewhere turns the page
        keys.press("Shift+Enter")
        expect(workbook.result("pca_reconstruct")).to_contain_text("pca_reconstruct: passed")
        keys.press("Control+a")
        tab_to(page.get_by_role("button", name="Check pca_reconstruct", exact=True))
        assert workbook.score() == 1
        page.get_by_text("Go to the score and the buttons").press("Enter")
        tab_to(page.get_by_role("button", name="Download notebook"))
        with page.expect_download() as started:
            keys.press("Enter")
        assert started.value.suggested_filename == f"{PCA}.ipynb"
        assert "    return mean" in started.value.path().read_text("utf-8")
        assert page.evaluate("document.documentElement.scrollWidth") <= 768
        assert not accessibility_faults(page)
