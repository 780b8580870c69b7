"""A deck for each chapter: `source.py` stages it for Sphinx, and `assemble.py` finishes it."""
