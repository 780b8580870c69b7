import collections
import itertools
import math
import re
import string

import numpy as np
import scipy.sparse
import scipy.spatial.distance
import scipy.stats

EQUIVALENT = {
    "lsi": {
        "_, _, Vt = np.linalg.svd(Xc, full_matrices=True)": "only adds rows after the first k",
        "return (X + mean) @ W": "the mean of standardised columns is 0",
    },
}


def _words(document):
    return "".join(c if "a" <= c <= "z" else " " for c in document.lower()).split()


def _counter(split):
    def count(documents):
        tallies = [collections.Counter(split(document)) for document in documents]
        vocabulary = list(dict.fromkeys(itertools.chain(*tallies)))
        return [[tally[word] for word in vocabulary] for tally in tallies], vocabulary

    return count


count_matrix__order_of_appearance = _counter(_words)
count_matrix__wrong_empty_word = _counter(lambda text: re.split("[^a-z]+", text.lower()))
count_matrix__wrong_apostrophes = _counter(lambda text: re.findall("[a-z']+", text.lower()))
count_matrix__wrong_hyphens = _counter(lambda text: re.findall("[a-z-]+", text.lower()))
count_matrix__wrong_listed_marks = _counter(
    lambda text: re.sub(f"[{re.escape(string.punctuation)}0-9]", " ", text.lower()).split()
)
count_matrix__wrong_stop_words = _counter(lambda text: [w for w in _words(text) if w != "the"])
count_matrix__wrong_stripped = _counter(
    lambda text: [word.strip(string.punctuation) for word in text.lower().split()]
)


def count_matrix__sparse_with_an_array_of_words(documents):
    pairs = [(i, word) for i, text in enumerate(documents) for word in _words(text)]
    rows, words = zip(*pairs, strict=True)
    vocabulary, columns = np.unique(words, return_inverse=True)
    shape = (len(documents), len(vocabulary))
    return scipy.sparse.coo_matrix((np.ones(len(rows)), (rows, columns)), shape), vocabulary


def count_matrix__tuple_in_set_order(documents):
    vocabulary = tuple(set(_words(" ".join(documents))))
    return np.array([[_words(t).count(w) for t in documents] for w in vocabulary]).T, vocabulary


def count_matrix__dictionary_of_columns(documents):
    counts, words = count_matrix__order_of_appearance(documents)
    return np.asmatrix(counts, dtype=float), {word: j for j, word in enumerate(words)}


def count_matrix__wrong_sorted_afterwards(documents):
    counts, words = count_matrix__order_of_appearance(documents)
    return counts, sorted(words)


def count_matrix__wrong_skips_empty(documents):
    return count_matrix__order_of_appearance([text for text in documents if text])


def count_matrix__wrong_bytes(documents):
    counts, words = count_matrix__order_of_appearance(documents)
    return np.array(counts).astype(np.uint8), words


def tfidf__loops(counts):
    def weight(row, j):
        return row[j] / sum(row) * math.log(len(counts) / sum(counts[:, j] > 0)) if row[j] else 0

    return [[weight(row, j) for j in range(len(row))] for row in counts]


def tfidf__added_guards(counts):
    idf = np.log(len(counts) / ((counts > 0).sum(0) + 1e-9))
    return counts / (counts.sum(1)[:, None] + 1e-9) * idf


def tfidf__mended_afterwards(counts):
    return np.nan_to_num((counts.T / counts.sum(1)).T * -np.log((counts > 0).mean(0)))


def tfidf__diagonal_matrices(counts):
    idf = np.log(len(counts)) - np.log(np.maximum(np.sign(counts).sum(0), 1e-9))
    return np.linalg.pinv(np.diag(counts.sum(1))) @ counts @ np.diag(idf)


def tfidf__wrong_integer_result(counts):
    return tfidf__added_guards(counts).astype(counts.dtype)


def tfidf__wrong_empty_documents_not_counted(counts):
    idf = np.log(counts.any(1).sum() / np.maximum((counts > 0).sum(0), 1))
    return counts / np.maximum(counts.sum(1), 1)[:, None] * idf


def tfidf__wrong_largest_count(counts):
    return tfidf__added_guards(counts) * (counts.sum(1) / np.maximum(counts.max(1), 1))[:, None]


def _scaled(T):
    return (T - T.mean(0)) / (T.std(0) + 1e-9)


def lsi__covariance(T, k):
    return -_scaled(T) @ np.linalg.eigh(np.cov(_scaled(T).T))[1][:, ::-1][:, :k]


def lsi__gram_matrix(T, k):
    X = (T - T.mean(0)) / np.sqrt(T.var(0) + 1e-9)
    values, U = np.linalg.eig(X @ X.T)
    top = np.argsort(-values.real)[:k]
    return U[:, top] * np.sqrt(values[top])


def lsi__drops_constant_columns(T, k):
    U, s, _ = np.linalg.svd(scipy.stats.zscore(T[:, T.std(0) > 1e-12]))
    return (U[:, :k] @ np.diag(s[:k])).tolist()


def lsi__zscore(T, k):
    X = np.nan_to_num(scipy.stats.zscore(T))
    return np.asmatrix(X) * np.linalg.svd(X)[2][:k].T


def _ignoring(is_constant):
    return lambda T, k: lsi__covariance(T * ~is_constant(T), k)


lsi__no_deviation = _ignoring(lambda T: T.std(0) == 0)
lsi__deviation_close_to_0 = _ignoring(lambda T: np.isclose(T.std(0), 0))
lsi__variance_below_the_largest_guard = _ignoring(lambda T: T.var(0) < 1e-9)
lsi__wrong_variance_close_to_0 = _ignoring(lambda T: np.isclose(T.var(0), 0))
lsi__wrong_small_variance = _ignoring(lambda T: T.var(0) < 1e-6)
lsi__wrong_small_deviation = _ignoring(lambda T: T.std(0) < 1e-3)


def lsi__wrong_projects_the_raw_matrix(T, k):
    return T @ np.linalg.svd(_scaled(T))[2][:k].T


def lsi__wrong_standardises_rows(T, k):
    X = _scaled(T.T).T
    return X @ np.linalg.svd(X)[2][:k].T


def lsi__wrong_scaled_only(T, k):
    X = T / np.where(T.std(0) > 0, T.std(0), 1)
    return X @ np.linalg.svd(X)[2][:k].T


def cosine_similarity__loops(Z, z):
    return [sum(row * z) / math.hypot(*row) / math.hypot(*z) for row in Z]


def cosine_similarity__guarded(Z, z):
    return np.einsum("ij,j", Z, z) / (np.sqrt(np.sum(Z**2, axis=1) * (z @ z)) + 1e-9)


def cosine_similarity__scipy(Z, z):
    return 1 - scipy.spatial.distance.cdist(Z, [z], "cosine")[:, 0]


def cosine_similarity__chord(Z, z):
    unit = Z / np.linalg.norm(Z, axis=1, keepdims=True)
    return 1 - np.sum((unit - z / np.linalg.norm(z)) ** 2, axis=1) / 2


def cosine_similarity__wrong_correlation(Z, z):
    return np.corrcoef(z, Z)[0, 1:]


def cosine_similarity__wrong_clipped(Z, z):
    return cosine_similarity__chord(Z, z).clip(0, 1)


def cosine_similarity__wrong_column_norms(Z, z):
    return Z / np.linalg.norm(Z, axis=0) @ z / np.linalg.norm(z)
