"""Run a notebook and judge it: the one runner, for the student's last check and for the grader.

plan.py → program.py → runner.py is the path of a notebook. The rest runs its code in another
process, within limits. This package must work on Python 3.10.
"""
