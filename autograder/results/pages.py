"""Fill the templates of the feedback and the report. Each page stands alone."""

import functools
from pathlib import Path
from typing import Any

import jinja2

from autograder.course.safe_html import illustrated, sentence, typed
from autograder.results.tables import number

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"number": number, "sentence": sentence}
    environment.filters |= {"typed": typed, "illustrated": illustrated}
    return environment
