"""`python -m labkit NOTEBOOK`: what a student runs before handing in."""

import sys

from labkit.rehearsal import main

sys.exit(main(sys.argv[1:]))
