"""Take the type that is expected out of a JSON value that may be anything."""

from typing import Any


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    """Return a string, or a list of lines, as one string without NUL or lone surrogates."""
    if isinstance(value, list):
        value = "".join([line for line in value if isinstance(line, str)])
    if not isinstance(value, str):
        return ""
    if not value.isascii():
        value = value.encode("utf-8", "replace").decode()
    return value.replace("\0", "")


def as_count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 2**31 else None
