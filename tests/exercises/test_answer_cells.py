"""A reference in a course's file of specs becomes an answer cell that stands on its own."""

import runpy

import numpy as np
import pytest

from autograder.course.errors import UserError
from autograder.exercises.answers import answer_cell

X = np.array([[1.0, 2.0], [3.0, 7.0], [0.0, 1.0]])
FILES = {
    "helpers and constants": """
import math, os
import scipy.linalg
from scipy.linalg import norm as length
LOW, HIGH = 1, 3
SECRET: float = math.pi * HIGH
TABLE = {}
TABLE["a"] = LOW
def inner(A): return A * SECRET + TABLE["a"]
def outer(A):
    return inner(A) / length(A) + scipy.linalg.norm(A)
def f(X):
    '''Public.'''
    return outer(X)
""",
    "a comment and no docstring": "def f(X):\n    # SECRET\n    return X + 1",
    "a comment above": "x = 1\n# SECRET\ndef f(X):\n    return X + 1",
    "one line": "def f(X): SECRET = 2; return X * SECRET",
    "code beside the docstring": "def f(X):\n    'Public.'; SECRET = 2\n    return X * SECRET",
    "tabs": "def g(A):\n\tif True:\n\t\treturn A\ndef f(X):\n\tSECRET = g(X)\n\treturn SECRET",
    "a long string": 'SECRET = """a\nb"""\ndef f(X):\n  return X * len(SECRET)',
    "a signature that needs names": """
from numpy.typing import ArrayLike
TOL, SECRET_NOT = 0.5, 1
K = 3
def f(X: ArrayLike, k: int = K) -> ArrayLike:
    SECRET = k * TOL
    return X * SECRET
""",
    "a class and decorators": """
import functools
from dataclasses import dataclass
@dataclass
class Box:
    SECRET: float
@functools.cache
def box(n):
    return Box(n)
@functools.singledispatch
def f(X):
    return X * box(2).SECRET
""",
    "our code": """
import solutions
from solutions.projection import center as SECRET
def f(X):
    return SECRET(X)[0] + solutions.pca_fit(X, 1)[0]
""",
    "a star": "from math import *\ndef f(X):\n    SECRET = sqrt(tau)\n    return X * SECRET",
    "recursion": "def f(X, n=2):\n    SECRET = n\n    return f(X + 1, n - 1) if SECRET else X",
}


def reference(tmp_path, text):
    (tmp_path / "spec.py").write_text(text)
    return runpy.run_path(str(tmp_path / "spec.py"))["f"]


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_the_cell_gives_the_reference_s_result_and_hides_its_work(tmp_path, text):
    function = reference(tmp_path, text)
    cell, names = answer_cell(function), {"np": np, "Matrix": np.ndarray, "Vector": np.ndarray}
    exec(cell, names)
    assert np.array_equal(names["f"](X), function(X))
    assert "solutions" not in cell
    public, _, rest = cell.partition("### BEGIN SOLUTION")
    assert "SECRET" not in public
    assert rest.endswith("### END SOLUTION")
    exec(f"{public}pass", {"np": np})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def make():\n    def f(X):\n        return X\n    return f\nf = make()", "top level"),
        ("f = lambda X: X", "Write it with `def`"),
        ("n = 2\ndef g(A):\n    return A * n\ndef f(X, n):\n    return g(X)", "n is both"),
        ("def g(A):\n    return A\ndef f(X, step=g):\n    return step(X)", "would get its source"),
    ],
)
def test_a_reference_that_cannot_be_copied_is_refused(tmp_path, text, cause):
    with pytest.raises(UserError, match=rf"(?=.*spec\.py)(?=.*{cause})"):
        answer_cell(reference(tmp_path, text))
