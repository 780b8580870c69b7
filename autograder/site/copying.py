"""Copy the built site into a folder that may also hold someone's own files."""

import shutil
from pathlib import Path

from autograder.course.errors import UserError

MANIFEST = ".lowrank-files"  # what the last build wrote, and so all that this one may replace


def copy_site(site: Path, out: Path) -> None:
    """Make `out` hold the site. Only files that an earlier build wrote are replaced or removed."""
    (site / ".nojekyll").touch()  # or GitHub Pages would drop _static
    new = _files(site)
    try:
        manifest = out / MANIFEST
        listed = set(manifest.read_text("utf-8").splitlines()) if manifest.is_file() else set()
        present = _files(out)
        if clashes := sorted((new & present) - listed - {".nojekyll"}):
            raise UserError(
                f"{out} already holds {clashes[0]}, which the site would overwrite. "
                "Move it, or choose another folder with --out."
            )
        out.mkdir(parents=True, exist_ok=True)
        # Listed first, so that an interrupted build leaves nothing that the next would refuse.
        manifest.write_text("\n".join(sorted(new | listed)), "utf-8")
        for name in (listed & present) - new:
            (out / name).unlink()
            # An empty folder would still show the name of an assignment that was taken down.
            for folder in Path(name).parents[:-1]:
                if not any((out / folder).iterdir()):
                    (out / folder).rmdir()
        for name in new:
            if name not in present or (out / name).read_bytes() != (site / name).read_bytes():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(site / name, out / name)
        manifest.write_text("\n".join(sorted(new)), "utf-8")
    except OSError as error:
        raise UserError(f"Cannot write the site into {out}: {error.strerror}.") from error


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
