"""Arrange a page's parts for reading: its opening question, its proofs and its folded code."""

import re

from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx.application import Sphinx

from autograder.site.stage import chapter_number

PUNCTUATION = re.compile(r"[.,;:?!)]+|-\w+")


def arrange(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if chapter_number(docname):
        next(doctree.findall(nodes.paragraph))["classes"].append("book-question")
    _tidy_proofs(doctree)
    _tie_punctuation(doctree)
    _tidy_folds(doctree)


def _tidy_proofs(doctree: nodes.document) -> None:
    """sphinx-proof gives every proof the same id, and every statement's body another."""
    for node in list(doctree.findall(nodes.Element)):
        if node["ids"] == ["proof"]:
            node["ids"], node["classes"] = [], ["proof-body"]
            opening = next(node.findall(nodes.Text))
            rest = nodes.Text(opening.removeprefix("Proof."))
            opening.parent.replace(opening, [nodes.strong("", "Proof."), rest])
        elif node["ids"] == ["proof-content"]:
            node["ids"] = [f"{node.parent['label']}-content"]


def _tie_punctuation(doctree: nodes.document) -> None:
    """Stop a browser from starting a line with the full stop or hyphen that follows a formula."""
    for formula in list(doctree.findall(nodes.math)):
        line = formula.parent
        place = line.index(formula)
        after = line[place + 1] if place + 1 < len(line) else None
        if isinstance(after, nodes.Text) and (mark := PUNCTUATION.match(after)):
            tied = nodes.inline("", "", formula, nodes.Text(mark[0]), classes=["book-unbroken"])
            line[place : place + 2] = [tied, nodes.Text(after[mark.end() :])]


def _tidy_folds(doctree: nodes.document) -> None:
    """Make one fold of folded cells in a row, and put it under what they draw."""
    for fold in list(doctree.findall(HideCodeCellNode)):
        cell = fold.parent
        before = cell.previous_sibling()
        if before and [type(part) for part in before.children] == [HideCodeCellNode]:
            fold[:0] = before.children[0].children
            cell.parent.remove(before)
        cell.remove(fold)
        cell.append(fold)
