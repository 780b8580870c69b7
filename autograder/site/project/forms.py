"""Write the paper's templates and the review form beside the staged chapter, for {download}."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.course.errors import UserError
from autograder.course.files import write_whole

PAGE = "10-project"
FORMS = ["paper.tex", "paper.md", "review.md"]
ROW = re.compile(r"^\| (\S+) \| \*\*(.+?)\.\*\* (.+) \|$", re.MULTILINE)
ITEM = re.compile(r"^(\d+)\. \*\*(.+?)\.\*\* (.+(?:\n {3}.+)*)", re.MULTILINE)
BULLET = re.compile(r"^- \*\*(.+?)\*\*(,?) (.+(?:\n {2}.+)*)", re.MULTILINE)
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
    # Braces belong to LaTeX.
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<<",
    variable_end_string=">>",
)


def stage_forms(page: Path, stage: Path) -> None:
    if page.stem != PAGE:
        return
    text = page.read_text("utf-8")

    def entries(pattern: re.Pattern[str], start: str, end: str) -> list[list[str]]:
        part = text.partition(f"{start}\n")[2].partition(f"\n{end}")[0]
        if not (found := pattern.findall(part)):
            raise UserError(f"{page.name}: its downloads need the table or list under “{start}”.")
        return [[" ".join(words.split()) for words in entry] for entry in found]

    parts = {
        "brief": entries(BULLET, "## What to hand in", "## "),
        "outline": entries(ROW, "## Write", "## "),
        "rubric": entries(ROW, "## Rubric", "## "),
        "principles": entries(ITEM, "## Review", ":::"),
        "questions": entries(ITEM, "{admonition} The review form", ":::"),
    }
    for name in FORMS:
        write_whole(stage / "project" / name, _TEMPLATES.get_template(name).render(parts))
