import numpy as np
import scipy.linalg

EQUIVALENT = {
    "impute_iterative": {
        "_, _, Vt = np.linalg.svd(Xc, full_matrices=True)": "only adds rows after the first k",
    },
}


def _filler(solve):
    def fill(x, mean, W):
        known = np.isfinite(x)
        out = x.copy()
        z = solve(W[known], (x - mean)[known]) if known.any() else np.zeros(W.shape[1])
        out[~known] = mean[~known] + W[~known] @ z
        return out

    return fill


def _rowwise(fill):
    return lambda X, mean, W: [fill(x, mean, W) for x in X]


def _ridge(size):
    return _filler(lambda A, b: np.linalg.solve(A.T @ A + size * np.eye(A.shape[1]), A.T @ b))


impute_row__pseudoinverse = _filler(lambda A, b: np.linalg.pinv(A) @ b)
impute_row__scipy = _filler(lambda A, b: scipy.linalg.lstsq(A, b)[0])
impute_row__normal_equations = _filler(lambda A, b: np.linalg.pinv(A.T @ A) @ A.T @ b)
impute_row__guarded = _ridge(1e-9)
impute_row__barely_guarded = _ridge(1e-12)
impute_row__wrong_ridge = _ridge(1e-4)


def impute_row__zeroed_rows(x, mean, W):
    z = np.linalg.pinv(W * ~np.isnan(x)[:, None], 1e-12) @ np.nan_to_num(x - mean)
    return [m + w @ z if v != v else v for v, m, w in zip(x, mean, W, strict=True)]


def impute_row__wrong_zero_is_missing(x, mean, W):
    return impute_row__pseudoinverse(np.where(x == 0, np.nan, x), mean, W)


def impute_row__wrong_gaps_at_the_mean(x, mean, W):
    return np.where(np.isnan(x), mean + W @ np.linalg.lstsq(W, np.nan_to_num(x - mean))[0], x)


def impute_row__wrong_gives_up_below_k(x, mean, W):
    few = np.isfinite(x).sum() < W.shape[1]
    return np.where(np.isnan(x), mean, x) if few else impute_row__scipy(x, mean, W)


def impute_row__wrong_solves_from_k_on(x, mean, W):
    return (_ridge(0) if np.isfinite(x).sum() >= W.shape[1] else impute_row__scipy)(x, mean, W)


def impute_row__wrong_leaves_empty_row(x, mean, W):
    return x if np.isnan(x).all() else impute_row__scipy(x, mean, W)


impute__pseudoinverse = _rowwise(impute_row__pseudoinverse)
impute__guarded = _rowwise(impute_row__guarded)
impute__wrong_zero_is_missing = _rowwise(impute_row__wrong_zero_is_missing)
impute__wrong_gives_up_below_k = _rowwise(impute_row__wrong_gives_up_below_k)
impute__wrong_leaves_empty_row = _rowwise(impute_row__wrong_leaves_empty_row)


def impute__batched(X, mean, W):
    known = ~np.isnan(X)
    Z = np.linalg.pinv(known[:, :, None] * W, 1e-12) @ np.nan_to_num(X - mean)[:, :, None]
    return np.asmatrix(np.where(known, X, mean + Z[:, :, 0] @ W.T))


def impute__by_pattern(X, mean, W):
    out = X.copy()
    for gaps in np.unique(np.isnan(X), axis=0):
        rows = (np.isnan(X) == gaps).all(axis=1)
        Z = (X[rows] - mean)[:, ~gaps] @ np.linalg.pinv(W[~gaps]).T
        out[np.ix_(rows, gaps)] = (mean + Z @ W.T)[:, gaps]
    return out


def impute__wrong_complete_columns_only(X, mean, W):
    known = ~np.isnan(X).any(axis=0)
    Z = (X - mean)[:, known] @ np.linalg.pinv(W[known]).T
    return np.where(np.isnan(X), mean + Z @ W.T, X)


def _iterate(X, n_iter, rebuild, start=np.nanmean, tolerance=-1):
    gaps = np.isnan(X)
    A = np.where(gaps, start(X, axis=0), X)
    for _ in range(n_iter):
        before = A.copy()
        A[gaps] = (A.mean(0) + rebuild(A - A.mean(0)))[gaps]
        if np.abs(A - before).max() < tolerance:
            break
    return A


def _onto(columns, A):
    return A @ columns @ columns.T


def _by_covariance(k):
    return lambda A: _onto(np.linalg.eigh(np.cov(A.T))[1][:, -k:], A)


def impute_iterative__covariance(X, k, n_iter):
    return _iterate(X, n_iter, _by_covariance(k))


def impute_iterative__gram_matrix(X, k, n_iter):
    return _iterate(X, n_iter, lambda A: _onto(scipy.linalg.eigh(A @ A.T)[1][:, -k:], A.T).T)


def impute_iterative__sum_of_outer_products(X, k, n_iter):
    def rebuild(A):
        U, s, Vt = scipy.linalg.svd(A)
        return sum(s[j] * np.outer(U[:, j], Vt[j]) for j in range(k))

    return _iterate(X, n_iter, rebuild).tolist()


def impute_iterative__guarded_means(X, k, n_iter):
    def start(X, axis):
        return np.nansum(X, axis) / (np.isfinite(X).sum(axis) + 1e-9)

    return _iterate(X, n_iter, _by_covariance(k), start)


def impute_iterative__wrong_medians(X, k, n_iter):
    return _iterate(X, n_iter, _by_covariance(k), np.nanmedian)


def impute_iterative__wrong_stops_early(X, k, n_iter):
    return _iterate(X, n_iter, _by_covariance(k), tolerance=1e-4)


def impute_iterative__wrong_stops_at_a_millionth(X, k, n_iter):
    return _iterate(X, n_iter, _by_covariance(k), tolerance=1e-6)


def impute_iterative__wrong_stops_when_all_close(X, k, n_iter):
    A = _iterate(X, 0, None)
    for _ in range(n_iter):
        before, A = A, np.where(np.isnan(X), A.mean(0) + _by_covariance(k)(A - A.mean(0)), X)
        if np.allclose(A, before):
            break
    return A


def impute_iterative__guarded_singular_values(X, k, n_iter):
    def rebuild(A):
        _, s, Vt = np.linalg.svd(A)
        return (A @ Vt[:k].T / (s[:k] + 1e-9) * s[:k]) @ Vt[:k]

    return _iterate(X, n_iter, rebuild)


def impute_iterative__wrong_least_squares_refill(X, k, n_iter):
    A = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    for _ in range(n_iter):
        A = np.array(impute__batched(X, A.mean(0), np.linalg.svd(A - A.mean(0))[2][:k].T))
    return A


def imputation_rmse__norm(X_true, X_filled, missing):
    return np.linalg.norm((X_true - X_filled) * missing) / np.sqrt(missing.sum())


def imputation_rmse__loop(X_true, X_filled, missing):
    squares = [(X_true[i, j] - X_filled[i, j]) ** 2 for i, j in np.argwhere(missing)]
    return (sum(squares) / (len(squares) + 1e-9)) ** 0.5


def imputation_rmse__weights(X_true, X_filled, missing):
    return np.sqrt(np.average((X_true - X_filled) ** 2, weights=missing))


def imputation_rmse__masked_array(X_true, X_filled, missing):
    return np.sqrt(np.ma.array((X_true - X_filled) ** 2, mask=~missing).mean())


def imputation_rmse__wrong_deviation(X_true, X_filled, missing):
    return np.std((X_true - X_filled)[missing])


def imputation_rmse__wrong_counts_nonzero_errors(X_true, X_filled, missing):
    errors = (X_true - X_filled) * missing
    return np.sqrt(np.sum(errors**2) / np.count_nonzero(errors))


def imputation_rmse__wrong_mean_of_rows(X_true, X_filled, missing):
    return np.nanmean(np.sqrt(np.mean((X_true - X_filled) ** 2, axis=1, where=missing)))
