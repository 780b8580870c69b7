"""Read a notebook that nobody has checked, and the Python in it."""
