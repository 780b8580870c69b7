"""Find the student's work in a notebook from Jupyter or Colab, and give each part its place."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from labkit.notebooks.document import Unreadable, read_document
from labkit.notebooks.labels import Cell, grade_id_of, is_named_after_text
from labkit.notebooks.statements import join_statements, split_statements, squash
from labkit.notebooks.values import as_dict, as_text
from labkit.workbook.layout import Place, Role

MOST_OWN_CELLS = 200


@dataclass
class Entry:
    """The student's version of a cell. One that they added comes `after` the place of that key."""

    source: str
    cell_type: str
    attachments: dict[str, Any] = field(default_factory=dict)
    after: str | None = None


@dataclass
class Work:
    placed: dict[str, Entry] = field(default_factory=dict)
    own: list[Entry] = field(default_factory=list)
    scratch: str = ""


def work_in(content: bytes, places: list[Place]) -> Work:
    """Raise `Unreadable` unless this is a notebook of the assignment, with some work in it."""
    cells, metadata = read_document(content)
    _refuse_another(cells, places)
    sorter = _Sorter(places, cells)
    for cell in cells:
        sorter.take(cell)
    work = sorter.work
    work.scratch = as_text(as_dict(metadata.get("workbook")).get("scratch"))
    if not (work.placed or work.own or work.scratch):
        raise Unreadable("it is the empty assignment, with no answers")
    if len(work.own) > MOST_OWN_CELLS:
        raise Unreadable(f"it has more than the limit of {MOST_OWN_CELLS} added cells")
    return work


def _refuse_another(cells: list[Any], places: list[Place]) -> None:
    """Go by the text of tests or of prose. Labels such as "q1" recur in other assignments."""
    texts = [squash(cell["source"]) for cell in cells]
    for role in (Role.TEST, Role.PROSE):
        given = [squash(place.cell["source"]) for place in places if place.role is role]
        if given and 3 * sum(any(one in text for text in texts) for one in given) >= len(given):
            return
    title = cells[0]["source"].strip().partition("\n")[0].lstrip("# ")[:80]
    raise Unreadable(f"it is not this assignment: it starts with “{title}”")


class _Sorter:
    """Takes the cells in order. `_last` is the place that the previous one had or followed."""

    def __init__(self, places: list[Place], cells: list[Any]) -> None:
        self.work = Work()
        self._places, self._last = places, -1
        self._by_name = {name: n for n, p in enumerate(places) for name in (p.cell["id"], p.key)}
        self._by_text = {
            squash(place.cell["source"]): n
            for n, place in enumerate(places)
            if place.role is not Role.WRITTEN  # every question has the same stub
        }
        named = map(self._named, cells)
        self._by_function = {
            name: n
            for n in set(range(len(places))).difference(named)
            if places[n].role is Role.ANSWER
            for name in _functions(places[n].cell)
        }

    def take(self, cell: Cell) -> None:
        entry = Entry(cell["source"], cell["cell_type"], cell["attachments"])
        number = self._place_of(cell)
        if number is not None:
            self._last, place = number, self._places[number]
            if not place.role.is_editable:
                entry.source = _added_to(place.cell, entry.source)
            elif place.key not in self.work.placed or place.role is Role.WRITTEN:
                return self._put(place, entry)
        if entry.source.strip() and not is_named_after_text(cell):
            self._add_own(entry)

    def _named(self, cell: Cell) -> int | None:
        return self._by_name.get(grade_id_of(cell), self._by_name.get(cell["id"]))

    def _place_of(self, cell: Cell) -> int | None:
        found = [self._by_text.get(squash(cell["source"])), self._named(cell)]
        found += map(self._by_function.get, _functions(cell))
        return next((number for number in found if number is not None), None)

    def _put(self, place: Place, entry: Entry) -> None:
        if entry.source.strip() in ("", place.cell["source"].strip()):
            return
        entry.cell_type, entry.after = place.cell["cell_type"], None
        if earlier := self.work.placed.get(place.key):
            entry = _joined(earlier, entry)
        self.work.placed[place.key] = entry

    def _add_own(self, entry: Entry) -> None:
        """Text directly beside a written answer is a part of it."""
        beside = self._places[max(self._last, 0) : self._last + 2]
        entry.after = beside[0].key
        follows_own = any(own.after == entry.after for own in self.work.own)
        written = next((place for place in beside if place.role is Role.WRITTEN), None)
        if written and entry.cell_type != "code" and not follows_own:
            self._put(written, entry)
        else:
            self.work.own.append(entry)


def _joined(first: Entry, second: Entry) -> Entry:
    """Jupyter gives every pasted picture the same name, so those of `second` may need new ones."""
    text, pictures = second.source, dict(first.attachments)
    for name, picture in second.attachments.items():
        free = name
        while free in pictures or (free != name and free in second.attachments):
            free = f"2-{free}"
        pictures[free] = picture
        for old, new in {name: free, quote(name): quote(free)}.items():
            text = text.replace(f"attachment:{old}", f"attachment:{new}")
    return Entry(f"{first.source}\n\n{text}", first.cell_type, pictures)


def _functions(cell: Cell) -> list[str]:
    statements = split_statements(cell["source"]) if cell["cell_type"] == "code" else ()
    return [statement.function for statement in statements if statement.function]


def _added_to(given: Cell, source: str) -> str:
    """Return what the student typed into a cell that the page does not let them edit."""
    if given["cell_type"] == "code":
        known = {statement.key for statement in split_statements(given["source"])}
        return join_statements([s for s in split_statements(source) if s.key not in known])
    lines = set(map(squash, given["source"].split("\n"))) - {""}
    return "\n".join(line for line in source.split("\n") if squash(line) not in lines).strip()
