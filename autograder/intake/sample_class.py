"""A synthetic student and their work, for the demo and the tests."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class SampleStudent:
    first: str
    last: str
    login: str  # unique in the class; also the file name in a plain folder

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"

    @property
    def email(self) -> str:
        return f"{self.login}@example.edu"

    def number(self, scope: str = "") -> int:
        """Return an id that is fixed for this student and scope, and unlikely to be shared."""
        return zlib.crc32(f"{scope}/{self.login}".encode())


@dataclass(frozen=True)
class SampleSubmission:
    student: SampleStudent
    files: Mapping[str, bytes]
    submitted_at: datetime = datetime(2025, 10, 10, 10, 22)  # as the LMS's clock shows it
    late: bool = False
