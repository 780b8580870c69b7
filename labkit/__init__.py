"""All that a student gets: `check`, and the submodules `datasets`, `plots` and `interactive`."""

from labkit.checking.notebook_check import check

__all__ = ["check"]
