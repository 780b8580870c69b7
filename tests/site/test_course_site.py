"""One course's site, built once over an earlier build, inside the course folder."""

import gzip
import re
import shutil
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from autograder.site import pdf, stage
from autograder.site.copying import copy_site
from autograder.site.course.omitted import names_in
from tests.courses import PCA, lowrank, sheet
from tests.site.own_course import PRIVATE, TITLE, own_course
from tests.site.test_downloads import LABEL, MYST, unzip
from tests.site.test_no_answers import built_in_secrets, leaks, squeeze

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = own_course(tmp_path_factory.mktemp("own") / "course")
    earlier, out = tmp_path_factory.mktemp("earlier"), course.root / "site"
    shutil.copytree(course.release("07-nmf"), earlier / "_files/assignments/07-nmf")
    shutil.copytree(course.root / "handouts", earlier / "assignments")
    copy_site(earlier, out)
    printed = lowrank("book", "--course", course.root, "--out", out)
    return SimpleNamespace(course=course, out=out, printed=printed)


def article(site, name):
    return BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser").article


def words(site, name):
    return " ".join(article(site, name).get_text().split())


def every_file(site):
    return [(str(p.relative_to(site)), p.read_bytes()) for p in site.rglob("*") if p.is_file()]


def test_no_file_holds_a_secret_or_the_assignment_that_is_not_open(built):
    paragraphs = [cell.source.split("\n\n") for cell in sheet("07-nmf").student.cells]
    lines = [line for part in paragraphs for text in part for line in text.splitlines()[:1]]
    shared = "".join(cell.source for cell in sheet(PCA).student.cells)
    unopened = [line for line in lines[1:] if len(line) > 50 and line not in shared]
    assert len(unopened) > 20
    own = [built.course.seed(), *PRIVATE, *unopened, "nmf_update", "you write the multiplicative"]
    files = every_file(built.out)
    assert leaks(files, built_in_secrets() | set(map(squeeze, own))) == []
    # That search reads the text of a page. This one reads its tags and comments too.
    assert [name for name, content in files if re.search(rb"private(note|file)", content)] == []
    assert [name for name, content in files if built.course.seed().encode() in content] == []
    assert list(built.out.glob("**/assignments/07-nmf*")) == []
    index = b"".join(gzip.decompress(p.read_bytes()) for p in built.out.glob("pagefind/fragment/*"))
    assert set(re.findall(rb'"address":"([^"]*nmf)\.html', index)) == {b"07-nmf"}


def test_only_a_chosen_chapter_has_its_deck(built):
    wanted = [deck.stem for deck in stage.source_root().glob("book/slides/07-*.md")]
    assert [deck.stem for deck in built.out.glob("slides/*.html")] == wanted


def test_the_handouts_are_the_graders(built):
    published = {path.name: path.read_bytes() for path in built.out.glob("assignments/*.zip")}
    assert published == {
        f"{name}.zip": built.course.handout(name).read_bytes() for name in (PCA, "lab one")
    }
    assert "20 points. Due Sat 1 Feb 2020, 23:59" in words(built.out, f"assignments/{PCA}")


def test_the_schedule(built):
    rows = article(built.out, "schedule").select("tbody tr")
    assert [[cell.get_text() for cell in row.select("td")][1:] for row in rows] == [
        ["Sat 25 Jan 2020, 00:00", "Sat 1 Feb 2020, 23:59", "20"],
        ["Fri 25 Jan 2999, 00:00", "Fri 1 Feb 2999, 23:59", "40"],
        ["open", "not set", "7"],
    ]
    assert [bool(row.a) for row in rows] == [True, False, True]
    for part in ["America/New_York", "15 minutes", "loses 10%", "more than 3 days late"]:
        assert part in words(built.out, "schedule")


def test_the_instructor_is_told_what_is_left_out(built):
    for part in [
        "Left out with their chapters: 01-projection",
        "Only in the schedule: 07-nmf",
        "again on Fri 25 Jan 2999, 00:00",
        "our syllabus.md: ../secret_seed.txt is not on the site",
    ]:
        assert part in built.printed
    assert set(re.findall(r"^(.*\.md)\b", built.printed, re.MULTILINE)) == {"pages/our syllabus.md"}


def test_a_chapter_keeps_its_numbers_and_names_the_omitted_in_words(built, tmp_path):
    assert article(built.out, "index").h1.get_text() == f"{TITLE}#"
    assert "leaves out Chapters 1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12 and 13." in words(
        built.out, "comparison"
    )
    assert "Read chapter 7, Theorem 4.6 of the full book" in words(built.out, "pages/our syllabus")
    notebook = unzip(built.out, "07-nmf", tmp_path)[1]
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert MYST.findall(prose) == LABEL.findall(prose) == []
    for text in (prose, words(built.out, "07-nmf")):
        assert all(part in text for part in ["Theorem 6.9 of the full", "Lemma 7.4", "Figure 7.4"])
    assert "7.2. Multiplicative updates" in words(built.out, "07-nmf")


def test_every_link_and_picture_leads_somewhere(built):
    for path in (path for path in built.out.rglob("*.html") if "_static" not in path.parts):
        for node in BeautifulSoup(path.read_bytes(), "html.parser").select("a[href], img[src]"):
            url = urlsplit(node.get("href") or node["src"])
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert url.scheme or (target.is_file() and target.is_relative_to(built.out)), node
    assert len(article(built.out, "pages/our syllabus").select("img[src]")) == 2
    lab = article(built.out, "assignments/lab one")
    assert [len(lab.select(kind)) for kind in ("h1", "h2", "img[src]", ".math")] == [1, 2, 2, 2]


def test_the_pdf_has_the_courses_title_and_pictures(built, tmp_path):
    copy = shutil.copytree(built.out, tmp_path / "copy")
    pdf.write_pdf(copy / "a.pdf", ["index", "schedule", "pages/our syllabus"], TITLE)
    printed = PdfReader(copy / "a.pdf")
    assert squeeze(TITLE) in squeeze(printed.pages[0].extract_text())
    assert {picture.image.size for picture in printed.pages[-1].images} == {(120, 40)}
    links = [link.get_object() for page in printed.pages for link in page.get("/Annots", [])]
    assert not any("file:" in str(link.get("/A")) for link in links)


@pytest.mark.parametrize(("number", "name"), stage.chapters(stage.source_root()).items())
def test_an_omitted_chapters_numbers_are_those_of_the_whole_book(site, number, name):
    shown = {
        node.find_parent(id=True)["id"].removeprefix("equation-"): node.get_text().strip(" #")
        for node in article(site, name).select(".caption-number, .eqno")
    }
    names = names_in(stage.source_root() / f"book/{name}.md", number)
    assert shown
    assert shown == {label: text for label, text in names.items() if "Chapter" not in text}
