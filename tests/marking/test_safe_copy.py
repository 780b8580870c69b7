"""The notebooks in `autograded/` run no script in Jupyter's own pages."""

import pytest
from nbconvert import HTMLExporter

from tests.browser import needs_chromium
from tests.courses import PCA
from tests.marking.support import STUDENTS

pytestmark = [needs_chromium, pytest.mark.slow, pytest.mark.xdist_group("marking")]


def test_a_graded_notebook_is_inert_in_nbconvert_s_page(graded, page):
    notebook = graded.autograded(PCA, STUDENTS[-1]) / f"{PCA}.ipynb"
    page.set_content(HTMLExporter(template_name="basic").from_filename(str(notebook))[0])
    assert "Essay 4" in page.inner_text("body")
    assert page.evaluate("window.studentScriptRan") is None
    attributes = "[...document.querySelectorAll('body *')].flatMap(e => [...e.attributes])"
    active = ".filter(a => /^on|^src=http|=javascript:/.test(a.name + '=' + a.value))"
    assert page.evaluate(f"{attributes}{active}.map(a => a.value)") == []
