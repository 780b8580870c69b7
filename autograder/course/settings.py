"""`course.toml`: the time zone, due dates, the late policy, extensions and limits."""

import re
import tomllib
from datetime import date, datetime, time
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import dateutil.parser
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from autograder.course.errors import UserError
from autograder.course.folder import Course
from labkit.running.limits import Limits

END_OF_DAY = time(23, 59, 59)


def _moment(value: Any) -> datetime:
    """Read a date as people write it. One with no time of day means the end of that day."""
    if not isinstance(value, str | date):
        raise ValueError('write a date, such as "2027-02-01 23:59"')
    # dateutil would turn the sign of "UTC+1" round, and take "11.59pm" for 11 o'clock.
    text = re.sub(r"(?i)\b(?:UTC|GMT)\s*(?=[+-])", "", str(value).strip())
    text = re.sub(r"(?i)(?<=\s)(\d\d?)[.h](\d\d)(?=\s*[ap]\.?m|\s|$)", r"\1:\2", text)
    if re.search(r"\b(?!UTC|[AP]M)[A-Z]{2,5}$", text):
        raise ValueError(f'in "{text}", leave the zone to `timezone`, or write it as +01:00')
    year_first = bool(re.match(r"\d{4}", text))
    # Two sets of defaults show which parts the text leaves out.
    first, second = (
        dateutil.parser.parse(text, default=default, dayfirst=day_first and not year_first)
        for default, day_first in [(datetime(2000, 1, 1), False), (datetime(2004, 3, 2, 1), True)]
    )
    if first.date() != second.date():
        raise ValueError(f'"{text}" is not one clear day; write it like "2027-02-01 23:59"')
    return first if first == second else datetime.combine(first, END_OF_DAY, first.tzinfo)


Moment = Annotated[datetime, BeforeValidator(_moment)]
Amount = Annotated[float, Field(ge=0, le=100_000, strict=True)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class LatePolicy(_Table):
    percent_per_day: float = Field(default=0, ge=0, le=100)
    grace_minutes: Amount = 0
    zero_after_days: Amount | None = None


class Deadline(_Table):
    due: Moment | None = None
    extensions: dict[str, Moment | Amount] = {}
    handed_in: dict[str, Moment] = {}
    files: list[str] = []  # for the handout, besides those that the notebook uses


class Settings(_Table):
    timezone: ZoneInfo = ZoneInfo("UTC")
    late: LatePolicy = LatePolicy()
    assignments: dict[str, Deadline] = {}
    limits: Limits = Limits()

    def aware(self, moment: datetime) -> datetime:
        return moment if moment.tzinfo else moment.replace(tzinfo=self.timezone)


def read_settings(course: Course) -> Settings:
    file = course.settings_file
    if not file.exists():
        return Settings()
    try:
        settings = Settings.model_validate(tomllib.loads(file.read_text("utf-8-sig")))
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file}: {error}. Put dates and names in double quotes.") from None
    except ValidationError as error:
        raise UserError(f"{file}: {_first_fault(error)}") from None
    for name, deadline in settings.assignments.items():
        try:
            course.check_assignment(name)
        except UserError as error:
            raise UserError(f"{file}: {error}") from None
        if deadline.due is None and any(isinstance(e, float) for e in deadline.extensions.values()):
            raise UserError(f"{file}: an extension in days needs a `due` date for {name}.")
    return settings


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(str(part) for part in fault["loc"] if not str(part).startswith("function-"))
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return f"there is no setting named {place}."
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}."
