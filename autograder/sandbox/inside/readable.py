"""Which files a confined child may read.

Landlock can only allow, and a folder's rule covers all that is under it. So a folder that holds
something closed is replaced by its other entries. Where an open and a closed path are nested,
the inner one wins: a Python inside the home folder is open, and a course inside that is closed.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from labkit.running.inside.serving import HIDDEN
from labkit.running.interpreter import PROJECT

# Not the whole of /usr, which has source trees and nbgrader's exchange folder in it.
_IN_A_PREFIX = (
    "bin lib lib64 libexec pyvenv.cfg share/fonts share/fontconfig share/locale share/matplotlib "
    "share/zoneinfo"
)
_SYSTEM = (
    "/etc/ld.so.cache /etc/localtime /etc/fonts /etc/mime.types /etc/matplotlibrc /etc/os-release "
    "/etc/debian_version /etc/ssl/certs /etc/ssl/openssl.cnf /dev/zero /dev/random /dev/urandom "
    "/sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu"
)


def readable_paths(secrets: Iterable[Path], private: Iterable[Path]) -> list[Path]:
    """Return what to allow. Any library may lie in a `private` folder, such as the home."""
    prefixes = _real(["/", "/usr", "/usr/local", sys.prefix, sys.base_prefix])
    installed = [prefix / part for prefix in prefixes for part in _IN_A_PREFIX.split()]
    libraries = [entry for entry in _real(sys.path) if any(entry.glob("*.dist-info"))]
    closed = _real(secrets) | _our_copies(prefixes)
    # An entry that a .pth file adds could be anything, so it opens no part of a secret.
    others = [entry for entry in _real(sys.path) if closed.isdisjoint(entry.parents)]
    for_students = [PROJECT / "labkit", PROJECT / "data" / "prepared"]
    opened = _real([*installed, *libraries, *others, *for_students, *_SYSTEM.split()])
    closed |= _real(private)
    return [path for root in sorted(opened) for path in carve(root, closed)]


def importable_folders(readable: list[Path]) -> set[Path]:
    """Return the libraries that were carved up. An import has to list them."""
    carved = {path.parent for path in readable}
    return (_real(sys.path) & carved) - _checkouts()


def carve(path: Path, closed: set[Path]) -> Iterator[Path]:
    """Yield the largest parts of `path` that hold nothing closed."""
    if path in closed or path.is_symlink():
        return
    inside = {secret for secret in closed if secret.is_relative_to(path)}
    if not inside:
        yield path
        return
    for entry in path.iterdir():
        yield from carve(entry, inside)


def _our_copies(prefixes: set[Path]) -> set[Path]:
    """Return where the answers lie: in this installation, another Python's, or a checkout."""
    sites = [site for prefix in prefixes for site in prefix.glob("lib*/python*/*-packages")]
    folders = [PROJECT, *sites, *map(Path, sys.path)]
    return _real(folder / name for folder in folders for name in HIDDEN) | _checkouts()


def _checkouts() -> set[Path]:
    candidates = _real([PROJECT, Path(sys.prefix).parent, *sys.path])
    return {
        folder
        for folder in candidates
        if os.path.isdir(folder / "solutions") and not any(folder.glob("*.dist-info"))
    }


def _real(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(path).resolve() for path in paths if os.path.exists(path)}
