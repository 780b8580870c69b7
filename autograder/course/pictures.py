"""Find the pictures that a student's Markdown refers to, for the markers and for feedback."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from autograder.course.files import digest

_BRACKETS = r"\[[^\[\]]*+\]"
_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
_ATTRIBUTES = rf"""(?:{_QUOTED}|[^<>"']){{0,500}}"""
_PICTURE = re.compile(
    r"```[^`]*+```|`[^`\n]*+`"  # Code is matched only to skip it.
    rf"|!{_BRACKETS}\((?P<inline>(?:[^()]|\([^()]*+\))*+)\)"
    rf"|<img\s{_ATTRIBUTES}?(?<=\s)src\s*=\s*(?P<tag>{_QUOTED}|[^\s<>]++){_ATTRIBUTES}+>"
    rf"|!(?:{_BRACKETS})?(?P<label>{_BRACKETS})",
    re.IGNORECASE,
)
_DEFINITION = re.compile(rf"^ {{0,3}}({_BRACKETS}):(.+)$", re.MULTILINE)
_TITLE = re.compile(r"""\s(?:"[^"]*"|'[^']*')$""")
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Picture:
    address: str  # a path, a web address, attachment:NAME or data:...

    @property
    def key(self) -> str:
        """The name of its attachment in the markers' copy of the cell."""
        return digest([self.address])

    @property
    def name(self) -> str:
        """The address, short enough for a message."""
        return " ".join(self.address[:_LONGEST_NAME].split())


def split_at_pictures(markdown: str) -> Iterator[str | Picture]:
    """Yield the text and the pictures, in order."""
    defined = {label.casefold(): address for label, address in _DEFINITION.findall(markdown)}
    used = {match["label"].casefold() for match in _PICTURE.finditer(markdown) if match["label"]}
    markdown = _DEFINITION.sub(lambda line: "" if line[1].casefold() in used else line[0], markdown)
    end = 0
    for match in _PICTURE.finditer(markdown):
        label = (match["label"] or "").casefold()
        if written := match["inline"] or match["tag"] or defined.get(label):
            yield markdown[end : match.start()]
            yield Picture(html.unescape(_TITLE.sub("", written.strip()).strip("<>\"' ")))
            end = match.end()
    yield markdown[end:]


def data_addresses(bundles: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """Return each picture among these attachments or outputs as an address for an `<img>`."""
    return {
        key: f"data:{kind};base64,{''.join(content)}"
        for key, bundle in bundles.items()
        for kind, content in bundle.items()
        if kind.startswith("image/")
    }
