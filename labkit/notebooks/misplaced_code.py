"""Find code that cannot run where it is: the rest of a split function, or code in a text cell."""

import re
from collections.abc import Iterator, Sequence

from labkit.notebooks.statements import Statement, split_statements

_FENCE = re.compile(r"(?m)^[ \t]*```.*\n?")
_STARTS_AS_CODE = re.compile(r"\s*(def |class |import |from |@|#|```)")
_LEAVES_FUNCTION = re.compile(r"(?m)^[ \t]+(return|yield)\b")


def split_functions(sources: Sequence[str | None]) -> Iterator[range]:
    """Yield each run of cells that one function was split over. A text cell is given as None."""
    head, last = 0, 0
    for number, source in enumerate([*sources, None]):
        if source is not None and number and Statement(source).code.startswith((" ", "\t")):
            body = (statement for statement in split_statements(source) if not statement.function)
            last = number if any(_LEAVES_FUNCTION.search(s.code) for s in body) else last
            continue
        if last > head and split_statements(sources[head] or "")[-1].function:
            yield range(head, last + 1)
        head = number


def code_and_words(text: str, was_code: bool) -> tuple[str, str]:
    """Split a text cell into what may be code (all of it, or what is fenced) and the rest."""
    if not (was_code or _STARTS_AS_CODE.match(text)):
        return "", text
    parts = _FENCE.split(text)
    if len(parts) < 3:
        return text, ""
    return "\n".join(parts[1::2]).rstrip(), "".join(parts[::2]).strip()
