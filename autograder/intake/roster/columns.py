"""Find an assignment's column by its title, and never take another assignment's."""

from autograder.course.errors import UserError
from autograder.intake.names import words
from autograder.intake.roster.base import Column
from autograder.intake.roster.table import Row

# Words that say only that something is coursework. "Quiz" and "exam" name something else.
_GENERIC = {
    *("a", "assignment", "coursework", "exercise", "homework", "hw", "lab", "notebook"),
    *("problem", "ps", "pset", "set", "sheet", "week"),
}
_SMALL_WORDS = {"and", "as", "of", "the"}


class _Title:
    def __init__(self, text: str) -> None:
        self.parts = [part.lstrip("0") or "0" if part.isdecimal() else part for part in words(text)]
        self.numbers = [part for part in self.parts if part.isdecimal()]
        self.topic = [p for p in self.parts if not p.isdecimal() and p not in _GENERIC]

    def means(self, other: "_Title") -> bool:
        """Tell whether both agree in topic and number, as `03-pca` and `HW 3: PCA` do."""
        numbers_agree = self.numbers == other.numbers or not (self.numbers and other.numbers)
        return bool(self.topic) and "".join(self.topic) == "".join(other.topic) and numbers_agree

    def resembles(self, other: "_Title") -> bool:
        if set(self.numbers) & set(other.numbers) and not _GENERIC.isdisjoint(other.parts):
            return True
        initials = "".join(word[0] for word in other.topic)
        clues = (word for word in self.topic if len(word) > 1 and word not in _SMALL_WORDS)
        return any(word[:5] in "".join(other.topic) or word in initials for word in clues)


def same_title(assignment: str, title: str) -> bool:
    ours, theirs = _Title(assignment), _Title(title)
    return ours.parts == theirs.parts or ours.means(theirs)


def choose_column(
    columns: list[Column], header: Row, assignment: str, asked: str | None
) -> Column | None:
    """Return the assignment's column, or None if the roster surely has none."""
    wanted = _Title(asked or assignment)
    titles = {column: _Title(column.title) for column in columns}
    rankings = [
        [c for c in columns if wanted.parts == _Title(header[c.index]).parts],
        [c for c in columns if wanted.parts == titles[c].parts],
        [c for c in columns if wanted.means(titles[c]) and not asked],
    ]
    best = next(filter(None, rankings), [])
    if len(best) == 1:
        return best[0]
    if best or (not asked and any(wanted.resembles(title) for title in titles.values())):
        raise ask_for_column(best or columns, header, asked or assignment, can_add=True)
    return None


def ask_for_column(columns: list[Column], header: Row, wanted: str, can_add: bool) -> UserError:
    choices = ", ".join(repr(header[column.index]) for column in columns)
    return UserError(
        f"Cannot tell which column of the roster is for {wanted!r}. Name it with --column. "
        f"The choices are {choices}." + " Any other title adds a new column." * can_add
    )
