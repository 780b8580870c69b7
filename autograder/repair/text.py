"""Compare texts while ignoring what editors and small revisions change."""

import re

from labkit.notebooks.statements import squash

_WORD = re.compile(r"\w+")
_COMPARED_CHARACTERS = 20_000  # a cell may hold a pasted picture


def code_lines(source: str) -> list[str]:
    """Return the lines with their indents, and without the white space that Python ignores."""
    return [line.rstrip().expandtabs(4) for line in source.split("\n") if line.strip()]


def comment_out(source: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in source.split("\n"))


def letters(text: str) -> str:
    """Return the text without white space or digits, since the points in a heading may change."""
    return re.sub(r"[\s\d]", "", text)


def words_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text[:_COMPARED_CHARACTERS].lower()))


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    """Return the fraction of `part` that is in `whole`."""
    return len(part & whole) / len(part) if part else 0.0


def without(text: str, passage: str) -> str | None:
    """Return the text with the passage cut out, however it is spaced; None if it is not there."""
    wanted = squash(passage)
    start = squash(text).find(wanted)
    if start < 0 or not wanted:
        return None
    begin, end = (_offset(text, count) for count in (start, start + len(wanted)))
    return f"{text[:begin].strip()}\n\n{text[end:].strip()}".strip()


def _offset(text: str, visible: int) -> int:
    """Return the index that follows this many characters other than white space."""
    for run in re.finditer(r"\S+", text):
        if visible <= len(run[0]):
            return run.start() + visible
        visible -= len(run[0])
    return len(text)


def added_text(text: str, released: str) -> str:
    """Return what was typed into a released text, leaving out what may be a revision of it."""
    if (rest := without(text, released)) is not None:
        return rest
    given = {squash(line) for line in released.split("\n")} - {""}
    lines = text.split("\n")
    if given <= {squash(line) for line in lines}:  # typed between the lines
        return "\n".join(line for line in lines if squash(line) not in given).strip()
    words = words_of(released)
    extra = _paragraphs(text)[len(_paragraphs(released)) :]
    if share(words, words_of(text)) < 0.5:
        return ""
    return "\n\n".join(part for part in extra if share(words_of(part), words) < 0.8)


def _paragraphs(text: str) -> list[str]:
    return [part for part in re.split(r"\n\s*\n", text) if part.strip()]
