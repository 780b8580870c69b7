import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array

import solutions as s

DENSE = [s.exact_pca, s.randomized_pca, s.fit_kmeans]
NON_NEGATIVE = [s.fit_nmf, s.fit_kl_nmf, s.fit_plsa, s.fit_lda]
GOOD = np.arange(12.0).reshape(3, 4)


@pytest.mark.parametrize("fit", DENSE + NON_NEGATIVE)
@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([1, 2, 3], r"shape is \(3,\)"),
        (np.ones((2, 2, 2)), "shape"),
        (np.ones((0, 3)), "shape"),
        ([[1, 2], [3]], "rectangular"),
        ([["a", "b"]], "numbers"),
        ([[1j, 2]], "complex"),
        ([[1, np.nan]], "NaN"),
        ([[1, -np.inf]], "infinity"),
        ([[1, 1e200]], "overflow"),
        (np.ma.masked_equal(GOOD, 1), "masked"),
    ],
)
def test_bad_data(fit, X, message):
    with pytest.raises(ValueError, match=message):
        fit(X, 1)


@pytest.mark.parametrize("fit", DENSE + NON_NEGATIVE)
@pytest.mark.parametrize("k", [0, -1, 4, 2.0, "2", True, None])
def test_bad_k(fit, k):
    with pytest.raises(ValueError, match="k must be an integer from 1 to 3"):
        fit(GOOD, k)


@pytest.mark.parametrize("fit", NON_NEGATIVE)
@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize(
    ("entry", "message"), [(-1, "non-negative"), (0, "all zeros"), (np.nan, "NaN"), (1j, "complex")]
)
def test_bad_counts(fit, form, entry, message):
    with pytest.raises(ValueError, match=message):
        fit(form([[0, entry]]), 1)


@pytest.mark.parametrize("fit", DENSE)
def test_sparse_data_is_not_silently_made_dense(fit):
    with pytest.raises(ValueError, match="toarray"):
        fit(csr_array(GOOD), 1)


@pytest.mark.parametrize(
    ("fit", "name", "value"),
    [
        (s.randomized_pca, "n_iter", 0),
        (s.fit_kmeans, "n_starts", 0),
        (s.fit_kmeans, "max_iter", 1.5),
        (s.fit_nmf, "max_iter", 0),
        (s.fit_plsa, "tol", -1),
        (s.fit_lda, "alpha", 0),
        (s.fit_lda, "eta", np.nan),
    ],
)
def test_bad_options(fit, name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        fit(GOOD, 2, **{name: value})


def test_importing_solutions_needs_numpy_alone():
    code = "import solutions, sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "sklearn", "labkit", "autograder"} & set(modules)
