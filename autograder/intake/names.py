"""Make names safe to use, and comparable."""

import re
import unicodedata
from itertools import count

ID_BYTES = 100  # nbgrader's gradebook allows 128, which leaves room for a suffix

# File systems refuse the first few. nbgrader globs or splits on `*?[]+`; `#%` break its links.
_UNSAFE = re.compile(r'[/\\:"<>|*?\[\]+#%]')
_WINDOWS_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def safe_id(text: str, room: int = ID_BYTES) -> str:
    """Return the text, changed only as far as file systems and nbgrader require."""
    visible = "".join(char if char.isprintable() else "_" for char in nfc(text))
    short = _UNSAFE.sub("_", visible).encode()[:room].decode(errors="ignore")
    return nfc(_WINDOWS_DEVICE.sub(r"\1_", short.strip(" ."))) or "student"


def collision_key(name: str) -> str:
    """Return the same text for any two names that some file system takes for one."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).upper().casefold())


def free_id(wanted: str, taken: set[str]) -> str:
    """Return an id whose `collision_key` is not taken, and take it."""
    candidates = (wanted if number == 1 else f"{wanted}~{number}" for number in count(1))
    found = next(c for c in candidates if collision_key(c) not in taken)
    taken.add(collision_key(found))
    return found


def words(text: str) -> list[str]:
    """Return the runs of letters and of digits, without case or Latin accents."""
    bare = re.sub(r"[\u0300-\u036f'’]", "", collision_key(text))
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare)
    return re.findall(r"\d+|[^\d ]+", spaced)


def joined_words(text: str) -> str:
    """Return the same text for `Last Name`, `last_name` and `LASTNAME`."""
    return "".join(words(text))
