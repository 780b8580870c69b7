import math

import numpy as np
import scipy.special
from scipy.special import digamma, softmax

ZERO_RATIO = {
    f"return np.divide(X, Y, out=np.zeros(X.shape), where=X {test})": "0 over a positive Y is 0"
    for test in ("> -1", ">= 0")
}
EQUIVALENT = {
    "kl_nmf_update": ZERO_RATIO,
    "nmf_to_plsa": {
        "return (normalize_rows(Z * W.mean(axis=0)), normalize_rows(W.T))": "the factor cancels",
    },
    "plsa_step": ZERO_RATIO,
    "lda_infer": ZERO_RATIO,
}


def kl_divergence__scipy(X, Y):
    return scipy.special.kl_div(X, Y).sum()


def kl_divergence__loop(X, Y):
    return sum(x * math.log(x / y) - x + y if x else y for x, y in zip(X.flat, Y.flat, strict=True))


def kl_divergence__added_guards(X, Y):
    return np.sum(X * np.log((X + 1e-9) / (Y + 1e-9)) - X + Y)


def kl_divergence__nansum(X, Y):
    return np.nansum(X * (np.log(X) - np.log(Y))) + np.sum(Y - X)


def kl_divergence__wrong_integer_terms(X, Y):
    return scipy.special.kl_div(X, Y).astype(X.dtype).sum()


def kl_divergence__wrong_at_least_one(X, Y):
    return np.sum(X * np.log(np.maximum(X, 1) / Y) - X + Y)


def kl_divergence__wrong_bits(X, Y):
    return np.nansum(X * np.log2(X / Y)) + np.sum(Y - X)


def _alternate(half):
    def update(X, Z, W):
        Z = half(X, Z, W)
        return Z, half(X.T, W, Z)

    return update


kl_nmf_update__matrix_of_ones = _alternate(
    lambda X, Z, W: Z * ((X / (Z @ W.T + 1e-9)) @ W) / (np.ones(X.shape) @ W + 1e-9)
)
kl_nmf_update__einsum = _alternate(
    lambda X, Z, W: np.einsum("it,ij,jt->it", Z, X / np.maximum(Z @ W.T, 1e-9), W / W.sum(0))
)
kl_nmf_update__weighted_averages = _alternate(
    lambda X, Z, W: Z * [[np.average(r, weights=w) for w in W.T] for r in X / (Z @ W.T)]
)
kl_nmf_update__guarded_data = _alternate(
    lambda X, Z, W: Z * (((X + 1e-9) / (Z @ W.T + 1e-9)) @ W) / W.sum(0)
)
kl_nmf_update__wrong_own_sums = _alternate(lambda X, Z, W: Z * (X / (Z @ W.T) @ W) / Z.sum(0))
kl_nmf_update__wrong_grand_sum = _alternate(lambda X, Z, W: Z * (X / (Z @ W.T) @ W) / W.sum())
kl_nmf_update__wrong_integer_ratio = _alternate(
    lambda X, Z, W: Z * ((X / (Z @ W.T)).astype(X.dtype) @ W) / W.sum(0)
)


def _rows(A):
    return A / (A.sum(-1, keepdims=True) + 1e-9)


def nmf_to_plsa__guarded(Z, W):
    return _rows(Z @ np.diag(W.sum(0))), _rows(W.T)


def nmf_to_plsa__joint_distribution(Z, W):
    joint = np.einsum("it,jt->itj", Z, W)
    return _rows(joint.sum(2)).tolist(), _rows(joint.sum(0)).tolist()


def nmf_to_plsa__largest_topic_first(Z, W):
    order = np.argsort(-Z.sum(0) * W.sum(0))
    return nmf_to_plsa__guarded(Z[:, order], W[:, order])


def nmf_to_plsa__divides_by_lengths(Z, W):
    return np.asmatrix(Z * W.sum(0) / (Z @ W.T).sum(1)[:, None]), np.asmatrix(W / W.sum(0)).T


def nmf_to_plsa__wrong_euclidean(Z, W):
    return _rows(Z * np.linalg.norm(W, axis=0)), _rows(W.T)


def nmf_to_plsa__wrong_softmax(Z, W):
    return softmax(Z, axis=1), softmax(W.T, axis=1)


def nmf_to_plsa__wrong_rows_of_w(Z, W):
    return _rows(Z), _rows(W).T


def plsa_step__responsibilities(X, theta, beta):
    expected = X[:, :, None] * _rows(theta[:, None, :] * beta.T)
    return _rows(expected.sum(1)), _rows(expected.sum(0).T)


def plsa_step__loops(X, theta, beta):
    by_document, by_word = np.zeros_like(theta), np.zeros_like(beta)
    for i, j in np.argwhere(X):
        shares = X[i, j] * softmax(np.log(theta[i]) + np.log(beta[:, j]))
        by_document[i] += shares
        by_word[:, j] += shares
    return by_document / X.sum(1)[:, None], _rows(by_word)


def plsa_step__einsum(X, theta, beta):
    expected = np.einsum("it,tj,ij->itj", theta, beta, X / np.maximum(theta @ beta, 1e-9))
    return [_rows(expected.sum(2)).tolist(), _rows(expected.sum(0)).tolist()]


def plsa_step__through_nmf(X, theta, beta):
    ratio = X / (theta @ beta + 1e-9)
    return _rows(theta * (ratio @ beta.T)), _rows((beta.T * (ratio.T @ theta)).T)


def plsa_step__wrong_documents_weigh_alike(X, theta, beta):
    return plsa_step__einsum(_rows(X), theta, beta)


def plsa_step__wrong_smoothed(X, theta, beta):
    return plsa_step__einsum(X + 0.01, theta, beta)


def plsa_step__wrong_hard_assignments(X, theta, beta):
    expected = X[:, :, None] * np.eye(len(beta))[(theta[:, None, :] * beta.T).argmax(2)]
    return _rows(expected.sum(1)), _rows(expected.sum(0).T)


def _pick(chances, rng):
    """Draw an index from each row, by inverting its running total."""
    return np.sum(chances.cumsum(-1)[..., :-1] < rng.random((*chances.shape[:-1], 1)), axis=-1)


def sample_document__word_by_word(alpha, beta, length, rng):
    topics = rng.choice(len(alpha), length, p=rng.dirichlet(alpha))
    return np.bincount(_pick(beta[topics], rng), minlength=beta.shape[1])


def sample_document__topic_by_topic(alpha, beta, length, rng):
    gammas = rng.gamma(alpha)
    return sum(map(rng.multinomial, rng.multinomial(length, gammas / gammas.sum()), beta)).tolist()


def sample_document__polya_urn(alpha, beta, length, rng):
    urn, topics = alpha.tolist(), []
    for u in rng.random(length).tolist():
        left, topic = u * sum(urn), 0
        while (left := left - urn[topic]) > 0:
            topic += 1
        urn[topic] += 1
        topics.append(topic)
    return np.eye(beta.shape[1])[_pick(beta[topics], rng)].sum(0)


def sample_document__gumbel(alpha, beta, length, rng):
    scores = np.log(rng.dirichlet(alpha) @ beta) + rng.gumbel(size=(length, beta.shape[1]))
    return np.sum(scores == scores.max(1, keepdims=True), axis=0)


def _sampler(mixture):
    return lambda alpha, beta, length, rng: rng.multinomial(length, mixture(alpha, rng) @ beta)


sample_document__wrong_symmetric = _sampler(lambda a, rng: rng.dirichlet(a * 0 + a.mean()))
sample_document__wrong_plus_one = _sampler(lambda a, rng: rng.dirichlet(a + 1))
sample_document__wrong_half_as_large_again = _sampler(lambda a, rng: rng.dirichlet(a * 1.5))
sample_document__wrong_times_k = _sampler(lambda a, rng: rng.dirichlet(a * len(a)))
sample_document__wrong_over_k = _sampler(lambda a, rng: rng.dirichlet(a / len(a)))
sample_document__wrong_scaled_uniform = _sampler(lambda a, rng: _rows(a * rng.random(len(a))))
sample_document__wrong_scale_for_shape = _sampler(lambda a, rng: _rows(rng.gamma(1, a)))
sample_document__wrong_independent_betas = _sampler(lambda a, rng: _rows(rng.beta(a, 1)))


def sample_document__wrong_mixture_for_each_word(alpha, beta, length, rng):
    return np.eye(beta.shape[1])[_pick(rng.dirichlet(alpha, length) @ beta, rng)].sum(0)


def sample_document__wrong_likeliest_word(alpha, beta, length, rng):
    return rng.multinomial(length, rng.dirichlet(alpha)) @ (beta == beta.max(1, keepdims=True))


def sample_document__wrong_one_word_a_topic(alpha, beta, length, rng):
    return rng.multinomial(length, rng.dirichlet(alpha)) @ np.eye(beta.shape[1])[_pick(beta, rng)]


def _rounded(chances, length):
    return np.diff(np.round(np.cumsum(chances) * length), prepend=0).astype(int)


def sample_document__wrong_rounded_words(alpha, beta, length, rng):
    return _rounded(rng.dirichlet(alpha) @ beta, length)


def sample_document__wrong_rounded_topics(alpha, beta, length, rng):
    return sum(map(rng.multinomial, _rounded(rng.dirichlet(alpha), length), beta))


def sample_document__wrong_poisson(alpha, beta, length, rng):
    return rng.poisson(length * rng.dirichlet(alpha) @ beta)


def sample_document__wrong_short_vector(alpha, beta, length, rng):
    return np.trim_zeros(sample_document__gumbel(alpha, beta, length, rng), "b")


def sample_document__wrong_own_seed(alpha, beta, length, rng):
    return sample_document__gumbel(alpha, beta, length, np.random.default_rng(0))


def _inferrer(shares, start=lambda counts, alpha: alpha + counts.sum() / len(alpha), tolerance=-1):
    def infer(counts, alpha, beta, n_iter):
        gamma = start(counts, alpha)
        for _ in range(n_iter):
            before, gamma = gamma, alpha + counts @ shares(gamma, beta)
            if np.abs(gamma - before).max() < tolerance:
                break
        return gamma

    return infer


def _guarded_shares(gamma, beta):
    return _rows(beta.T * np.exp(digamma(gamma) - digamma(gamma.sum())))


lda_infer__guarded = _inferrer(_guarded_shares)
lda_infer__logarithms = _inferrer(lambda g, beta: softmax(np.log(beta.T + 1e-9) + digamma(g), 1))
lda_infer__own_digamma = _inferrer(
    lambda gamma, beta: _rows(
        beta.T * [math.exp((math.lgamma(g + 1e-5) - math.lgamma(g - 1e-5)) / 2e-5) for g in gamma]
    )
)
lda_infer__wrong_start_at_alpha = _inferrer(_guarded_shares, lambda counts, alpha: alpha)
lda_infer__wrong_start_by_distinct_words = _inferrer(
    _guarded_shares, lambda counts, alpha: alpha + np.count_nonzero(counts) / len(alpha)
)
lda_infer__wrong_stops_early = _inferrer(_guarded_shares, tolerance=1e-3)
lda_infer__wrong_stops_at_a_millionth = _inferrer(_guarded_shares, tolerance=1e-6)
lda_infer__wrong_no_exponential = _inferrer(lambda gamma, beta: _rows(beta.T * digamma(gamma)))
lda_infer__wrong_axis = _inferrer(lambda g, beta: _rows(beta * np.exp(digamma(g))[:, None]).T)


def lda_infer__token_by_token(counts, alpha, beta, n_iter):
    words = np.repeat(np.arange(len(counts)), counts.astype(int))
    phi = np.full((len(words), len(alpha)), 1 / len(alpha))
    for _ in range(n_iter):
        phi = _rows(beta.T[words] * np.exp(digamma(alpha + phi.sum(0))))
    return list(alpha + phi.sum(0))


def lda_infer__wrong_capped(counts, alpha, beta, n_iter):
    return lda_infer__guarded(counts, alpha, beta, min(n_iter, 50))
