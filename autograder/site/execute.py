"""Run a page as a reader would run its download: in a folder that holds only its own kit.

MyST-NB can run pages too, but its `{eval}` works only in its inline mode, which has no cache: each
edit of the prose would run the page again. It also cannot fill in a caption or an alt text.
"""

import ast
import json
import logging
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import click
import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from autograder.course.errors import UserError
from autograder.course.files import digest, digest_of_files, write_whole
from autograder.exercises.handout import kit_files
from autograder.site import pages

log = logging.getLogger(__name__)
CELL_SECONDS = 600
LIBRARIES = ["numpy", "scipy", "matplotlib", "scikit-learn"]
SETUP = f"exec({Path(__file__).with_name('kernel_setup.py').read_text('utf-8')!r}, {{}})"


class Run(NamedTuple):
    notebook: NotebookNode  # with its outputs, and with the numbers in its prose
    values: dict[str, set[str]]  # those that each {eval} field has had


def executed(page: Path, cache: Path, wanted: Collection[str] = ()) -> Run:
    """Run the page. After its last cell, evaluate the fields in `wanted` that it lacks."""
    notebook = pages.read_notebook(page)
    program = [SETUP, *(source for cell in notebook.cells for source in _sources(cell))]
    own = {pages.one_line(field) for cell in notebook.cells for field in pages.fields_of(cell)}
    if more := sorted(set(wanted) - own):
        program.append(_printing(more, "slides"))
    kit = kit_files(pages.code_of(notebook))
    saved = cache / f"{page.stem}.{_fingerprint(program, kit)}.json"
    if not saved.exists():
        log.info("site: running %s", page.name)
        _save(_run(program, kit, page.name), saved, page.stem)
    outputs = iter(json.loads(saved.read_text("utf-8"))[1:])
    values = defaultdict[str, set[str]](set)

    def read_values(fields: list[str]) -> list[str]:
        printed = ast.literal_eval("".join(output["text"] for output in next(outputs)))
        for field, value in zip(fields, printed, strict=True):
            values[pages.one_line(field)].add(value)
        return printed

    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [nbformat.from_dict(output) for output in next(outputs)]
        if fields := pages.fields_of(cell):
            pages.fill_fields(cell, read_values(fields))
    if more:
        read_values(more)
    pages.dress_cells(notebook, page.name)
    return Run(notebook, values)


def _sources(cell: NotebookNode) -> list[str]:
    """Return what to run for a cell: its code, then a line that prints its {eval} fields."""
    sources = [cell.source] if cell.cell_type == "code" else []
    if fields := pages.fields_of(cell):
        sources.append(_printing(fields, "prose"))
    return sources


def _printing(fields: list[str], where: str) -> str:
    strings = (f'f"""{{{pages.one_line(field)}}}"""' for field in fields)
    return f"print([{', '.join(strings)}])  # the {{eval}} fields in the {where}"


def _fingerprint(program: list[str], kit: dict[str, Path]) -> str:
    return digest([*program, sys.version, *map(version, LIBRARIES), digest_of_files(kit)])


def _save(outputs: list[list[NotebookNode]], saved: Path, stem: str) -> None:
    for stale in saved.parent.glob(f"{stem}.*"):
        stale.unlink()
    write_whole(saved, json.dumps(outputs))


def _run(program: list[str], kit: dict[str, Path], name: str) -> list[list[NotebookNode]]:
    notebook = new_notebook(cells=[new_code_cell(source) for source in program])
    with tempfile.TemporaryDirectory(prefix="lowrank-") as temporary:
        folder = Path(temporary)
        for member, path in kit.items():
            (folder / member).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / member)
        client = NotebookClient(
            notebook, km=_kernel_manager(folder), timeout=CELL_SECONDS, startup_timeout=CELL_SECONDS
        )
        try:
            client.execute(cwd=temporary, env=_environment(folder), cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise UserError(f"{name} failed. {click.unstyle(str(error))}") from error
    for cell in notebook.cells:
        if warning := "".join(out.text for out in cell.outputs if out.get("name") == "stderr"):
            raise UserError(f"{name}: a cell gave a warning.\n\n{cell.source}\n\n{warning}")
    return [cell.outputs for cell in notebook.cells]


def _kernel_manager(folder: Path) -> AsyncKernelManager:
    # With no folders to search, "python3" can only mean the running interpreter.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if os.name == "posix":  # kernels that start together can race for a TCP port
        manager.transport, manager.ip = "ipc", str(folder / "kernel")
    return manager


def _environment(folder: Path) -> dict[str, str]:
    """Keep the user's IPython profile and plotting backend out, and use one core a page."""
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    own = {
        "IPYTHONDIR": str(folder / ".ipython"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    if path := os.environ.get("PYTHONPATH"):  # It comes before the page's folder, and its kit.
        own["PYTHONPATH"] = f"{folder}{os.pathsep}{path}"
    return os.environ | threads | own
