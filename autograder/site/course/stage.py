"""Stage a course's site: the book's pages that it keeps, and its own."""

import html
import json
import re
from collections.abc import Callable
from pathlib import Path

import nbformat
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.site import stage
from autograder.site.course import own_text
from autograder.site.course.contents import WELCOME, Contents, Released, Row, written
from autograder.site.course.extension import LINKABLE
from autograder.site.course.omitted import names_in, without_references

HERE = Path(__file__).parent
TEACHING_PLAN = "teaching"  # for instructors, and the course's schedule takes its place
ASSIGNMENT_SECTION = re.compile(r"^## Assignment\n.*?(?=^## |\Z)", re.DOTALL | re.MULTILINE)
QUESTION = re.compile(r"^(\d+)\. (\{ref\}`.+`)\\\n +(.+)", re.MULTILINE)
# In a syllabus, "$5 or $10" is no formula.
PAGE_SETTINGS = "---\nmyst: {dmath_allow_digits: false}\n---\n"
_TEMPLATES = Environment(
    loader=FileSystemLoader(HERE), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.filters |= {"written": written, "escaped": own_text.escaped, "g": "{:g}".format}


def course_files(
    root: Path, work: Path, version: str, contents: Contents
) -> tuple[stage.Files, list[str]]:
    """Return the files to stage, and the pages in order, without the assignments."""
    book = root / "book"
    left_out = {name: number for number, name in contents.omitted.items()} | {TEACHING_PLAN: None}
    kept = [name for name in stage.page_names(stage.read_toc(root))[1:] if name not in left_out]
    own = {f"pages/{n.removesuffix('.md')}": t for n, t in contents.pages.items() if n != WELCOME}
    handouts = [(row, row.handout) for row in contents.rows if row.handout]
    parts = {
        "Course": ["schedule", *own],
        "Chapters": list(contents.chapters.values()),
        "Assignments": [f"assignments/{row.name}" for row, _ in handouts],
        "Reference": [name for name in kept if not stage.chapter_number(name)],
    }
    files = stage.page_files(root, kept, work, version)
    for name in kept:
        _adapt_book_page(files, name, contents, parts["Assignments"])
    files["index.md"] = (PAGE_SETTINGS + _welcome(book, contents)).encode()
    files["schedule.md"] = _render("schedule.md", course=contents).encode()
    for name, text in own.items():
        title, body = own_text.page_parts(text)
        title = title or own_text.escaped(name.removeprefix("pages/"))
        files[f"{name}.md"] = f"{PAGE_SETTINGS}# {title}\n\n{body}\n".encode(errors="replace")
    for row, handout in handouts:
        files |= _assignment_files(row, handout, contents)
    names = {
        absent: f"Assignment {number}"
        for number, name in (contents.chapters | contents.omitted).items()
        if (absent := f"assignments/{name}") not in parts["Assignments"]
    }
    for name, number in left_out.items():
        names |= names_in(book / f"{name}.md", number)
    for page in [name for name in files if name.endswith((".md", ".ipynb"))]:
        _edit_prose(files, page, lambda text: without_references(text, names))
    files |= stage.settings_files(root, _toc(parts)) | _linkable_files(contents)
    files["_config.yml"] = _adapted_config(files["_config.yml"], contents.title)
    return files, ["index", *parts["Course"], *parts["Chapters"], *parts["Reference"]]


def _render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values) + "\n"


def _toc(parts: dict[str, list[str]]) -> stage.Toc:
    listed = [
        {"caption": caption, "chapters": [{"file": name} for name in names]}
        | ({"numbered": 2} if caption == "Chapters" else {})
        for caption, names in parts.items()
        if names
    ]
    return {"format": "jb-book", "root": "index", "parts": listed}


def _adapted_config(original: bytes, title: str) -> bytes:
    config = yaml.safe_load(original)
    # The book's authors and licence do not cover the instructor's own pages.
    terms = config["html"]["extra_footer"]
    config["html"]["extra_footer"] = f"The chapters are from the book <i>Low Rank</i> ({terms})"
    config["html"]["home_page_in_navbar"] = False  # the title above the menu leads there
    config |= {"title": title, "author": "", "copyright": ""}
    # Nearer to the Markdown of Jupyter and GitHub, in which instructors write.
    config["parse"]["myst_enable_extensions"] += ["amsmath", "strikethrough", "tasklist"]
    sphinx = config["sphinx"]["config"]
    sphinx["html_theme_options"]["logo"] = {"text": html.escape(title)}
    sphinx["extensions"].append("autograder.site.course.extension")
    sphinx |= {"myst_all_links_external": True, "myst_dmath_double_inline": True}
    sphinx["suppress_warnings"] = [
        "myst.domains",
        "myst.header",
        "myst.strikethrough",
        "misc.highlighting_failure",
    ]
    return yaml.safe_dump(config).encode()


def _adapt_book_page(
    files: stage.Files, name: str, contents: Contents, assignments: list[str]
) -> None:
    [page] = files.keys() & {f"{name}.md", f"{name}.ipynb"}
    if f"assignments/{name}" not in assignments:
        _edit_prose(files, page, lambda text: ASSIGNMENT_SECTION.sub("", text))
    if name in ("comparison", "glossary") and contents.omitted:
        note = _render("whole_book.md", course=contents)
        title = re.compile(rf"^\({name}\)=\n# .*\n", re.MULTILINE)
        _edit_prose(files, page, lambda text: title.sub(lambda found: f"{found[0]}\n{note}", text))


def _edit_prose(files: stage.Files, page: str, edit: Callable[[str], str]) -> None:
    if page.endswith(".md"):
        files[page] = edit(files[page].decode().replace("\r\n", "\n")).encode()
        return
    notebook = json.loads(files[page])  # nbformat would take far longer, to validate it
    for cell in notebook["cells"]:
        options = cell["metadata"]
        if cell["cell_type"] == "markdown":
            cell["source"] = edit("".join(cell["source"]))
        elif "caption" in options:
            options["caption"] = options["mystnb"]["figure"]["caption"] = edit(options["caption"])
    files[page] = json.dumps(notebook).encode()


def _welcome(book: Path, contents: Contents) -> str:
    """The chapters' questions and the credits come from the book's own welcome page."""
    original = (book / "index.md").read_text("utf-8")
    return _render(
        "welcome.md",
        course=contents,
        opening=own_text.page_parts(contents.pages.get(WELCOME, ""))[1],
        chapters=[q for q in QUESTION.findall(original) if int(q[0]) in contents.chapters],
        credits=original.rpartition("\n## ")[2].partition("\n")[2].strip(),
    )


def _assignment_files(row: Row, handout: Released, contents: Contents) -> stage.Files:
    notebooks = {
        name: nbformat.reads(handout.files[name].decode(), 4) for name in handout.notebooks
    }
    page = own_text.assignment_page(_render("assignment.md", row=row, course=contents), notebooks)
    files = {f"{row.name}.ipynb": nbformat.writes(page).encode()}
    files[f"{row.name}.zip"] = handout.archive
    files |= handout.workbook.staged(row.name, page, first=1) if handout.workbook else {}
    return {f"assignments/{name}": content for name, content in files.items()}


def _linkable_files(contents: Contents) -> stage.Files:
    files = {f"pages/{name}": file.read_bytes() for name, file in contents.files.items()}
    for row in contents.rows:
        if row.handout:
            files |= {f"assignments/{row.name}/{n}": c for n, c in row.handout.files.items()}
    return {f"{LINKABLE}/{name}": content for name, content in files.items()}
