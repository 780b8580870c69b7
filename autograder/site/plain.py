"""Turn a chapter's MyST into the plain Markdown that JupyterLab shows."""

import ast
import copy
import re
from collections.abc import Mapping

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from autograder.site import questions

DIRECTIVE = re.compile(
    r"^(?P<fence>:{3,}|`{3,})\{(?P<kind>[\w:-]+)\} *(?P<title>.*)\n"
    r"(?P<options>(?::[\w-]+:.*\n)*)(?P<body>(?:.*\n)*?)(?P=fence) *$",
    re.MULTILINE,
)
ROLE = re.compile(r"\{(?P<kind>[a-z:]+)\}`(?P<content>[^`]+)`")
TARGET = re.compile(r"^\([\w-]+\)=$\n?", re.MULTILINE)
EQUATION_LABEL = re.compile(r"\$\$ *\(([\w-]+)\) *$", re.MULTILINE)


def plain_notebook(
    chapter: NotebookNode, names: Mapping[str, str], works: Mapping[str, str]
) -> NotebookNode:
    """Return `chapter` without MyST. `names` says how the site prints each label and citation.

    `works` gives the full reference for each citation key.
    """
    notebook = copy.deepcopy(chapter)
    cells = []
    for cell in notebook.cells:
        options, cell.metadata = cell.metadata, NotebookNode()
        if "hide-input" in options.get("tags", []):
            cell.metadata.jupyter = {"source_hidden": True}
        cells.append(cell)
        if "figure" in options:
            # Or Jupyter would print what the last call returns, such as a legend, over the picture.
            cell.source = _without_value(cell.source)
            caption = f"**{{numref}}`{options.figure}`.** {options.caption}"
            cells.append(new_markdown_cell(caption, id=f"{cell.id}-caption"))
    prose = [cell for cell in cells if cell.cell_type == "markdown"]
    cited = {
        key.strip()
        for cell in prose
        for kind, keys in ROLE.findall(cell.source)
        if kind.startswith("cite")
        for key in keys.split(",")
    }
    for cell in prose:
        cell.source = plain_markdown(cell.source, names)
    if listed := sorted(f"- {works[key]}" for key in cited & set(works)):
        cells.append(new_markdown_cell("\n".join(["## References", "", *listed]), id="references"))
    notebook.cells = cells
    return notebook


def _without_value(code: str) -> str:
    """End a last expression with a semicolon, which may have to stand before a comment."""
    last = ast.parse(code).body[-1]
    if not isinstance(last, ast.Expr):
        return code
    lines, row = code.encode().split(b"\n"), (last.end_lineno or 0) - 1
    lines[row] = lines[row][: last.end_col_offset] + b";" + lines[row][last.end_col_offset :]
    return b"\n".join(lines).decode()


def plain_markdown(text: str, names: Mapping[str, str]) -> str:
    text = ROLE.sub(lambda role: _role(role, names), TARGET.sub("", text))
    text = EQUATION_LABEL.sub(lambda end: f"\\tag{{{names.get(end[1], '').strip('()')}}}$$", text)
    return _directives(text, names)


def _role(role: re.Match[str], names: Mapping[str, str]) -> str:
    kind, content = role["kind"], " ".join(role["content"].split())
    if kind.startswith("cite"):
        cited = [names.get(key.strip(), key) for key in content.split(",")]
        if kind == "cite:t":
            return "; ".join(re.sub(r", (\d+)$", r" [\1]", work) for work in cited)
        return f"[{'; '.join(cited)}]"
    if own_words := re.fullmatch(r"(.+?) *<.+>", content):
        return own_words[1]
    return content if kind == "term" else names.get(content, content)


def _directives(text: str, names: Mapping[str, str]) -> str:
    def render(directive: re.Match[str]) -> str:
        kind, title = directive["kind"], directive["title"].strip()
        body = _directives(directive["body"], names).strip()
        if kind == "dropdown":
            return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
        if kind == "prf:proof":
            return f"**Proof.** {body}\n\n∎"
        heading = title or kind.title()
        if kind == "question":
            heading, body = questions.TITLE, questions.plain_question(body)
        if kind.startswith("prf:"):
            label = re.search(r":label: *(\S+)", directive["options"])
            heading = names[label[1]] if label else kind.removeprefix("prf:").title()
            heading += f" ({title})" if title else ""
        # Not a Markdown quotation, whose ">" would end up inside each displayed formula.
        return f"<blockquote>\n\n**{heading}**\n\n{body}\n\n</blockquote>"

    return DIRECTIVE.sub(render, text)
