"""The Python half of an assignment's web page. It runs in the browser, on NumPy alone.

`requests.py` takes what the page asks for. The verdicts come from the runner that the grader uses.
"""
