"""Marking in the Formgrader, in a real browser."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from tests.browser import free_port, jupyter_server, local_page, needs_chromium
from tests.courses import (
    ESSAY,
    PCA,
    command,
    feedback,
    grade,
    hand_in,
    needs_confinement,
    new_course,
    scores,
    solved,
)

RAN = "window.studentScriptRan=1"
HTML = f'<script>{RAN}</script><img src=x onerror="{RAN}"><svg onload="{RAN}"></svg>'
MARKDOWN = [
    HTML,
    f'![a" onerror="{RAN}](x "b\\" onerror=\\"{RAN}")',
    f"[link](javascript:{RAN}) <javascript:{RAN}> [other]\n\n[other]: javascript:{RAN}",
    f'```a"onmouseover="{RAN}\nx\n```',
    f'# title" onclick="{RAN}',
    f"$$&lt;img src=x onerror={RAN}&gt;$$",
    f"```mermaid\n&lt;img src=x onerror={RAN}&gt;\n```",
]


def notebook_with_scripts():
    notebook = solved(essay=f"{ESSAY}\n\n{HTML}")
    data = {"text/html": HTML, "application/javascript": RAN, "text/markdown": HTML}
    data |= {"image/svg+xml": HTML, "text/latex": HTML, "image/png": f'" onerror="{RAN}'}
    outputs = [new_output("display_data", data={kind: text}) for kind, text in data.items()]
    outputs += [new_output("error", ename=HTML, evalue=HTML, traceback=[HTML])]
    display = next(cell for cell in notebook.cells if "display" in cell.metadata.get("tags", ()))
    display.outputs = outputs
    shown = new_code_cell(f"from IPython.display import HTML\nHTML({HTML!r})")
    notebook.cells[2:2] = [*map(new_markdown_cell, MARKDOWN), new_raw_cell(HTML), shown]
    return notebook


@needs_chromium
@needs_confinement
def test_marks_reach_the_results_and_survive_regrading(tmp_path):
    course = new_course(tmp_path / "my course")
    grade(course, hand_in(tmp_path / "class", synthetic=notebook_with_scripts()))
    arguments = command("mark", "--course", course.root, "--port", free_port(), "--no-browser")
    with jupyter_server(arguments, tmp_path) as address, local_page() as page:
        origin = address.partition("/formgrader")[0]
        page.goto(f"{origin}/formgrader/api/students")
        assert "/login" in page.url
        page.goto(address)
        page.get_by_role("link", name=PCA, exact=True).click()
        page.wait_for_url(f"**/gradebook/{PCA}")
        page.locator("tbody").get_by_role("link", name=PCA, exact=True).click()
        page.get_by_role("link", name="Submission #1").click()
        page.wait_for_function("document.querySelector('#pca_fit')?.placeholder == '4'")
        assert ESSAY in page.inner_text("#notebook")
        for field, text, saved in [
            ("#strangers", "2.5", "grade"),
            ("#strangers-comment", "Good.", "comment"),
        ]:
            with page.expect_response(f"**/api/{saved}/*"):
                page.fill(field, text)
                page.locator(field).blur()
        assert page.evaluate("window.studentScriptRan") is None
        attributes = "[...document.querySelectorAll('#notebook *')].flatMap(e => [...e.attributes])"
        active = ".filter(a => a.name.startsWith('on') || a.value.startsWith('javascript:'))"
        assert page.evaluate(f"{attributes}{active}.map(a => a.value)") == []

        # The Formgrader's own button grades confined: a notebook that reads the seed gets nothing.
        seed = str(course.root / "secret_seed.txt")
        peek = f"def choose_k(*_):\n    open({seed!r})"
        hand_in(
            course.submitted(PCA, "synthetic"),
            **{PCA: solved(essay=f"{ESSAY}\n\n{HTML}", choose_k=peek)},
        )
        page.goto(f"{origin}/formgrader/manage_submissions/{PCA}")
        with page.expect_response("**/autograde") as response:
            page.locator("td.autograde a").click()
        assert response.value.json()["success"], response.value.json()
    assert "0 run now" in grade(course)
    row = scores(course)["synthetic"]
    assert (row["strangers"], row["choose_k"], row["final"]) == ("2.5", "0", "13.5")
    assert "Good." in row["notes"]
    assert "Good." in feedback(course, "synthetic")
    assert "PermissionError" in feedback(course, "synthetic")
