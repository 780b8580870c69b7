"""`python -m labkit NOTEBOOK`: what a student runs before handing in."""

import sys

from labkit.last_check import main

sys.exit(main(sys.argv[1:]))
