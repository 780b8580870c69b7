"""Keep the points that headings show equal to the points that the cells carry."""

import re

from nbformat import NotebookNode

_SHOWN = re.compile(r"^(#+ .*)\((?:[\d.]+ )?points?\)[ \t]*$", re.MULTILINE)


def show_points(notebook: NotebookNode) -> None:
    """Fill in each heading that ends in "(points)" or "(3 points)" from the cells below it."""
    below = 0.0
    for cell in reversed(notebook.cells):
        below += float(cell.metadata.get("nbgrader", {}).get("points", 0))
        if cell.cell_type == "markdown" and _SHOWN.search(cell.source):
            shown = f"({below:g} point{'' if below == 1 else 's'})"
            cell.source = _SHOWN.sub(rf"\1{shown}", cell.source)
            below = 0.0
