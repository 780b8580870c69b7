"""`nbgrader_config.py`. A setting that can change a score is honoured, or refused by its name.

Time limits and late penalties are the exception: they come from `course.toml`.
"""

import contextlib
import fnmatch
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader import preprocessors
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets import TraitError
from traitlets.config import Config, Configurable, PyFileConfigLoader
from traitlets.config.loader import LazyConfigValue

from autograder.course.errors import UserError

_HOOKS = "pre_convert_hook post_convert_hook exporter_class"
# These must keep nbgrader's default, and so must `enabled` of each step that matters.
_FIXED: dict[type[Configurable], str] = {
    CourseDirectory: "source_directory release_directory submitted_directory autograded_directory "
    "directory_structure db_url student_id student_id_exclude notebook_id",
    Autograde: f"sanitize_preprocessors autograde_preprocessors {_HOOKS}",
    GenerateAssignment: f"preprocessors {_HOOKS}",
    preprocessors.Execute: "kernel_name kernel_manager_class extra_arguments skip_cells_with_tag "
    "force_raise_errors on_notebook_start on_cell_start on_cell_execute on_cell_complete "
    "on_cell_executed on_cell_error on_notebook_complete on_notebook_error",
    preprocessors.IgnorePattern: "enabled",
}
_STEPS_THAT_MATTER = (
    preprocessors.ClearSolutions,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearOutput,
    preprocessors.OverwriteCells,
    preprocessors.Execute,
    preprocessors.SaveAutoGrades,
)
_STOCK_STEPS = {*preprocessors.__all__, "ClearMetadataPreprocessor"}
_CONFINED = {
    "sanitize_preprocessors": [],
    "autograde_preprocessors": ["autograder.nbgrader_plugin.ConfinedAutograde"],
}
# nbgrader still reads these older names of its sections.
_RENAMED = dict.fromkeys(
    ["NbGrader", "NbGraderConfig", "BasicConfig", "BaseNbGraderApp", "BaseApp"], "CourseDirectory"
) | {
    "BaseNbConvertApp": "BaseConverter",
    "AutogradeApp": "Autograde",
    **dict.fromkeys(["Assign", "AssignApp", "GenerateAssignmentApp"], "GenerateAssignment"),
}
_SCOPES = {"CourseDirectory", "BaseConverter", "Autograde", "GenerateAssignment"}


@dataclass(frozen=True)
class NbgraderSettings:
    config: Config
    ignore: list[str]
    include: list[str]
    max_file_size: int  # in kilobytes
    exclude_overwriting: dict[str, list[str]]

    def ignores(self, name: str) -> bool:
        return any(fnmatch.filter(name.split("/"), pattern) for pattern in self.ignore)

    def barred_by(self, name: str, file: Path) -> str | None:
        """Return the setting that keeps a file from students, if one does."""
        # nbgrader matches single names only, but whoever wrote "data/key.csv" meant that file.
        paths = [f"{pattern.rstrip('/')}/*" for pattern in self.ignore if "/" in pattern]
        if self.ignores(name) or any(fnmatch.fnmatch(f"{name}/", path) for path in paths):
            return "c.CourseDirectory.ignore"
        if self.include and not any(fnmatch.fnmatch(file.name, one) for one in self.include):
            return "c.CourseDirectory.include"
        if self.max_file_size and file.stat().st_size > 1000 * self.max_file_size:
            return "c.CourseDirectory.max_file_size"
        return None


def read_nbgrader_settings(file: Path) -> NbgraderSettings:
    config = Config()
    for section, name, value in _settings(_load(file)):
        config[section][name] = value
    try:
        folders = CourseDirectory(config=config)
        kept = Autograde(folders, config=Config(Autograde=_only(config, "exclude_overwriting")))
    except TraitError as error:
        raise UserError(f"{file}: {error}") from None
    if refused := sorted(set(_unsupported(config, file.parent, Path(folders.root)))):
        raise UserError(
            f"{file} sets {', '.join(refused)}. That can change scores, and Low Rank does not "
            "support it. Remove the setting, or grade this course with nbgrader itself."
        )
    return NbgraderSettings(
        config, folders.ignore, folders.include, folders.max_file_size, kept.exclude_overwriting
    )


def _only(config: Config, name: str) -> Config:
    """Keep one setting of `Autograde`. A hook among the others would be imported."""
    return Config({key: value for key, value in config.Autograde.items() if key == name})


def _load(file: Path) -> Config:
    if not file.exists():
        return Config()
    # As under nbgrader, the file runs in the course folder and may import from it.
    sys.path.append(str(file.parent))
    try:
        with contextlib.chdir(file.parent):
            return PyFileConfigLoader(file.name, str(file.parent)).load_config()
    except Exception as error:
        raise UserError(f"{file} could not be loaded: {error!r}") from error
    finally:
        sys.path.remove(str(file.parent))


def _settings(config: Config, section: str = "") -> Iterator[tuple[str, str, Any]]:
    """Yield each setting under today's name of its section. `c.Autograde.Execute.x` counts too."""
    for key, value in config.items():
        if not isinstance(value, Config):
            if section:
                yield section, key, value
        elif not section or section in _SCOPES:
            yield from _settings(value, _RENAMED.get(key, key))


def _unsupported(config: Config, root: Path, stated_root: Path) -> Iterator[str]:
    fixed = [(owner, name) for owner, names in _FIXED.items() for name in names.split()]
    databases = [folder / "gradebook.db" for folder in (root, stated_root, Path())]
    usual: dict[str, list[Any]] = {
        "db_url": [f"sqlite:///{file}" for file in [*databases, "./gradebook.db"]],
        "kernel_name": ["python", "python3"],
    }
    for owner, name in [*fixed, *((step, "enabled") for step in _STEPS_THAT_MATTER)]:
        for section in (section for section in owner.section_names() if name in config[section]):
            default, value = owner.class_traits()[name].default(), config[section][name]
            if isinstance(value, LazyConfigValue):
                value = value.get_value(default)
            if name.endswith("preprocessors"):
                is_usual = value == _CONFINED.get(name) or _are_stock_steps(value, default)
            else:
                is_usual = value in [default, *usual.get(name, [])]
            if not is_usual:
                yield f"c.{section}.{name}"


def _are_stock_steps(steps: list[Any], default: Any) -> bool:
    """Accept nbgrader's own steps, as long as none that matters is left out."""
    paths = [s if isinstance(s, str) else f"{s.__module__}.{s.__name__}" for s in steps]
    names = {path.rpartition(".")[2] for path in paths}
    needed = {step.__name__ for step in default if step in _STEPS_THAT_MATTER}
    is_own = all(path.startswith(("nbgrader.", "nbconvert.")) for path in paths)
    return is_own and needed <= names <= _STOCK_STEPS
