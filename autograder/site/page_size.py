"""Keep pages light: only the scripts that they use, and pictures with a palette."""

import base64
import io
import re
import shutil
from importlib.resources import files
from pathlib import Path

from PIL import Image
from sphinx.application import Sphinx

# What the MathJax loader in _config.yml can ask for: a tenth of the distribution.
MATHJAX = [
    "startup.js",
    "core.js",
    "input/tex.js",
    "input/tex/extensions/*.js",
    "output/chtml.js",
    "output/chtml/fonts/tex.js",
    "output/chtml/fonts/woff-v2/*",
    "a11y/assistive-mml.js",
]

PNG = re.compile(r"iVBORw0KGgo[\w+/]+=*")  # how every PNG starts, in base64


def write_scripts(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    source = Path(str(files("sphinx-mathjax-offline"))) / "static/mathjax"
    for path in (path for pattern in MATHJAX for path in source.glob(pattern)):
        target = app.outdir / "_static/mathjax" / path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    # The theme always loads this 1.5 MB script, though its style sheet draws the same icons.
    (app.outdir / "_static/scripts/fontawesome.js").write_text("", "utf-8")


def with_palettes(text: str) -> str:
    """Put each base64 PNG in `text` into its best 256 colours, for about a third of the bytes."""
    return PNG.sub(_with_palette, text)


def _with_palette(png: re.Match[str]) -> str:
    picture = Image.open(io.BytesIO(base64.b64decode(png[0]))).convert("RGB")
    buffer = io.BytesIO()
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(buffer, format="png")
    return base64.b64encode(buffer.getvalue()).decode()
