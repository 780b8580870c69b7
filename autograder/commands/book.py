"""`lowrank book`: build the website."""

from pathlib import Path

from autograder.commands.terminal import tell
from autograder.site.build import PDF_NAME, build_site


def run(out: Path, pdf: bool) -> None:
    tell("Building the book. Its chapters take a minute or two to run, the first time.")
    tell(f"The book: {build_site(out, pdf=pdf)}")
    if pdf:
        tell(f"As a PDF: {out / PDF_NAME}")
