"""What to do about the errors that are common on the page."""

from collections.abc import Iterable

from labkit.notebooks.outputs import Output
from labkit.running.failure import Failure

_UNREADABLE = "Python cannot read the line above, so it skipped that code. Fix this line first."
_BY_ERROR = {
    **dict.fromkeys(["SyntaxError", "IndentationError", "TabError"], _UNREADABLE),
    "ModuleNotFoundError": "This page has NumPy and the standard library, and no other package. "
    "To use another, such as SciPy, download the notebook, and work in Jupyter or Google Colab.",
    "MemoryError": "Your code asked for more memory than it may have. Look for a very large array, "
    "or a list that never stops growing.",
    "NotImplementedError": "This needs an exercise that is not finished. The lines above name it.",
    "NameError": "If that name is spelt correctly, find the cell that should set it. A cell sets "
    "nothing after an error, and no other cell can see the scratch cell.",
}


def _advice(text: str) -> Output:
    return {"output_type": "advice", "text": text}


SLOW = _advice("This used over half of its time limit. A slower grader may stop it.")


def advice_on(outputs: Iterable[Output], failure: Failure | None = None) -> list[Output]:
    """The first error is the one to fix: it often causes the others."""
    errors = [output["ename"] for output in outputs if "ename" in output]
    # A verdict has its own words for a function that is not written, or not defined.
    if failure and failure.error != "NotImplementedError" and failure.message:
        errors.append(failure.error)
    return [_advice(_BY_ERROR[error]) for error in errors[:1] if error in _BY_ERROR]
