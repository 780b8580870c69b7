"""Write files so that a kill or a full disk never leaves half of one, and fingerprint them."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

UNFINISHED = ".unfinished"


def write_whole(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # One fixed name: the next run overwrites whatever a killed one left.
    draft = path.with_name(f".{digest([path.name])[:12]}{UNFINISHED}")
    try:
        draft.write_bytes(
            content.encode("utf-8", "replace") if isinstance(content, str) else content
        )
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def mirror(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make `folder` hold these files, by relative name, and no others."""
    for name, path in files_in(folder).items():
        if name not in files:
            path.unlink()
    for name, content in files.items():
        if (folder / name).is_dir():
            shutil.rmtree(folder / name)
        write_whole(folder / name, content)


def files_in(folder: Path, follow_links: bool = False) -> dict[str, Path]:
    """Return the files under `folder` by relative name. Follow only an instructor's links."""
    found = {}
    for parent, folders, names in os.walk(folder, followlinks=follow_links):
        folders[:] = [name for name in folders if name not in (".ipynb_checkpoints", "__pycache__")]
        if follow_links:
            folders[:] = [name for name in folders if not _leads_back(Path(parent, name))]
        for name in names:
            path = Path(parent, name)
            is_allowed = follow_links or not path.is_symlink()
            if not name.endswith(UNFINISHED) and is_allowed and path.is_file():
                found[path.relative_to(folder).as_posix()] = path
    return dict(sorted(found.items()))


def _leads_back(folder: Path) -> bool:
    return any(above.resolve().is_relative_to(folder.resolve()) for above in folder.parents)


def digest(parts: Iterable[bytes | str]) -> str:
    total = hashlib.sha256()
    for part in parts:
        content = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        total.update(len(content).to_bytes(8))
        total.update(content)
    return total.hexdigest()[:32]


def digest_of_files(files: Mapping[str, Path]) -> str:
    return digest(part for name, path in files.items() for part in (name, path.read_bytes()))
