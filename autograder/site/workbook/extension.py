"""Give each assignment's page its opening box and, if it can be a workbook, its scripts."""

import functools
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sphinx.application import Sphinx

from autograder.course.files import digest, write_whole
from autograder.site.downloads import NEEDS
from autograder.site.libraries.fetch import fetched
from autograder.site.workbook.describe import CHECKS, DESCRIPTION
from autograder.site.workbook.runtime import FOLDER, publish_runtime

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), undefined=StrictUndefined, autoescape=True
)


@functools.cache
def _runtime(app: Sphinx) -> dict[str, str] | None:
    libraries = fetched()
    cache = Path(app.srcdir).with_name("workbook")
    return libraries and publish_runtime(libraries, cache, Path(app.outdir))


def add_workbook(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    if not Path(app.srcdir, f"{name}.zip").exists():
        return
    stem, described = name.rpartition("/")[2], Path(app.srcdir, name + DESCRIPTION)
    workbook = None
    if described.exists() and (runtime := _runtime(app)):
        checks = Path(app.srcdir, name + CHECKS).read_bytes()
        files = runtime | {"checks": f"{FOLDER}/checks-{digest([checks])[:12]}.zip"}
        write_whole(Path(app.outdir, files["checks"]), checks)
        workbook = json.loads(described.read_bytes())
        workbook["files"] = {key: context["pathto"](path, 1) for key, path in files.items()}
        workbook["files"]["handout"] = f"{quote(stem)}.zip"
    box = _TEMPLATES.get_template("opening.html").render(name=stem, needs=NEEDS, workbook=workbook)
    context["body"] = context["body"].replace("</h1>", f"</h1>{box}", 1)
