"""`course.toml`: the site, the time zone, dates, the late policy, extensions and limits."""

import enum
import re
import tomllib
from datetime import date, datetime, time
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from autograder.course.dates import END_OF_DAY, read_date
from autograder.course.errors import UserError
from autograder.course.folder import Course
from labkit.running.limits import Limits


def _moment(value: Any, usual_time: time = END_OF_DAY) -> datetime:
    if not isinstance(value, str | date):
        raise ValueError('write a date, such as "2027-02-01 23:59"')
    return read_date(str(value), usual_time)


Moment = Annotated[datetime, BeforeValidator(lambda value: _moment(value))]
Start = Annotated[datetime, BeforeValidator(lambda value: _moment(value, time.min))]
Amount = Annotated[float, Field(ge=0, le=100_000, strict=True)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class AppliedBy(enum.StrEnum):
    """Who takes the late penalty off a grade in Canvas, which may have a late policy of its own."""

    LOWRANK = "lowrank"
    CANVAS = "canvas"


class LatePolicy(_Table):
    percent_per_day: float = Field(default=0, ge=0, le=100)
    grace_minutes: Amount = 0
    zero_after_days: Amount | None = None
    applied_by: AppliedBy | None = None
    slip_days: int = Field(default=0, ge=0, le=1000, strict=True)  # for each student, over the term

    @property
    def has_penalty(self) -> bool:
        return self.percent_per_day > 0 or self.zero_after_days is not None


class Deadline(_Table):
    opens: Start | None = None
    due: Moment | None = None
    extensions: dict[str, Moment | Amount] = {}
    handed_in: dict[str, Moment] = {}
    groups: bool | None = None  # whether it is group work; if not set, the work itself must show it
    counts: list[str] = []  # the submissions that count, where the same people handed in several
    files: list[str] = []  # for the handout, besides those that the notebook uses


class Settings(_Table):
    title: str = ""
    chapters: list[Annotated[int, Field(strict=True)]] | None = None  # None: all of the book's
    timezone: ZoneInfo = ZoneInfo("UTC")
    late: LatePolicy = LatePolicy()
    extensions: dict[str, Amount] = {}  # days, on every assignment
    work_of: dict[str, str] = {}  # whose a submission is, by its id
    assignments: dict[str, Deadline] = {}
    limits: Limits = Limits()

    def on_the_clock(self, moment: datetime) -> str:
        """Return the course's local time with no zone, as text that sorts in order of time."""
        return self.aware(moment).astimezone(self.timezone).replace(tzinfo=None).isoformat()

    def aware(self, moment: datetime) -> datetime:
        return moment if moment.tzinfo else moment.replace(tzinfo=self.timezone)

    def by_due_date(self) -> list[str]:
        dated = [(self.aware(a.due), name) for name, a in self.assignments.items() if a.due]
        return [name for _, name in sorted(dated)]


def read_settings(course: Course) -> Settings:
    file = course.settings_file
    if not file.exists():
        if course.format_file.exists() and course.check_format() > 1:
            raise UserError(
                f"{file} is missing. It holds the due dates and the late rules. Put it back from "
                "a backup, or make an empty file to use no rules. Nothing was changed."
            )
        return Settings()
    try:
        settings = Settings.model_validate(tomllib.loads(text := file.read_text("utf-8-sig")))
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file}: {error}. Put dates and names in double quotes.") from None
    except ValidationError as error:
        raise UserError(f"{file}{_line_of(error, text)}: {_first_fault(error)}") from None
    for name, deadline in settings.assignments.items():
        try:
            course.check_assignment(name)
        except UserError as error:
            raise UserError(f"{file}: {error}") from None
        opens, due = deadline.opens, deadline.due
        if opens and due and settings.aware(opens) > settings.aware(due):
            raise UserError(f"{file}: `opens` is after `due` for {name}. Correct one of them.")
        if deadline.due is None and any(isinstance(e, float) for e in deadline.extensions.values()):
            raise UserError(f"{file}: an extension in days needs a `due` date for {name}.")
    return settings


def written_limits(course: Course) -> dict[str, Any]:
    """Return the limits that the instructor has set, without our defaults."""
    file = course.settings_file
    return tomllib.loads(file.read_text("utf-8-sig")).get("limits", {}) if file.exists() else {}


def _line_of(error: ValidationError, text: str) -> str:
    """Name the line of the faulty setting, if only one line sets a key of that name."""
    for key in map(re.escape, map(str, reversed(error.errors()[0]["loc"]))):
        if found := list(re.finditer(rf"""(?m)^[ \t]*["']?{key}["']?[ \t]*=""", text)):
            line = text.count("\n", 0, found[0].start()) + 1
            return f", line {line}" if len(found) == 1 else ""
    return ""


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(str(part) for part in fault["loc"] if not str(part).startswith("function-"))
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        is_misplaced = len(fault["loc"]) > 1 and fault["loc"][-1] in Settings.model_fields
        advice = f" Move `{fault['loc'][-1]}` above the first [table]." if is_misplaced else ""
        return f"there is no setting named {place}.{advice}"
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}."
