"""A student's feedback as a notebook of text cells, for an LMS that names it like their upload."""

import json
import re
from collections.abc import Iterator

from autograder.results.standing import Item, Standing
from autograder.results.tables import number


def feedback_notebook(assignment: str, standing: Standing) -> bytes:
    sections = [_summary(assignment, standing), *map(_item, standing.items)]
    if standing.notes:
        sections.append(iter(["## About your notebook", *map(_plain, standing.notes)]))
    # nbformat's own functions would validate each cell, which takes most of an export's time.
    cells = [
        {"cell_type": "markdown", "id": f"feedback-{n}", "metadata": {}, "source": text}
        for n, text in enumerate("\n\n".join(filter(None, paragraphs)) for paragraphs in sections)
    ]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode("utf-8", "replace")


def _summary(assignment: str, standing: Standing) -> Iterator[str]:
    yield f"# Feedback on {_plain(assignment)}"
    yield "This file holds your feedback only. The work that you handed in is not changed."
    if standing.total is None:
        yield f"**This work could not be scored.** The cause: {_plain(standing.status)}."
        yield "This is not a 0. Check the file that you handed in, and tell your instructor."
        return
    out_of, so_far = number(standing.out_of), " so far" * (standing.final is None)
    yield f"**Points{so_far}: {number(standing.total)} / {out_of}**"
    if standing.lateness.told:
        penalty = number(standing.penalty) or "to be decided"
        yield f"Penalty ({_plain(standing.lateness.told)}): {penalty}"
        if standing.final is not None:
            yield f"**Final grade: {number(standing.final)} / {out_of}**"


def _item(item: Item) -> Iterator[str]:
    score = number(item.score) or "not marked yet"
    title = item.question.title or item.question.column
    yield f"## {_plain(title)}: {score} / {number(item.question.points)}"
    if item.hold:
        yield "**This score is not final.** A person will look at your answer."
    if verdict := item.verdict:
        yield f"**{verdict.status.capitalize()}.** {_plain(verdict.problem)}"
        yield _plain(f"{verdict.hint} See {verdict.section}." if verdict.section else verdict.hint)
        if verdict.credit < 1 and len(verdict.criteria) > 1:
            yield "\n".join(
                f"- {verdict.state_of(criterion)}: {_plain(criterion)}"
                for criterion in verdict.criteria
            )
        if item.by_marker:
            yield "Your marker set this score."
    if item.answer:
        yield f"Your answer:\n\n{_as_typed(item.answer)}"
    for comment in item.comments:
        yield "**From your marker**"
        yield "  \n".join(map(_plain, comment.splitlines()))


def _plain(text: str) -> str:
    """Return one line of Markdown that shows the text, and makes no link, HTML or formula of it."""
    line = " ".join(text.split())
    return re.sub(r"[\\`*_<>\[\]&$#|~@]|^[-+=]|:(?=/)|(?<=www)\.", r"\\\g<0>", line)


def _as_typed(text: str) -> str:
    fence = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"
