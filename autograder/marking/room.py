"""The desks of a course. Each request gets its own, so that it sees any regrade since the last."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from autograder.course.assignment import Assignment, load_assignment
from autograder.course.files import digest, files_in
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.gradebook.mark_log import Given
from autograder.marking.desk import Counted, Desk, Json, Taken


class MarkingRoom:
    def __init__(self, course: Course, names: list[str], counted: Counted) -> None:
        self.course, self.names, self._counted = course, names, counted
        self.id = digest([str(course.root)])[:12]  # keeps two courses apart in a browser's storage
        self._loaded: dict[str, tuple[object, Assignment]] = {}

    @contextlib.contextmanager
    def desk(self, name: str) -> Iterator[Desk]:
        self.course.check_assignment(name)
        stats = {key: file.stat() for key, file in files_in(self.course.source(name)).items()}
        version = {key: (stat.st_mtime_ns, stat.st_size) for key, stat in stats.items()}
        if is_new := name not in self._loaded or self._loaded[name][0] != version:
            self._loaded[name] = version, load_assignment(self.course, name)
        with open_ledger(assignment := self._loaded[name][1]) as ledger:
            desk = Desk(assignment, ledger, self._counted)
            if is_new:  # The points of a rubric line may have changed in the source.
                for key in desk.questions:
                    desk.apply_rubric(key)
                desk.commit()
            yield desk

    def overview(self) -> list[Json]:
        found = []
        for name in self.names:
            with self.desk(name) as desk:
                found += desk.overview()
        return found

    def check_all(self, marks: Iterable[Given]) -> None:
        for name, own in _by_assignment(marks).items():
            with self.desk(name) as desk:
                for mark in own:
                    desk.check(mark)

    def take_all(self, marks: Iterable[Given]) -> Counter[Taken]:
        counts: Counter[Taken] = Counter()
        for name, own in _by_assignment(marks).items():
            with self.desk(name) as desk:
                counts.update(map(desk.take, own))
                desk.commit()
        return counts


def _by_assignment(marks: Iterable[Given]) -> dict[str, list[Given]]:
    """Each assignment's marks are in the order in which they were given."""
    found = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: sum(mark.seen.values())):
        found[mark.assignment].append(mark)
    return found
