"""The PDF, printed from one chapter and two short pages to save time."""

import re
import shutil

import pytest
from pypdf import PdfReader

from autograder.site import pdf
from autograder.site.build import PDF_NAME


@pytest.fixture(scope="module")
def printed(site, tmp_path_factory):
    copy = shutil.copytree(site, tmp_path_factory.mktemp("pdf") / "low rank")
    pdf.write_pdf(copy / PDF_NAME, ["03-pca", "notation", "bibliography"])
    return PdfReader(copy / PDF_NAME)


@pytest.fixture(scope="module")
def sheets(printed):
    return [re.sub(r"\s", "", page.extract_text()) for page in printed.pages]


def test_the_contents_and_bookmarks_give_the_right_page(printed, sheets):
    number = int(re.search(r"Choosingk(\d+?)\d\.\d", sheets[1])[1])
    assert "Choosingk" in sheets[number - 1]
    assert sheets[number - 1].endswith(str(number))
    [bookmark] = [entry for entry in printed.outline[1] if "Choosing k" in entry.title]
    assert printed.get_destination_page_number(bookmark) == number - 1


def test_answers_are_unfolded_and_formulas_typeset(sheets):
    text = "".join(sheets)
    assert "Allthreelinespassthroughthemean" in text
    assert "\\top" not in text
    assert "Showthecode" not in text


def test_links_stay_inside_the_file(printed):
    links = [link.get_object() for page in printed.pages for link in page.get("/Annots", [])]
    assert sum("/Dest" in link for link in links) > 40
    assert not any("file:" in str(link.get("/A")) for link in links)
