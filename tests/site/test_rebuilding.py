"""After each kind of change, a build on top of the last one gives the site of a first build."""

import json
import shutil
from contextlib import closing
from datetime import UTC, datetime

import pytest

from autograder.course.errors import UserError
from autograder.site import build, program, rebuild, stage
from autograder.site.course.contents import choose_contents
from autograder.site.sphinx_process import SphinxProcess
from tests.courses import PCA, new_course
from tests.site.own_course import add_lab, png

pytestmark = pytest.mark.slow

CHAPTER = """(ch-one)=
# One

Is $x$ small?

## Bounds

:::{prf:theorem} Small
:label: thm-small
Every $x$ is tiny.
:::

```{code-cell} ipython3
---
figure: fig-line
caption: A line.
alt: A line.
---
from IPython.display import SVG
SVG('<svg xmlns="http://www.w3.org/2000/svg" id="first"/>')
```
"""
PAGES = {
    "index.md": "# Welcome\n\nRead {cite:t}`a`.\n\n```{bibliography}\n```\n",
    "01-one.md": CHAPTER,
    "slides/01-one.md": "# Class\n\n@thm-small\n\nNotes (2 min): Say it.\n",
    "other.md": "# Other\n\nBy {prf:ref}`thm-small` in {ref}`fig-line`, $\\alpha$ is small.\n",
    "last.md": "(linear-algebra)=\n(glossary)=\n(notation)=\n# Last\n\nThe end, $\\Omega$.\n",
    "references.bib": "@misc{a, author={Ann Other}, title={A}, year={2000}}",
}


class Book:
    def __init__(self, folder):
        self.folder, self.root, self.out = folder, folder / "source", folder / "site"
        (self.root / "book/slides").mkdir(parents=True)
        shutil.copy(stage.source_root() / "_config.yml", self.root)
        for name, text in PAGES.items():
            (self.root / "book" / name).write_text(text)
        self.list_pages("01-one", "other", "last")
        self.work, self.sphinx, self.course = build.work_folder(self.root), SphinxProcess(), None

    def list_pages(self, chapter, *others):
        parts = [{"numbered": 2, "chapters": [{"file": chapter}]}]
        parts.append({"chapters": [{"file": name} for name in others]})
        toc = {"format": "jb-book", "root": "index", "parts": parts}
        (self.root / "_toc.yml").write_text(json.dumps(toc))

    def edit(self, name, old, new):
        page = self.root / "book" / name
        assert old in page.read_text()
        page.write_text(page.read_text().replace(old, new))

    def build(self, out=None, **options):
        """Return the pages that Sphinx read."""
        before = self._read_at()
        chapters, now = stage.chapters(self.root), datetime.now(UTC)
        contents = self.course and choose_contents(self.course, chapters, now)
        options.setdefault("sphinx", self.sphinx)
        build.build_site(out or self.out, root=self.root, course=contents, **options)
        return {name for name, time in self._read_at().items() if time != before.get(name)}

    def _read_at(self):
        return {file.stem: file.stat().st_mtime_ns for file in self.work.glob("_build/.doctrees/*")}

    def differences(self):
        """Compare with a build that has nothing kept but the cells' outputs."""
        aside, fresh = self.work.rename(self.folder / "aside"), self.folder / "fresh"
        shutil.copytree(aside / "executed", self.work / "executed")
        shutil.rmtree(fresh, ignore_errors=True)
        self.build(fresh, sphinx=None)
        shutil.rmtree(self.work)
        aside.rename(self.work)
        return sorted({str(name) for name, _ in contents_of(self.out) ^ contents_of(fresh)})


def contents_of(site):
    return {(f.relative_to(site), f.is_file() and f.read_bytes()) for f in site.rglob("*")}


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "work_folder", lambda root: tmp_path / "work")
    monkeypatch.setattr(stage, "assignment_names", list)
    (tmp_path / "work").mkdir()
    book = Book(tmp_path)
    with closing(book.sphinx):
        book.build()
        yield book


def read(*pages):
    return {"environment", "index", *pages}


def test_edits_of_pages(book):
    published = contents_of(book.out)
    book.edit("last.md", "The end", "{ref}`nowhere`")
    for _ in range(2):
        with pytest.raises(UserError, match=r"last\.md:6.*nowhere"):
            book.build()
    assert contents_of(book.out) == published

    book.edit("last.md", "{ref}`nowhere`, $\\Omega$", "Farewell, $\\Psi$")
    assert book.build(sphinx=None) == read("last")  # as another command would, beside `--serve`
    for old, new in [("tiny", "minute"), ("minute", "negligible")]:
        (book.work / rebuild.SITE / build.PDF_NAME).touch()
        book.edit("01-one.md", old, new)
        assert book.build() == read("01-one")
    for page in ("01-one", "other", "slides/01-one"):
        assert "negligible" in (book.out / f"{page}.html").read_text("utf-8")
    assert book.differences() == []

    book.edit("01-one.md", "# One", "# Uno")
    book.build()
    assert "Uno" in (book.out / "other.html").read_text("utf-8")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"first"', '"second"'),
        ("## Bounds", "## Bounds\n\n:::{prf:lemma}\nSo.\n:::"),
        ("{prf:theorem}", "{prf:lemma}"),
        ("caption: A line", "caption: A curve"),
    ],
)
def test_a_picture_a_number_or_a_name_that_changes(book, old, new):
    book.edit("01-one.md", old, new)
    book.build()
    assert book.differences() == []


@pytest.mark.exhaustive
def test_pages_and_labels_that_move(book):
    (book.root / "book/last.md").rename(book.root / "book/final.md")
    book.list_pages("01-one", "other", "final")
    book.build()
    assert book.differences() == []
    book.edit("other.md", "# Other", "(twice)=\n# Other")
    book.edit("final.md", "The end", "{ref}`twice`")
    book.build()
    book.edit("index.md", "# Welcome", "(twice)=\n# Welcome")
    with pytest.raises(UserError, match="duplicate label twice"):
        book.build()
    book.edit("other.md", "(twice)=\n", "")
    book.build()
    assert book.differences() == []
    equation = "\n\n$$x$$ (eq-twice)\n"
    book.edit("final.md", "$.\n", f"$.{equation}")
    book.edit("other.md", "small.\n", f"small.{equation}")
    for _ in range(2):
        with pytest.raises(UserError, match="duplicate label of equation"):
            book.build()
    book.edit("other.md", equation, "\n")
    book.edit("01-one.md", "thm-small", "thm-renamed")
    with pytest.raises(UserError, match=r"(?s)other.*thm-small.*slides/01-one.*@thm-small"):
        book.build()
    book.edit("01-one.md", "thm-renamed", "thm-small")
    (book.root / "book/slides/01-one.md").unlink()
    book.list_pages("01-one", "other")
    book.build()
    assert book.differences() == []


@pytest.mark.exhaustive
def test_an_upgrade_or_an_interruption_keeps_nothing(book, monkeypatch):
    everything = read("01-one", "other", "last", "slides")
    monkeypatch.setattr(program.sys, "version", "a newer Python")
    assert book.build() == everything

    def interrupted(*arguments):
        SphinxProcess.build(book.sphinx, *arguments)
        raise KeyboardInterrupt

    book.edit("01-one.md", "# One", "# Uno")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(book.sphinx, "build", interrupted)
        book.build()
    assert book.build() == everything
    (book.work / rebuild.SITE / "other.html").unlink()
    assert book.build() == everything
    assert book.differences() == []


@pytest.mark.exhaustive
def test_a_course_that_comes_withholds_an_assignment_and_goes(book, caplog):
    whole = contents_of(book.out)
    (book.root / "book/teaching.md").write_text("# Teaching\n")
    book.course = course = new_course(book.folder / "course", names=[PCA])
    shutil.rmtree(course.source(PCA))
    add_lab(course, "lab")
    course.pages.mkdir(exist_ok=True)
    (course.pages / "map.png").write_bytes(png())
    (page := course.pages / "rules.md").write_text("# Rules\n\n![Map](map.png)")
    book.build()
    assert len(list(book.out.glob("_files/**/*.png"))) == 2
    page.write_text("# Rules\n\nNo map.")
    book.build()
    assert not (book.out / "_files/pages").exists()
    page.write_text("# Rules\n\nSee [this](absent.md).")
    for _ in range(2):
        caplog.clear()
        assert book.build() == read("pages")
        assert "absent.md is not on the site" in caplog.text
    assert book.differences() == []
    course.settings_file.write_text("[assignments.lab]\nopens = 2999-01-01")
    book.build()
    assert list(book.out.glob("**/lab*")) == []
    assert book.differences() == []
    book.course = None
    book.build()
    assert contents_of(book.out) == whole
