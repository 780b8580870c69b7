"""Chapter 9's figure shares each word among the topics as Bayes' rule does in NumPy."""

import numpy as np
import pytest
from sklearn.decomposition import NMF

from labkit import datasets
from tests.site.browsing import PHONE

PART = "First topic's part of the article"
SHARE = "First topic's share of the word"


@pytest.fixture(scope="module")
def expected():
    """expected(title, word) gives the two percentages, from the chapter's topics and plain EM."""
    wiki = datasets.load_encyclopedia()
    options = {"beta_loss": "kullback-leibler", "solver": "mu", "tol": 0, "random_state": 0}
    training = wiki.counts[np.arange(len(wiki.titles)) % 20 != 19]
    beta = NMF(50, init="nndsvda", max_iter=100, **options).fit(training).components_
    beta /= beta.sum(axis=1, keepdims=True)

    def expected(title, word):
        row = wiki.counts[[wiki.titles.index(title)]]
        theta = np.full(50, 1 / 50)
        for _ in range(100):
            routes = theta[:, None] * beta[:, row.indices]
            theta = routes / routes.sum(axis=0) @ row.data / row.data.sum()
        routes = theta * beta[:, wiki.vocabulary.tolist().index(word)]
        first = theta.argmax()
        return pytest.approx((100 * theta[first], 100 * routes[first] / routes.sum()), abs=0.06)

    return expected


def shown(figure):
    return figure.number(PART), figure.number(SHARE)


def marked(figure, word):
    return figure.root.locator(".lr-marked").get_by_text(word, exact=True).first


def test_words_are_chosen_by_menu_mouse_and_keyboard(open_figure, expected):
    figure = open_figure("09-topics", "topic-colours")
    assert shown(figure) == expected("Metallica", "lead")
    assert "blue" in marked(figure, "lead").get_attribute("style")
    assert "red" in marked(figure, "metal").get_attribute("style")

    marked(figure, "heavy").click()
    assert shown(figure) == expected("Metallica", "heavy")
    figure.root.get_by_role("button", name="Next word").press("Enter")
    assert figure.text("Chosen word") == "metal"
    assert shown(figure) == expected("Metallica", "metal")

    figure.choose("Article", "Uranium")
    assert shown(figure) == expected("Uranium", "metal")
    figure.choose("Model", "LDA")
    assert shown(figure) != expected("Uranium", "metal")


def test_a_word_is_chosen_by_touch(open_figure, expected):
    figure = open_figure("09-topics", "topic-colours", **PHONE)
    figure.choose("Article", "Aneurysm")
    marked(figure, "blood").tap()
    assert shown(figure) == expected("Aneurysm", "blood")
