import math

import numpy as np
import scipy.linalg


def covariance__numpy(X):
    return np.cov(X, rowvar=False, bias=True)


def covariance__second_moments(X):
    return np.asmatrix(X.T @ X / len(X) - np.outer(X.mean(0), X.mean(0)))


def covariance__loops(X):
    return [[np.mean((a - a.mean()) * (b - b.mean())) for a in X.T] for b in X.T]


def covariance__from_pairs(X):
    return sum(np.outer(x - y, x - y) for x in X for y in X) / (2 * len(X) ** 2)


def covariance__wrong_correlation(X):
    return np.corrcoef(X.T)


def covariance__wrong_diagonal(X):
    return np.diag(X.var(0))


def covariance__wrong_longer_side(X):
    return covariance__numpy(X) * len(X) / max(X.shape)


def pca_eig__general_eig(X, k):
    values, vectors = np.linalg.eig(covariance__numpy(X))
    top = np.argsort(values)[::-1][:k]
    return values[top], vectors[:, top]


def pca_eig__svd(X, k):
    _, s, Vt = np.linalg.svd(X - X.mean(0), full_matrices=False)
    return list(s[:k] ** 2 / len(X)), -Vt[:k].T


def pca_eig__subset(X, k):
    d = X.shape[1]
    values, vectors = scipy.linalg.eigh(covariance__numpy(X), subset_by_index=[d - k, d - 1])
    return values[::-1], np.asmatrix(np.fliplr(vectors))


def pca_eig__gram_matrix(X, k):
    Xc = X - X.mean(0)
    W = Xc.T @ np.linalg.eigh(Xc @ Xc.T)[1][:, ::-1][:, :k]
    W = W / (np.linalg.norm(W, axis=0) + 1e-9)
    return (X @ W).var(0), W


def pca_eig__wrong_deviations(X, k):
    variances, W = pca_eig__subset(X, k)
    return np.sqrt(variances), W


def pca_eig__wrong_shares(X, k):
    variances, W = pca_eig__subset(X, k)
    return variances / X.var(0).sum(), W


def pca_eig__wrong_loadings(X, k):
    variances, W = pca_eig__svd(X, k)
    return variances, W * np.sqrt(variances)


def top(S, k):
    values, vectors = np.linalg.eigh(S)
    return np.sqrt(values[::-1][:k]), vectors[:, ::-1][:, :k]


def svd_from_eig__plain_svd(X, k):
    U, s, Vt = np.linalg.svd(X)
    return U[:, :k], s[:k], Vt[:k].T


def svd_from_eig__from_the_left_guarded(X, k):
    s, U = top(X @ X.T, k)
    return -U, s, -X.T @ U / (s + 1e-9)


def svd_from_eig__both_sides_then_signs(X, k):
    (s, U), (_, V) = top(X @ X.T, k), top(X.T @ X, k)
    return np.asmatrix(U * np.sign(np.diag(U.T @ X @ V))), list(s), V


def svd_from_eig__general_eig(X, k):
    values, vectors = np.linalg.eig(X.T @ X)
    order = np.argsort(-values.real)[:k]
    s = np.sqrt(values[order])
    return X @ vectors[:, order] / s, s, vectors[:, order]


def svd_from_eig__block_matrix(X, k):
    n, d = X.shape
    roots, Q = top(np.block([[np.zeros((n, n)), X], [X.T, np.zeros((d, d))]]), k)
    return Q[:n] * math.sqrt(2), roots**2, Q[n:] * math.sqrt(2)


def svd_from_eig__wrong_two_decompositions(X, k):
    (s, U), (_, V) = top(X @ X.T, k), top(X.T @ X, k)
    return U, s, V


def svd_from_eig__wrong_signs_fixed_apart(X, k):
    U, s, V = svd_from_eig__plain_svd(X, k)
    return U * np.sign(U[0]), s, V * np.sign(V[0])


def svd_from_eig__wrong_negative_values(X, k):
    U, _, V = svd_from_eig__wrong_two_decompositions(X, k)
    return U, np.diag(U.T @ X @ V), V


def svd_from_eig__wrong_unsorted(X, k):
    values, vectors = np.linalg.eig(X.T @ X)
    s = np.sqrt(values[:k])
    return X @ vectors[:, :k] / s, s, vectors[:, :k]


def power_iteration__lists(S, w, n_iter):
    for _ in range(n_iter):
        w = [sum(a * b for a, b in zip(row, w, strict=True)) for row in S]
        w = [entry / math.hypot(*w) for entry in w]
    return sum(w[i] * S[i, j] * w[j] for i, j in np.ndindex(S.shape)), w


def power_iteration__guarded(S, w, n_iter):
    w = w / np.linalg.norm(w)
    for _ in range(n_iter):
        w = S @ w / (np.linalg.norm(S @ w) + 1e-9)
    return w @ S @ w, w


def power_iteration__largest_entry_positive(S, w, n_iter):
    for _ in range(n_iter):
        w = S @ w
        w = w / w[np.argmax(np.abs(w))]
    return w @ S @ w / (w @ w), w / np.linalg.norm(w)


def power_iteration__closed_form(S, w, n_iter):
    w = np.linalg.matrix_power(S / np.linalg.norm(S, 2), n_iter) @ w
    return w @ S @ w / (w @ w), w / np.linalg.norm(w)


def power_iteration__wrong_exact_eigenpair(S, w, n_iter):
    values, vectors = np.linalg.eigh(S)
    return values[-1], vectors[:, -1]


def power_iteration__wrong_at_most_a_hundred(S, w, n_iter):
    return power_iteration__guarded(S, w, min(n_iter, 100))


def power_iteration__wrong_own_start(S, w, n_iter):
    return power_iteration__guarded(S, np.ones(len(w)), n_iter)


def power_iteration__wrong_absolute_value(S, w, n_iter):
    value, w = power_iteration__guarded(S, w, n_iter)
    return abs(value), w


def subspace_iteration__svd_basis(X, W, n_iter):
    for _ in range(n_iter):
        W = scipy.linalg.orth(X.T @ X @ W / len(X))
    return np.asmatrix(W[:, ::-1])


def subspace_iteration__both_sides(X, W, n_iter):
    for _ in range(n_iter):
        W = np.linalg.qr(X.T @ np.linalg.qr(X @ W).Q).Q
    return W


def subspace_iteration__guarded_gram_schmidt(X, W, n_iter):
    for _ in range(n_iter):
        columns = []
        for v in W.T @ X.T @ X:
            v = v - sum((v @ w) * w for w in columns)
            columns.append(v / (np.linalg.norm(v) + 1e-9))
        W = np.array(columns).T
    return W.tolist()


def subspace_iteration__cholesky(X, W, n_iter):
    for _ in range(n_iter):
        W = X.T @ X @ W
        W = np.linalg.solve(np.linalg.cholesky(W.T @ W), W.T).T
    return W


def subspace_iteration__wrong_collapses(X, W, n_iter):
    for _ in range(n_iter):
        W = X.T @ X @ W
        W = W / np.linalg.norm(W, axis=0)
    return np.linalg.qr(W).Q


def subspace_iteration__wrong_multiplies_last(X, W, n_iter):
    for _ in range(n_iter):
        W = X.T @ X @ np.linalg.qr(W).Q
    return W


def subspace_iteration__wrong_at_most_a_hundred(X, W, n_iter):
    return subspace_iteration__both_sides(X, W, min(n_iter, 100))


def subspace_iteration__wrong_own_start(X, W, n_iter):
    return subspace_iteration__both_sides(X, np.eye(*W.shape), n_iter)
