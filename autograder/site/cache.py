"""Where the site's builder keeps what it can make again."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from autograder.course.errors import UserError


def cache_folder(name: str) -> Path:
    """Return a folder in the user's cache, or in $LOWRANK_CACHE."""
    folder = Path(os.environ.get("LOWRANK_CACHE") or user_cache_path("lowrank")).absolute() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot make the work folder {folder}: {error.strerror}. "
            "Set LOWRANK_CACHE to a folder that you can write to."
        ) from error
    return folder


def kept(folder: Path, fill: Callable[[Path], object]) -> Path:
    """Return `folder`, whose name is a digest of its sources. A new one replaces its neighbours."""
    if not folder.exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
        (draft := folder.with_name("draft")).mkdir(parents=True)
        fill(draft)
        draft.rename(folder)
    return folder
