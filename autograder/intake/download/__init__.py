"""A download becomes each student's attempts. `read.py` lists the steps."""
