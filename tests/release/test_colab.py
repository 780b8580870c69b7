"""A handout in a stand-in for Google Colab: an empty folder, an upload, and no notebook file."""

import sys

import nbformat
import pytest

from tests.courses import PCA, new_course, run, solved

pytestmark = pytest.mark.slow

COLAB = """import json, sys, types
from pathlib import Path

notebook, upload = json.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])
colab = sys.modules["google"] = sys.modules["google.colab"] = types.ModuleType("google.colab")
colab.files = types.SimpleNamespace(upload=lambda: {"name (1).zip": upload.read_bytes()})
colab._message = types.SimpleNamespace(blocking_request=lambda *_, **__: {"ipynb": notebook})
names = {}
code = [c for c in notebook["cells"] if c["cell_type"] == "code"]
for cell in [code[0], *code]:
    if "display" not in cell["metadata"].get("tags", ()):
        exec("".join(cell["source"]), names)
assert Path(sys.modules["labkit"].__file__).is_relative_to(Path.cwd())
"""


def test_the_first_cell_unpacks_the_handout_and_the_last_gives_the_score(tmp_path):
    handout, notebook = new_course(tmp_path / "course").handout(PCA), tmp_path / "open.json"
    nbformat.write(nbformat.from_dict(solved()), notebook)
    (content := tmp_path / "content").mkdir()
    colab = [sys.executable, "-c", COLAB, notebook]
    assert f"choose {PCA}.zip" in run([*colab, notebook], fails=True, cwd=content)
    told = run([*colab, handout], cwd=content)
    assert told.count("pca_fit: passed") == 2
    assert "Score: 13 of 13" in told and told.endswith("Ready to hand in.\n")
    # After a restart the files are still there, and nothing is asked for.
    assert "Score: 13 of 13" in run([*colab, tmp_path / "absent"], cwd=content)
