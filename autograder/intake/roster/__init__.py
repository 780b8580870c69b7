"""Fill the table of students and grades that an LMS exports. `fill.py` lists the steps."""
