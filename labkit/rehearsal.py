"""Run a notebook afresh, top to bottom, and say what would pass and what is missing."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from labkit.checking.notebook_check import HANDOUT, recordings_in
from labkit.checking.verdict import Status

CELL_SECONDS = 60
STUB = "YOUR ANSWER HERE"
TOO_SLOW = {"ename": "TimeoutError", "evalue": f"still running after {CELL_SECONDS} s"}


def main(arguments: list[str]) -> int:
    """Print the findings. The exit status is 0 only if nothing is wrong or missing."""
    paths = [Path(argument) for argument in arguments] or sorted(Path().glob("*.ipynb"))
    if len(paths) != 1 or not paths[0].is_file():
        return _refuse("Name your notebook, like this: python -m labkit 03-pca.ipynb")
    (path,) = paths
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)
    except Exception:
        return _refuse(
            f"{path} cannot be read as a notebook. Open it in Jupyter and save it again."
        )
    exercises = list(recordings_in(path.parent, HANDOUT))
    if not exercises:
        return _refuse(f"Put {path.name} in the folder of its handout, and run this there.")
    print(f"Running {path.name} from top to bottom...\n", flush=True)
    _restore_checks(notebook, exercises)
    _run(notebook, path.parent)
    findings = [*(_exercise(notebook, name) for name in exercises), *_written(notebook)]
    findings += _errors(notebook)
    print("\n".join(text for _, text in findings))
    to_do = sum(not fine for fine, _ in findings)
    print(f"\n{to_do} to look at before you hand in." if to_do else "\nReady to hand in.")
    return int(to_do > 0)


def _refuse(message: str) -> int:
    print(message, file=sys.stderr)
    return 2


def _restore_checks(notebook: NotebookNode, exercises: list[str]) -> None:
    for name in exercises:
        if not any(_checks(cell, name) for cell in notebook.cells):
            source = f"from labkit import check\ncheck({name})"
            notebook.cells.append(nbformat.v4.new_code_cell(source))


def _checks(cell: NotebookNode, name: str) -> bool:
    return cell.cell_type == "code" and bool(re.search(rf"(?m)^check\({name}\)", cell.source))


def _run(notebook: NotebookNode, folder: Path) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    # With no kernel folders to search, Jupyter starts this very Python.
    kernels = KernelSpecManager(kernel_dirs=[])
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_spec_manager=kernels),
        timeout=CELL_SECONDS,
        allow_errors=True,
        interrupt_on_timeout=True,
        error_on_timeout=TOO_SLOW | {"traceback": []},
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        client.execute(cleanup_kc=True)
    except DeadKernelError:
        print("Python crashed, so the cells after that point did not run.")


def _exercise(notebook: NotebookNode, name: str) -> tuple[bool, str]:
    last = [cell for cell in notebook.cells if _checks(cell, name)][-1]
    printed = "".join(output.get("text", "") for output in last.outputs)
    verdicts = re.findall(rf"(?ms)^{name}: .*?(?=^\w+: (?:passed|not )|\Z)", printed)
    if not verdicts:
        return False, f"{name}: its check did not finish."
    return verdicts[-1].startswith(f"{name}: {Status.PASSED}"), verdicts[-1].strip()


def _written(notebook: NotebookNode) -> Iterator[tuple[bool, str]]:
    for cell in notebook.cells:
        label = cell.metadata.get("nbgrader", {})
        is_stub = cell.source.strip() == STUB
        if cell.cell_type == "markdown" and (label.get("solution") or is_stub):
            name = label.get("grade_id", "a written question")
            if is_stub or not cell.source.strip():
                yield False, f'{name}: no answer yet. Type it in place of "{STUB}".'
            else:
                yield True, f"{name}: answered. A person will mark it."


def _errors(notebook: NotebookNode) -> Iterator[tuple[bool, str]]:
    """Yield the first error only: the rest mostly follow from it."""
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                if output.ename == "NotImplementedError":
                    return
                slow = output.ename == "KeyboardInterrupt"
                cause = TOO_SLOW["evalue"] if slow else f"{output.ename}: {output.evalue}"
                start = cell.source.strip().splitlines()[0]
                yield False, f"The cell that starts `{start}` stopped: {cause}"
                return
