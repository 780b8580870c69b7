"""Make the files that all workbooks share: their scripts, and Python with NumPy and `labkit`."""

import gzip
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from autograder.course.files import digest_of_files, files_in, mirror
from autograder.exercises.handout import kit_files, zipped
from autograder.site.cache import kept
from labkit import interactive

FOLDER = "_workbook"
PAGE = Path(__file__).with_name("page")
NOT_NEEDED = ("tests", "f2py", "include", "_pyinstaller")  # folders of a wheel
NOT_RUN = (".pyi", ".pxd", ".a")


def publish_runtime(libraries: Path, cache: Path, site: Path) -> dict[str, str]:
    """Return each file's place in the site. It changes with the content, so no cache is stale."""
    pins = {"libraries": libraries / "package-lock.json", "wheels": libraries / "wheels.txt"}
    pins["recipe"] = Path(__file__)
    kit = {name: file for name, file in kit_files("").items() if name.endswith(".py")}
    figures = {name: interactive.HERE / name for name in [*interactive.LIBRARY, "style.css"]}

    def published(name: str, sources: dict[str, Path], make: Callable[[Path], None]) -> str:
        folder = kept(cache / name / f"{name}-{digest_of_files(sources)[:12]}", make)
        shutil.copytree(folder, site / FOLDER / folder.name, dirs_exist_ok=True)
        return f"{FOLDER}/{folder.name}/"

    page = published("page", pins | figures | files_in(PAGE), lambda to: _bundle(libraries, to))
    return {
        "runtime": published("python", pins, lambda to: mirror(to, _python(libraries))),
        "kit": published("kit", kit, lambda to: mirror(to, _kit(kit))) + "labkit.zip",
        "script": f"{page}workbook.js",
        "style": f"{page}workbook.css",
        "worker": f"{page}worker.js",
        "previewScript": f"{page}preview.js",
        "previewStyle": f"{page}preview.css",
    }


def _kit(files: dict[str, Path]) -> dict[str, bytes]:
    return {"labkit.zip": zipped({name: file.read_bytes() for name, file in files.items()})}


def _python(libraries: Path) -> dict[str, bytes]:
    """Servers differ on what .mjs, .wasm and .gz mean, so no file has such a name."""
    pyodide, packages = libraries / "node_modules/pyodide", dict[str, bytes]()
    for wheel in sorted(libraries.glob("wheels/*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            packages |= {name: archive.read(name) for name in filter(_is_run, archive.namelist())}
    return {
        "pyodide.js": (pyodide / "pyodide.mjs").read_bytes(),
        "pyodide.asm.js": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "pyodide.asm.wasm.bin": gzip.compress((pyodide / "pyodide.asm.wasm").read_bytes(), mtime=0),
        "pyodide-lock.json": (pyodide / "pyodide-lock.json").read_bytes(),
        "python_stdlib.zip": (pyodide / "python_stdlib.zip").read_bytes(),
        "packages.zip": zipped(packages),
    }


def _is_run(member: str) -> bool:
    path = PurePosixPath(member)
    return not member.endswith(("/", *NOT_RUN)) and set(NOT_NEEDED).isdisjoint(path.parts)


def _bundle(libraries: Path, folder: Path) -> None:
    """The figure library is a set of plain scripts, so it is first joined into one module."""
    modules = libraries / "node_modules"
    esbuild = next(file for file in modules.glob("@esbuild/*/**/esbuild*") if file.is_file())
    parts = [(interactive.HERE / name).read_bytes() for name in interactive.LIBRARY]
    parts.append(b"export { colour, extent, Figure, ticks };")
    files = {name: file.read_bytes() for name, file in files_in(PAGE).items()}
    files["node_modules/figure-library/index.js"] = b"\n".join(parts)
    files["node_modules/figure-library/style.css"] = (interactive.HERE / "style.css").read_bytes()
    options = ["--bundle", "--minify", "--log-level=warning", f"--outdir={folder}"]
    options += ["--loader:.woff2=file", "--loader:.woff=empty", "--loader:.ttf=empty"]
    # Inside `libraries`, where imports are found.
    with tempfile.TemporaryDirectory(dir=libraries) as sources:
        mirror(Path(sources), files)
        entries = ["workbook.js", "worker.js", "preview.js"]
        subprocess.run([esbuild, *entries, *options], cwd=sources, check=True)
    licences = sorted([*modules.glob("*/LICENSE*"), *modules.glob("@*/*/LICENSE*")])
    notices = [f"== {file.parent.name}\n\n{file.read_text('utf-8')}" for file in licences]
    (folder / "licences.txt").write_text("\n\n".join(notices), "utf-8")
