"""The most that is read. Each limit is well above what a class of 2,000 hands in."""

from dataclasses import dataclass

MB = 1_000_000
FILE_BYTES = 250 * MB
DOWNLOAD_BYTES = 50_000 * MB
DOWNLOAD_FILES = 200_000
CLASS_FILES = 500_000  # with the students' own zips opened
ATTEMPT_BYTES = 500 * MB  # inside one attempt's zips
ATTEMPT_FILES = 5_000
EXPANSION = 100  # unpacked over packed size, for a file over FILE_BYTES or a zip over BOMB_BYTES
BOMB_BYTES = 1_000 * MB
INDEX_BYTES = 64 * MB  # a zip's table of contents
ZIP_DEPTH = 3  # zips within zips, below the download itself
FOLDER_DEPTH = 40
PATH_LENGTH = 1_000
ROSTER_BYTES = 20 * MB
ROSTER_CELLS = 3_000_000


class Refused(Exception):
    """An archive or file that is not read. The message follows its name: `x.zip is damaged`."""


@dataclass
class Budget:
    """A running count of files and unpacked bytes, which refuses to pass its limits."""

    max_files: int
    max_bytes: int
    files: int = 0
    size: int = 0

    def spend(self, files: int, size: int) -> None:
        if self.files + files > self.max_files:
            raise Refused(f"holds more than the limit of {self.max_files:,} files")
        if self.size + size > self.max_bytes:
            raise Refused(f"unpacks to more than the limit of {self.max_bytes // MB:,} MB")
        self.files += files
        self.size += size
