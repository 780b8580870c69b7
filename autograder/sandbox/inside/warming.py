"""Do once, in the parent, the work that every child would otherwise repeat."""

import gc
import importlib
import sys

import numpy as np

from labkit.running.inside.serving import answer
from labkit.running.inside.shell import Shell

# Not scikit-learn: once it is loaded, every call has to be watched for its use.
_MODULES = (
    "numpy.random",
    "numpy.ma",
    "numpy.testing",
    "numpy.typing",
    "scipy.linalg",
    "scipy.sparse",
    "scipy.special",
    "matplotlib.pyplot",
    "labkit.datasets",
    "labkit.plots",
)
_CELLS = (
    "%matplotlib inline",
    "import numpy as np\ndef f(X):\n    return np.linalg.svd(X @ X.T)[1]\nprint(f(np.eye(2)))",
    "f(np.eye(2))",
    "f(None)",
)


def warm_shell() -> Shell:
    gc.disable()
    shell = Shell.create()
    for name in _MODULES:
        importlib.import_module(name)
    for source in _CELLS:
        answer(shell, b"", {"source": source, "room": 10_000})
    for argument in (np.eye(2), None):
        answer(shell, b"", {"name": "f", "arguments": [argument], "repeat": 1})
    shell.reset(new_session=True)
    sys.dont_write_bytecode = True
    # The collector would write to every object, and so make each child copy every page.
    gc.freeze()
    gc.enable()
    return shell
