"""Chapter 9's figure shares each word among the topics as Bayes' rule does in NumPy."""

import numpy as np
import pytest
from scipy.special import digamma
from sklearn.decomposition import NMF, LatentDirichletAllocation

from labkit import datasets
from tests.site.browsing import PHONE

PART = "First topic's part of the article"
SHARE = "First topic's share of the word"
COLOURS = ["blue", "orange", "green", "red", "grey"]
K, ALPHA = 50, 0.1


@pytest.fixture(scope="module")
def wiki():
    return datasets.load_encyclopedia()


@pytest.fixture(scope="module")
def training(wiki):
    return wiki.counts[np.arange(len(wiki.titles)) % 20 != 19]


def ranked(wiki, word, theta, weights):
    """The mixture and the word's shares, with the article's largest topic first."""
    routes = theta * weights[:, wiki.vocabulary.tolist().index(word)] / weights.sum(axis=1)
    order = np.argsort(-theta)
    return theta[order], routes[order] / routes.sum()


@pytest.fixture(scope="module")
def plsa(wiki, training):
    """plsa(title, word) comes from the chapter's topics and plain EM."""
    options = {"beta_loss": "kullback-leibler", "solver": "mu", "tol": 0, "random_state": 0}
    beta = NMF(K, init="nndsvda", max_iter=100, **options).fit(training).components_
    beta /= beta.sum(axis=1, keepdims=True)

    def explain(title, word):
        row = wiki.counts[[wiki.titles.index(title)]]
        theta = np.full(K, 1 / K)
        for _ in range(100):
            routes = theta[:, None] * beta[:, row.indices]
            theta = routes / routes.sum(axis=0) @ row.data / row.data.sum()
        return ranked(wiki, word, theta, beta)

    return explain


@pytest.fixture(scope="module")
def lda(wiki, training):
    """lda(title, word) comes from the chapter's topics and the two variational updates."""
    options = {"doc_topic_prior": ALPHA, "topic_word_prior": 0.05, "random_state": 0}
    weights = LatentDirichletAllocation(K, max_iter=12, **options).fit(training).components_
    mean_log_beta = digamma(weights) - digamma(weights.sum(axis=1, keepdims=True))

    def explain(title, word):
        row = wiki.counts[[wiki.titles.index(title)]]
        gamma = np.ones(K)
        for _ in range(100):
            routes = np.exp(digamma(gamma)[:, None] + mean_log_beta[:, row.indices])
            before, gamma = gamma, ALPHA + routes / routes.sum(axis=0) @ row.data
            if np.abs(gamma - before).mean() < 1e-3:  # scikit-learn's stopping rule
                break
        return ranked(wiki, word, gamma / gamma.sum(), weights)

    return explain


def marked(figure, word):
    return figure.root.locator(".lr-marked").get_by_text(word, exact=True).first


def assert_shows(figure, model, title, word):
    theta, shares = model(title, word)
    assert figure.text("Chosen word") == word
    readouts = figure.number(PART), figure.number(SHARE)
    assert readouts == pytest.approx((100 * theta[0], 100 * shares[0]), abs=0.06)
    assert COLOURS[min(shares.argmax(), 4)] in marked(figure, word).get_attribute("style")


def test_words_are_chosen_by_menu_mouse_and_keyboard(open_figure, plsa):
    figure = open_figure("09-topics", "topic-colours")
    assert_shows(figure, plsa, "Metallica", "lead")
    marked(figure, "heavy").click()
    assert_shows(figure, plsa, "Metallica", "heavy")
    figure.root.get_by_role("button", name="Next word").press("Enter")
    assert_shows(figure, plsa, "Metallica", "metal")
    figure.choose("Article", "Uranium")
    assert_shows(figure, plsa, "Uranium", "metal")


def test_lda_shows_what_the_variational_updates_give(open_figure, lda):
    figure = open_figure("09-topics", "topic-colours")
    figure.choose("Model", "LDA")
    for title in ["Metallica", "Uranium", "Aneurysm"]:
        figure.choose("Article", title)
        assert_shows(figure, lda, title, "lead")


def test_a_word_is_chosen_by_touch(open_figure, plsa):
    figure = open_figure("09-topics", "topic-colours", **PHONE)
    figure.choose("Article", "Aneurysm")
    marked(figure, "blood").tap()
    assert_shows(figure, plsa, "Aneurysm", "blood")
