"""The one rule for every date that is read: a four-digit year, and only one reading."""

import calendar
import re
from datetime import datetime, time

import dateutil.parser

END_OF_DAY = time(23, 59, 59)
_YEARS = range(1900, 9999)
_LARGEST_OFFSET = 14 * 3600
# dateutil reverses the sign of "UTC+1", and drops the minutes of "11.59pm".
_BEFORE_OFFSET = re.compile(r"(?i)(?:UTC|GMT)\s*(?=[+-])")
_DOT_IN_TIME = re.compile(r"(?i)(?<![\d.:])(\d\d?)[.h](\d\d)(?![\d.])")
_DECIMAL = re.compile(r"(?<![\d.:])\d\d?[.,]\d\d?(?![\d.:])")
_CLEAR_TIME = re.compile(r"(?i)\d:\d\d|\d\s*[ap]\.?m|T\d{4}")


def read_date(written: str, usual_time: time = END_OF_DAY) -> datetime:
    """Return the moment, with a zone only if it is written. A day alone gets `usual_time`.

    Raises ValueError, with a message for the instructor, for anything else.
    """
    text = _DOT_IN_TIME.sub(r"\1:\2", _BEFORE_OFFSET.sub("", " ".join(written.split())))
    year_first = re.match(r"\d{4}(?:\W+(\d+))?", text)
    unclear = ValueError(
        f'"{written[:80]}" is not one clear day and time; write it like "2027-02-01 23:59"'
    )
    try:
        # The readings differ if the text leaves out a part, or if day and month can change places.
        first = dateutil.parser.parse(text, default=datetime(2000, 1, 1), tzinfos=_offset)
        second = dateutil.parser.parse(
            text, default=datetime(2004, 3, 2, 1), tzinfos=_offset, dayfirst=not year_first
        )
    except _NamedZone:
        advice = "leave the zone to `timezone`, or write it as +01:00"
        raise ValueError(f'in "{written[:80]}", {advice}') from None
    except (ValueError, ArithmeticError):
        raise unclear from None
    weekdays = {day for day in range(7) if calendar.day_abbr[day].lower() in text.lower()}
    requirements = [
        first.date() == second.date(),
        first.year in _YEARS and re.search(rf"(?<!\d){first.year}", text),
        not (year_first and year_first[1]) or int(year_first[1]) == first.month,
        weekdays <= {first.weekday()},
        not _DECIMAL.search(text),
        not first.tzinfo or _CLEAR_TIME.search(text),  # "22-05" is not 22:00 in the zone -05
    ]
    if not all(requirements):
        raise unclear
    return first if first == second else datetime.combine(first, usual_time, first.tzinfo)


class _NamedZone(Exception):
    """A short name such as CST or IST stands for several zones."""


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name not in (None, "UTC"):
        raise _NamedZone
    if abs(seconds or 0) > _LARGEST_OFFSET:
        raise ValueError
    return seconds
