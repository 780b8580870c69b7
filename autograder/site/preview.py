"""Build a few pages alone, for their author: python -m autograder.site.preview 03-pca --out DIR."""

import re
from contextlib import closing
from pathlib import Path

import click

from autograder.course.errors import UserError
from autograder.site import stage
from autograder.site.build import fetch_libraries
from autograder.site.finish.steps import write_search_index
from autograder.site.program import program_version
from autograder.site.rebuild import SITE, rebuild
from autograder.site.slides.source import deck_of
from autograder.site.sphinx_process import SphinxProcess

UNRESOLVED = re.compile(
    r"label '.*' not found|undefined label|unknown document|term not in glossary"
    r"|reference target not found|equation not found|Unknown source document"
)


def build_preview(root: Path, names: list[str], work: Path) -> list[str]:
    """Build `names` into `work`/_build/html. Return the references that lead to other pages."""
    chapters = [name for name in dict.fromkeys([*names, "bibliography"]) if name != "index"]
    part = {"caption": "Preview", "numbered": 2, "chapters": [{"file": n} for n in chapters]}
    toc = {"format": "jb-book", "root": "index", "parts": [part]}
    fetch_libraries()
    version = program_version()
    files = stage.settings_files(root, toc) | {"index.md": b"# Preview\n"}
    with closing(SphinxProcess()) as sphinx:
        pages = stage.page_files(root, sorted({*names, *chapters}), work, version)
        if "index" in names:
            del files["index.md"]
        build = rebuild(work, files | pages, version, sphinx)
    write_search_index(build.sources, work / SITE)
    if faults := [line for line in build.warnings if not UNRESOLVED.search(line)]:
        raise UserError("\n".join(faults))
    return build.warnings


@click.command()
@click.argument("pages", nargs=-1, required=True)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
def main(pages: tuple[str, ...], out: Path) -> None:
    """Build PAGES of book/ in a scratch folder, tolerating references to the other pages."""
    names = [Path(page).stem for page in pages]
    work = out.resolve() / "preview"
    try:
        unresolved = build_preview(stage.source_root(), names, work)
    except UserError as error:
        raise click.ClickException(str(error)) from error
    for line in dict.fromkeys(line.partition("WARNING: ")[2] for line in unresolved):
        click.echo(f"Not on these pages: {line}")
    for name in names:
        click.echo(work / SITE / f"{name}.html")
        if (deck := deck_of(work / SITE / f"{name}.html")).exists():
            click.echo(deck)


if __name__ == "__main__":
    main()
