"""The rules from which checks are built. Each is general mathematics, and none is an answer."""

import importlib
import pkgutil

# A recorded check names its rules, so every kind must be registered before one is read.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
