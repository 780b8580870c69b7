"""Do once, in the parent, the work that every child would otherwise repeat."""

import gc
import importlib
import sys

import numpy as np

from autograder.sandbox.preload import Preload
from labkit.running.inside.serving import answer
from labkit.running.inside.shell import Shell

_MODULES = (
    *("numpy.random", "numpy.ma", "numpy.testing", "numpy.typing"),
    *("labkit.datasets", "labkit.draw", "labkit.special"),
)
# Not scikit-learn: once it is loaded, every call has to be watched for its use.
_LARGE = ("scipy.linalg", "scipy.sparse", "scipy.special", "matplotlib.pyplot", "labkit.plots")
_CELLS = (
    "import numpy as np\ndef f(X):\n    return np.linalg.svd(X @ X.T)[1]\nprint(f(np.eye(2)))",
    "f(np.eye(2))",
    "f(None)",
)
_FIGURES = """from labkit import draw
draw.lines({"a": ([1, 2], [1, 2]), "b": ([1, 2], [2, 1])}, "title", "x", "y")
draw.pictures({"a": [[0, 1]]}, (1, 2), "title")"""


def warm_shell(preload: Preload) -> Shell:
    gc.disable()
    shell = Shell.create()
    modules, cells = [*_MODULES], [*_CELLS]
    if preload is Preload.ALL:
        modules, cells = [*modules, *_LARGE], ["%matplotlib inline", _FIGURES, *cells]
    for name in modules:
        importlib.import_module(name)
    for source in cells:
        answer(shell, b"", {"source": source, "room": 10_000})
    for argument in (np.eye(2), None):
        answer(shell, b"", {"name": "f", "calls": [[[argument], 1]]})
    gc.freeze()  # or the reset searches all of the libraries for garbage
    shell.reset(new_session=True)
    sys.dont_write_bytecode = True
    # The collector would write to every object, and so make each child copy every page.
    gc.freeze()
    gc.enable()
    return shell
