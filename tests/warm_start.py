"""What every `lowrank` command would do for itself, whatever the course. See `warm.py`."""

import gc
import importlib

import sqlalchemy.orm

from autograder.course.plan import _installed_packages
from autograder.specs.catalogue import built_in_exercises

for command in ("cli", "grade", "export", "init", "mark", "new", "term"):
    importlib.import_module(f"autograder.commands.{command}")
built_in_exercises()
_installed_packages()
sqlalchemy.orm.configure_mappers()
gc.freeze()
