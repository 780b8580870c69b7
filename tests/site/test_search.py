"""Where a search lands, and what its results look like."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.browsing import PHONE, visit
from tests.site.test_pages import accessibility_faults

LANDINGS = {
    "Gibbs": "09-topics.html#lem-gibbs",
    "Eckart-Young": "03-pca.html#thm-eckart-young",
    "davis kahan": "04-svd.html#thm-davis-kahan",
    "Johnson–Lindenstrauss": "05-isometry.html#thm-johnson-lindenstrauss",
    "Theorem 3.4": "03-pca.html#thm-best-subspace",
    "missing values": "06-imputation.html#entries-that-are-not-missing-by-chance",
    "regularization": "06-imputation.html#regularisation-with-a-ridge-penalty",
    "power method": "04-svd.html#the-power-method",
    "lauchli": "04-svd.html#where-the-covariance-route-fails",
    "choosing k": "03-pca.html#choosing-k",
    "k-means": "02-kmeans.html",
    "perplexity": "09-topics.html#perplexity-and-overfitting",
    "nuclear norm": "12-recommenders.html#def-nuclear-norm",
    "LoRA": "13-language.html#def-lora",
    "tall-wide product": "glossary.html#term-tall-wide-product",
}


@pytest.fixture(scope="module")
def page(browser, site_url):
    """In a subfolder, so that each result's address has to be worked out."""
    with visit(browser, site_url, "assignments/03-pca") as page:
        page.keyboard.press("Control+k")
        yield page


def results(page, query):
    page.get_by_role("searchbox").fill(query)
    expect(page.locator(".book-results:visible").get_by_role("status")).to_contain_text(
        f"“{query}”"
    )
    return page.locator(".book-results a:visible")


@pytest.mark.parametrize("query", LANDINGS)
def test_the_first_result(page, site_url, query):
    found = results(page, query)
    assert found.first.get_attribute("href") == site_url + LANDINGS[query]
    for text in found.all_inner_texts():
        assert not re.search(r"[\\$]|\bnp\.|the code\b|&\w+;|[_^]\{", text)


def test_code_is_not_searched_and_a_query_stays_text(page):
    assert "xticks" not in "".join(results(page, "xticks").all_inner_texts())
    results(page, "<img src=x onerror=alert(1)>")
    assert page.locator(".book-results img").count() == 0


def test_more_results_follow(page):
    expect(results(page, "matrix")).to_have_count(12)
    page.get_by_role("button", name="More results").click()
    expect(page.locator(".book-results a")).to_have_count(24)
    assert not accessibility_faults(page)


def test_enter_lands_on_the_theorem_from_a_phone(browser, site_url):
    with visit(browser, site_url, "index", **PHONE) as page:
        page.locator("button.search-button:visible").tap()
        icon, field = (page.locator(f"dialog .bd-search > {part}") for part in ("i", "input"))
        assert icon.bounding_box()["x"] + icon.bounding_box()["width"] <= field.bounding_box()["x"]
        page.keyboard.type("Eckart Young")
        page.keyboard.press("Enter")
        page.wait_for_url("**/03-pca.html#thm-eckart-young")
        page.evaluate("async () => { await document.fonts.ready }")
        expect(page.locator("#thm-eckart-young > .admonition-title")).to_be_in_viewport(ratio=1)


def test_the_search_pages_address_takes_a_query(browser, site_url):
    with visit(browser, site_url, "search") as page:
        page.goto(f"{site_url}search.html?q=eigenfaces")
        expect(page.locator(".book-results a[href*='03-pca.html#']").first).to_be_visible()
