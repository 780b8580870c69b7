"""All that a student gets: `check`, and the submodules `datasets`, `plots` and `interactive`."""

import sys

# Before any other import, because an older Python cannot read the other files.
if sys.version_info < (3, 10):  # noqa: UP036
    raise ImportError(
        f"This course needs Python 3.10 or newer, and this is Python {sys.version.split()[0]}. "
        "Install a newer Python, and choose it as the kernel of this notebook."
    )

from labkit.checking.notebook_check import check

__all__ = ["check"]
