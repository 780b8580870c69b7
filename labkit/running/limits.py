"""How much a notebook may use, and the exception that says when it has used more."""

import dataclasses

MB = 2**20
_LARGEST = 10**9


class CannotRun(Exception):
    """A fault of the machine or the installation, never of the student's code."""


class Stopped(Exception):
    """The student's code was stopped. The message is written for the student."""


@dataclasses.dataclass(frozen=True)
class Limits:
    """Seconds are spent computing or sleeping, not waiting for a busy machine."""

    cell_seconds: float = 60
    exercise_seconds: float = 20
    notebook_seconds: float = 1500
    wall_factor: float = 20  # by the clock, each time limit is this many times as long
    memory_mb: float = 2048
    disk_mb: float = 256
    files: int = 2000
    processes: int = 32
    threads: int = 128
    cell_output_mb: float = 2
    notebook_output_mb: float = 16
    result_mb: float = 64

    def __post_init__(self) -> None:
        for name, value in dataclasses.asdict(self).items():
            if type(value) not in (int, float) or not 0 < value <= _LARGEST:
                raise ValueError(
                    f"{name} must be a number above 0 and at most {_LARGEST:,}, not {value!r}"
                )
