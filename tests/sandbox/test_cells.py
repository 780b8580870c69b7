"""Ordinary code works, and gives the outputs that a kernel would."""

import concurrent.futures
import os

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from autograder.course.errors import UserError
from autograder.sandbox.session import Sandbox
from labkit.running.cell_outputs import CUT_NOTE
from labkit.running.limits import Limits
from tests.sandbox.helpers import GAP, errors, needs_confinement, printed, value

pytestmark = pytest.mark.slow

LIKE_A_KERNEL = [
    "x = 2\nprint('a')\nx + 1",
    "_ * 2",
    "x;",
    "x;  # quiet",
    "y = ';'\ny",
    "",
    "None",
    "  z = 1\n  z",
    ">>> 1 + 1",
    "import sys\nprint('e', file=sys.stderr)",
    "import warnings\nwarnings.warn('w')",
    "import numpy as np\ndef f():\n    return np.ones(1) / 0\nf()",
    "f()",
    "np.float64(0.5)",
    "import logging\nlogging.warning('w')",
    "assert x == 3, 'no'",
    "def g(:",
    "if x:\nx",
    "return 1",
    "raise KeyboardInterrupt",
    "sys.exit(1)",
    "input()",
    "display(x)\nx",
    "from IPython.display import HTML, clear_output\nprint(1)\nclear_output()\nHTML('<i>a</i>')",
    "print(1)\nclear_output(wait=True)",
    "import asyncio\nawait asyncio.sleep(0, 5)",
    "%%capture\nprint('hidden')",
    "len?",
    "%precision 2",
    "from __future__ import annotations",
    "def h(a: Unknown): ...\n__name__",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);",
]


def summary(outputs):
    """Return all that a score can depend on."""
    return (
        printed(outputs),
        bool(printed(outputs, "stderr")),
        errors(outputs),
        [
            (o["output_type"], sorted(o["data"]), o["data"]["text/plain"])
            for o in outputs
            if "data" in o
        ],
    )


def test_outputs_equal_those_of_ipykernel(session, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, LIKE_A_KERNEL)])
    NotebookClient(notebook, allow_errors=True, timeout=120).execute(cwd=tmp_path)
    for cell in notebook.cells:
        ours = session.run_cell(cell.source)
        assert summary(ours) == summary(cell.outputs), cell.source
        cell.outputs = nbformat.from_dict(ours)
    nbformat.validate(notebook)


ORDINARY = {
    "data": "from labkit import check, datasets, plots\nlen(datasets.load_digits()[0]) > 0",
    "scikit-learn": "import numpy as np\nfrom sklearn.cluster import KMeans\n"
    "from sklearn.neighbors import NearestNeighbors\n"
    "NearestNeighbors(n_neighbors=1, n_jobs=-1).fit(np.eye(3)).kneighbors()\n"
    "len(set(KMeans(2).fit_predict(np.eye(4)))) == 2",
    "temporary files": "import os, shutil, tempfile\n"
    "with tempfile.TemporaryDirectory() as d:\n"
    "    open(d + '/a', 'w').write('a'); shutil.copy2(d + '/a', 'b'); shutil.move('b', d + '/c')\n"
    "    shutil.copytree(d, 'copy')\n"
    "sorted(os.listdir('copy')) == ['a', 'c']",
    "saved figure": "import os, matplotlib.pyplot as plt\nplt.title('$x^2$')\n"
    "plt.savefig('a.pdf'); plt.close()\nos.path.getsize('a.pdf') > 0",
    "memory map": "import numpy as np\nnp.save('a', [1])\nlen(np.load('a.npy', 'r+')) == 1",
    "threads": "from concurrent.futures import ThreadPoolExecutor\n"
    "list(ThreadPoolExecutor(8).map(abs, range(50))) == list(range(50))",
    "timing": "%time x = 1\n%timeit -n1 -r1 x\nTrue",
    "another Python": "import subprocess, sys\n"
    "subprocess.run([sys.executable, '-c', 'import numpy']).returncode == 0",
    "standard library": "import getpass, mimetypes, platform, sqlite3, uuid, zoneinfo\n"
    "getpass.getuser(), mimetypes.guess_type('a.csv'), platform.platform(), uuid.uuid4()\n"
    "sqlite3.connect('a.db').execute('create table t (a)'), zoneinfo.ZoneInfo('UTC')\nTrue",
}


@pytest.mark.parametrize("source", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_code_works(session, source):
    assert value(session, source) == "True"


@needs_confinement
def test_shell_commands_work(session):
    assert printed(session.run_cell("n = 3\n!echo {n}; echo e >&2")) == "3\ne\n"
    assert printed(session.run_cell("%%bash\necho a | tr a b")) == "b\n"
    assert value(session, "lines = !echo a\nlines") == "['a']"
    assert value(session, "pwd").endswith("work'")
    assert not errors(session.run_cell("%pip install numpy"))


def test_files_are_copies_and_importable(sandbox, tmp_path):
    helper = tmp_path / "a helper.py"
    helper.write_text("answer = 42")
    with sandbox.session({"helper.py": helper, "deep/er.txt": helper}) as session:
        assert value(session, "import helper\nhelper.answer") == "42"
        assert value(session, "open('deep/er.txt', 'w').write('x')") == "1"
    assert helper.read_text() == "answer = 42"
    with pytest.raises(UserError, match="leads out"), sandbox.session({"../a": helper}):
        pass


def test_sessions_share_nothing(sandbox):
    draws = set()
    for _ in range(2):
        with sandbox.session() as session:
            clean = "import os\n{'np', 'f'} & set(dir()), os.listdir(), os.listdir('..')"
            assert value(session, clean) == "(set(), [], ['work'])"
            session.run_cell("import random, numpy as np\nopen('a', 'w'), open('../b', 'w')")
            draws |= {value(session, "np.random.rand()"), value(session, "random.random()")}
    assert len(draws) == 4


def test_calls(session):
    session.run_cell("def twice(X):\n    print('x' * 10**7)\n    return 2 * X")
    X = np.arange(500_000.0)
    first, second = session.call("twice", [X], 2)["results"]
    assert np.array_equal(first, 2 * X) and np.array_equal(second, 2 * X)
    assert session.call("missing", [], 1) == {"undefined": True}
    failure = session.call("twice", [None], 1)
    assert (failure["error"], failure["line"], failure["code"]) == ("TypeError", 3, "return 2 * X")


@pytest.mark.parametrize("body", ["raise KeyboardInterrupt", "return 10**5000", "exit()"])
def test_a_strange_ending_is_an_error_reply(session, body):
    session.run_cell(f"def f():\n    {body}")
    assert "error" in session.call("f", [], 1)
    session.run_cell(f"def g(n):\n    if n == 2:\n        {body}\n    return n")
    replies = session.call_each("g", [([n], 1) for n in range(6)])
    assert [reply.get("results") for reply in replies] == [[0], [1], None, [3], [4], [5]]


def test_calls_share_a_request_only_while_they_give_small_results(session):
    session.run_cell(
        "import numpy as np\nseen = []\n"
        "def f(n):\n    seen.append(n)\n    return np.zeros(n) / (1 // min(n, 1))"
    )
    sizes = [1, 2, 3, 0, 4, 5, 10**5, 6]
    made = [
        (len(reply.get("results", [[]])[0]), int(value(session, "len(seen)")))
        for reply in session.call_each("f", [([n], 1) for n in sizes])
    ]
    assert made == list(zip(sizes, [1, 4, 4, 4, 5, 7, 7, 8], strict=True))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_copy_makes_no_further_call(session):
    session.run_cell(
        "import os\ndef f():\n    with open('calls', 'a') as log:\n        log.write('x')\n"
        "    if os.fork():\n        os.wait()\n    return 1"
    )
    assert list(session.call_each("f", [([], 1)] * 4)) == [{"results": [1]}] * 4
    assert value(session, "open('calls').read()") == "'xxxx'"


def test_our_packages_are_absent(session):
    assert errors(session.run_cell("import autograder.specs")) == ["ModuleNotFoundError"]
    session.run_cell("def f():\n    from solutions.pca import pca_fit")
    assert session.call("f", [], 1) == {"used": "solutions"}


def test_a_flood_is_cut_but_what_decides_a_score_is_kept(session):
    flood = "import sys\nfor _ in range(30): print('\\U0001f600' * 10**5)\n"
    outputs = session.run_cell(flood + "0.5")
    assert len(printed(outputs)) < 2.1 * 2**20 and printed(outputs).endswith(CUT_NOTE)
    assert [o["data"] for o in outputs if "data" in o] == [{"text/plain": "0.5"}]
    assert not errors(outputs) and not printed(outputs, "stderr")
    outputs = session.run_cell(flood + "print('e', file=sys.stderr)\nassert False")
    assert errors(outputs) == ["AssertionError"] and printed(outputs, "stderr")


def test_raw_writes_go_nowhere(capfd):
    def run():
        with Sandbox(Limits(), confined=GAP is None) as sandbox, sandbox.session() as session:
            return value(session, "import os\nos.write(1, b'canary') + os.write(2, b'canary')")

    with concurrent.futures.ThreadPoolExecutor() as server:
        assert server.submit(run).result() == "12"
    assert "canary" not in "".join(capfd.readouterr())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_copy_does_not_answer(session):
    session.run_cell("import os\nif os.fork():\n    os.wait()")
    assert value(session, "1 + 1") == "2"
