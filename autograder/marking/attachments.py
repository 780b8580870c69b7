"""Turn each picture that a student refers to into an attachment, so that nothing is fetched."""

import base64
import itertools
import operator
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from autograder.course.pictures import Picture
from labkit.notebooks.outputs import clean_bundle
from labkit.running.limits import MB

Bundle = dict[str, str]
MOST_MB = 30  # of one student's pictures together, counting each time that one is shown
# Not SVG, which can hold a script.
_TYPES = {f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp")}
_TYPES[".jpg"] = "image/jpeg"


class NotShown(Exception):
    """The message says why, for the marker."""


class Attachments:
    """`files` are all that lay beside one student's notebooks, by relative name."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files
        self._room = MOST_MB * MB

    def bundle(self, picture: Picture, pasted: Mapping[str, Bundle]) -> Bundle:
        scheme, _, rest = picture.address.partition(":")
        if scheme == "attachment":
            offered = pasted.get(rest) or pasted.get(unquote(rest))
        elif scheme == "data":
            kind, _, content = rest.partition(";base64,")
            offered = {kind: "".join(unquote(content).split())}
        else:
            offered = self._from_file(unquote(picture.address))
        if offered is None:
            raise NotShown("it was not handed in")
        bundle = {k: text for k, text in clean_bundle(offered).items() if k in _TYPES.values()}
        if not bundle:
            raise NotShown("it is not a PNG, JPEG, GIF or WebP picture")
        size = sum(map(len, bundle.values())) * 3 // 4
        self._require_room(size)
        self._room -= size
        return bundle

    def _from_file(self, address: str) -> Bundle | None:
        """An upload loses its folders, so take the file whose path has the most alike ending."""
        shared = {name: _shared_ending(name, address) for name in self._files}
        if not any(shared.values()):
            return None
        file = self._files[max(shared, key=lambda name: (shared[name], -len(name)))]
        self._require_room(file.stat().st_size)
        return {_TYPES.get(file.suffix.lower(), ""): base64.b64encode(file.read_bytes()).decode()}

    def _require_room(self, size: int) -> None:
        if size > self._room:
            raise NotShown(f"the pictures together are larger than {MOST_MB} MB")


def _shared_ending(*paths: str) -> int:
    """Count the last parts that the paths share. Either kind of slash divides parts."""
    backwards = [PureWindowsPath(path.casefold()).parts[::-1] for path in paths]
    return sum(itertools.takewhile(bool, map(operator.eq, *backwards)))
