"""`python -m labkit NOTEBOOK`: what a student runs before handing in."""

import sys

try:
    from labkit.last_check import main
except ModuleNotFoundError as error:
    sys.exit(
        f"The last check needs Jupyter's packages, and this Python lacks {error.name}. "
        "Run it in Jupyter's own terminal, or run: pip install numpy matplotlib jupyterlab"
    )

sys.exit(main(sys.argv[1:]))
