"""The marking page as one file, which fetches nothing and runs no script but its own."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2

HERE = Path(__file__).parent
SCRIPTS = ("outbox.js", "source.js", "show.js", "queue.js", "saving.js", "mark.js")


def page_html(settings: dict[str, Any]) -> str:
    """`settings` has the marker's name and, for an offline file, the answers."""
    script = "\n".join((HERE / name).read_text("utf-8") for name in SCRIPTS)
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE), autoescape=True)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return templates.get_template("mark.html").render(
        settings=settings, script=script, script_hash=script_hash
    )
