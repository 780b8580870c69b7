import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import diags_array
from sklearn.decomposition import PCA

from labkit.datasets import load_digits, load_faces
from solutions import exact_pca, random_subspace, randomized_pca, subspace_loss
from solutions.fitters.krylov import lanczos
from solutions.fitters.singular import top_eigenpairs

pytestmark = pytest.mark.filterwarnings("error")
both_fitters = pytest.mark.parametrize("fit", [exact_pca, randomized_pca])
both_shapes = pytest.mark.parametrize("shape", [(1100, 160), (160, 300)], ids=["tall", "wide"])


def planted(shape, singular_values, rng):
    """Return centred data with these singular values, and its right singular vectors."""
    (n, d), k = shape, len(singular_values)
    noise = rng.normal(size=(n, k))
    U, V = np.linalg.qr(noise - noise.mean(axis=0)).Q, random_subspace(d, k, rng)
    return U * singular_values @ V.T, V


def column_errors(W, V):
    return np.linalg.norm(W * np.sign(np.sum(W * V, axis=0)) - V, axis=0)


@pytest.mark.parametrize("load", [load_digits, load_faces])
def test_exact_pca_matches_scikit_learn_signs_included(load, frozen):
    X = frozen(load()[0])
    model, peer = exact_pca(X, 20), PCA(20, svd_solver="full").fit(X)
    assert_allclose(model.mean, peer.mean_)
    assert_allclose(model.W, peer.components_.T, atol=1e-11)
    assert_allclose(model.variances, peer.explained_variance_ * (1 - 1 / len(X)), rtol=1e-12)


@both_fitters
@both_shapes
@pytest.mark.parametrize("spread", [10, 99, 101, 1e4, 1e7, 1e11])
def test_ill_conditioned_data_keeps_the_accuracy_of_the_svd(fit, shape, spread, rng):
    values = np.geomspace(1, 1 / spread, 6)
    X, V = planted(shape, values, rng)
    model = fit(X, 6)
    # The SVD's error is a small multiple of eps s₁ / sⱼ; a Gram matrix would square that ratio.
    bound = 100 * np.finfo(float).eps / values
    assert (column_errors(model.W, V) < bound).all()
    assert (np.abs(np.sqrt(model.variances * len(X)) / values - 1) < bound).all()
    assert_allclose(model.W.T @ model.W, np.eye(6), atol=1e-11)


@both_fitters
@both_shapes
def test_far_off_centre_data(fit, shape, rng):
    X = planted(shape, [300, 200, 100], rng)[0] + 1e9
    # Subtracting the offset is exact, so this is the same data, rounding included.
    expected = PCA(3, svd_solver="full").fit(X - 1e9).components_.T
    assert column_errors(fit(X, 3).W, expected).max() < 1e-10


@both_fitters
@both_shapes
@pytest.mark.parametrize("scale", [0, 1e-160, 1, 1e140])
def test_k_above_the_rank_at_any_scale(fit, shape, scale, rng):
    X, V = planted(shape, [2, 1], rng)
    model = fit(scale * X, 5)
    assert_allclose(model.W.T @ model.W, np.eye(5), atol=1e-12)
    assert scale == 0 or column_errors(model.W[:, :2], V).max() < 1e-12


@pytest.mark.parametrize("k", [1, 2, 5])
def test_tied_variances(k):
    for n in range(10, 80):
        model = exact_pca(np.eye(n), k)
        assert_allclose(model.variances, np.full(k, 1 / n))
        assert_allclose(model.W.T @ model.W, np.eye(k), atol=1e-12)


@pytest.mark.parametrize("shape", [(1150, 1100), (1100, 1150)], ids=["tall", "wide"])
def test_large_square_data_is_exact_too(shape, rng):
    values = 1 / np.arange(1, 200)
    X, V = planted(shape, values, rng)
    model = exact_pca(X, 5)
    assert column_errors(model.W, V[:, :5]).max() < 1e-12
    assert_allclose(model.variances * len(X), values[:5] ** 2, rtol=1e-13)


@pytest.mark.parametrize("copies", [1, 3, 12])
@pytest.mark.parametrize("scale", [1e-60, 1, 1e140])
def test_iteration_misses_no_copy_of_a_repeated_value(copies, scale):
    values = scale * np.concatenate([np.ones(copies), 0.9 ** np.arange(1, 1000)])
    A, expected = diags_array(values), values[13::-1] ** 2
    assert_allclose(top_eigenpairs((A @ A).toarray()[:300, :300], 14)[0], expected, rtol=1e-13)
    if copies == 12:
        assert lanczos(A, 14) is None
    else:
        assert_allclose(lanczos(A, 14)[0], expected, rtol=1e-13)


def test_lanczos_stays_orthonormal_when_the_rank_runs_out():
    values, V = lanczos(diags_array(np.pad([3.0, 2], (0, 400))), 5)
    assert_allclose(values, [0, 0, 0, 4, 9], atol=1e-13)
    assert_allclose(V.T @ V, np.eye(5), atol=1e-14)


@pytest.mark.parametrize("transpose", [False, True])
def test_randomized_pca_is_nearly_optimal_and_repeatable(transpose):
    X = load_faces()[0].T if transpose else load_faces()[0]
    Xc = X - X.mean(axis=0)
    model = randomized_pca(X, 20, rng=1)
    best = subspace_loss(Xc, exact_pca(X, 20).W).sum()
    assert best < subspace_loss(Xc, model.W).sum() < best * 1.0001
    assert_allclose(model.variances, (Xc @ model.W).var(axis=0), rtol=1e-3)
    assert_allclose(model.W.T @ model.W, np.eye(20), atol=1e-12)
    assert_array_equal(model.W, randomized_pca(X, 20, rng=np.random.default_rng(1)).W)
