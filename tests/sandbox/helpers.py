"""What the sandbox's tests share. Guards are only ever tried on canaries that a test made."""

import time

import psutil
import pytest

from autograder.sandbox.support import confinement_gap

GAP = confinement_gap()
needs_confinement = pytest.mark.skipif(GAP is not None, reason=str(GAP))


def errors(outputs):
    return [output["ename"] for output in outputs if output["output_type"] == "error"]


def printed(outputs, name="stdout"):
    return "".join(output["text"] for output in outputs if output.get("name") == name)


def value(session, source):
    """Run a cell that must succeed, and return the text of its trailing value."""
    outputs = session.run_cell(source)
    assert not errors(outputs), outputs
    assert not printed(outputs, "stderr")
    (result,) = (output for output in outputs if output["output_type"] == "execute_result")
    return result["data"]["text/plain"]


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
