"""`lowrank book`: build the website, of the whole book or of one course, and serve it."""

import contextlib
import functools
import threading
import webbrowser
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from autograder.commands.terminal import stop_as_on_ctrl_c, tell
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.site.server import SiteServer
from autograder.site.sphinx_process import SphinxProcess

Show = Callable[[Path], None]


def run(
    out: Path, pdf: bool, course: Path | None, serve: bool, port: int, no_browser: bool
) -> None:
    opened = Course.open(course) if course else None
    if opened:
        _refuse_private_folder(out, opened)
    elif Course(Path()).settings_file.exists():
        tell("This is the whole book, with every assignment. For your course, add `--course .`")
    tell("Building the book. Its chapters take a minute or two to run, the first time.")
    with contextlib.closing(SphinxProcess()) as sphinx:
        build = functools.partial(_build, out, pdf, opened, sphinx)
        if not serve:
            build()
            return
        from autograder.site.edits import Edits

        stop_as_on_ctrl_c()
        edits = Edits(opened)
        with contextlib.suppress(KeyboardInterrupt):
            build()
            _serve(SiteServer(out, port), build, edits.wait, open_browser=not no_browser)


def _build(
    out: Path, pdf: bool, course: Course | None, sphinx: SphinxProcess, show: Show | None = None
) -> None:
    # These take seconds to import, and by now Sphinx is loading beside them.
    from autograder.site import stage
    from autograder.site.build import PDF_NAME, build_site
    from autograder.site.course.contents import choose_contents

    chapters = stage.chapters(stage.source_root())
    contents = choose_contents(course, chapters, datetime.now(UTC)) if course else None
    tell(f"The book: {build_site(out, pdf=pdf, course=contents, sphinx=sphinx, show=show)}")
    if pdf:
        tell(f"As a PDF: {out / PDF_NAME}")
    if contents:
        tell(*contents.notes)


def _serve(
    server: SiteServer, build: Callable[[Show], None], wait: Callable[[], Path], open_browser: bool
) -> None:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    tell(f"Read it at {server.address}", "It is built again after each edit. Press Ctrl+C to stop.")
    if open_browser:
        webbrowser.open(server.address)
    while True:
        tell(f"{wait().name} has changed. Building again.")
        server.building()
        try:
            build(server.show)
        except (UserError, OSError) as error:
            tell(*str(error).splitlines(), "The last good build is still being served.")
            server.failed(str(error))
        else:
            server.built()


def _refuse_private_folder(out: Path, course: Course) -> None:
    """All of `out` will be uploaded, so it must hold no part of the course, and lie in none."""
    place = out.resolve()
    for folder in (course.root / name for name in Course.FOLDERS):
        for form in (folder, folder.resolve()):
            if form.is_relative_to(place) or place.is_relative_to(form):
                raise UserError(
                    f"In {out}, the site would be mixed with the course's own files. "
                    f"Give it a folder of its own, such as --out {course.root / 'site'}."
                )
