"""Read a page's source, and turn its cell options into what MyST-NB understands."""

import html
import re
from pathlib import Path

import jupytext
import yaml
from nbformat import NotebookNode

from autograder.course.errors import UserError
from labkit.interactive import STILL_ALT

# {eval}`share:.1%` stands for the f-string field {share:.1%}.
EVAL = re.compile(r"\{eval\}`([^`]+)`")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def has_code(page: Path) -> bool:
    return re.search(r"^`{3,}\{code-cell\}", page.read_text("utf-8"), re.MULTILINE) is not None


def read_notebook(page: Path) -> NotebookNode:
    try:
        notebook = jupytext.reads(page.read_text("utf-8"), fmt="md:myst")
    except (jupytext.myst.MystMetadataParsingError, yaml.YAMLError) as error:
        raise UserError(f"{page.name}: a cell's options are not valid YAML. {error}") from error
    notebook.metadata = NotebookNode(kernelspec=KERNEL, language_info={"name": "python"})
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.source = f"cell-{number}", cell.source.strip("\n")
    return notebook


def code_of(notebook: NotebookNode) -> str:
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def one_line(field: str) -> str:
    return " ".join(field.split())


def fields_of(cell: NotebookNode) -> list[str]:
    """Return the {eval} fields in a cell's prose, caption and alt text."""
    texts = [cell.source] if cell.cell_type == "markdown" else []
    texts += [cell.metadata.get(key, "") for key in ("caption", "alt")]
    return EVAL.findall("\n".join(texts))


def fill_fields(cell: NotebookNode, values: list[str]) -> None:
    """Put `values` in place of the fields that `fields_of` listed."""
    remaining = iter(values)
    if cell.cell_type == "markdown":
        cell.source = EVAL.sub(lambda _: next(remaining), cell.source)
    for key in ("caption", "alt"):
        if key in cell.metadata:
            cell.metadata[key] = EVAL.sub(lambda _: next(remaining), cell.metadata[key])


def dress_cells(notebook: NotebookNode, name: str) -> None:
    """Mark the confirming cells, and give each figure its number, caption and alt text."""
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        tags = cell.metadata.setdefault("tags", [])
        if "confirms" in cell.metadata:
            tags.append("confirms")
        if "figure" in cell.metadata or any(map(_is_picture, cell.outputs)):
            _dress_figure(cell, name)


def _is_picture(output: NotebookNode) -> bool:
    data = output.get("data", {})
    return "image/svg+xml" in data or "lr-figure" in data.get("text/html", "")


def _dress_figure(cell: NotebookNode, name: str) -> None:
    options = cell.metadata
    pictures = list(filter(_is_picture, cell.outputs))
    if len(pictures) != 1 or not {"figure", "caption", "alt"} <= set(options):
        raise UserError(
            f"{name}: a figure's cell must draw one picture (this draws {len(pictures)}) and have "
            f"the options figure, caption and alt. The cell:\n\n{cell.source}"
        )
    # Such as the list of lines that a cell's last call happens to return.
    cell.outputs = pictures
    alt = " ".join(options.alt.split())
    data = pictures[0].data
    if "text/html" in data:
        data["text/html"] = data["text/html"].replace(STILL_ALT, html.escape(alt))
    options.mystnb = {
        "figure": {"name": options.figure, "caption": options.caption},
        "image": {"alt": alt},
    }
    if "show-input" not in options.tags:
        options.tags.append("hide-input")
