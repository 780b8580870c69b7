"""A fault costs one cell or exercise. Each loop here is bounded, or ends with its process."""

import contextlib
import dataclasses
import os
import subprocess
import sys

import pytest

from autograder.sandbox.session import Sandbox
from labkit.running.limits import Limits, Stopped
from tests.sandbox.helpers import errors, is_gone, needs_confinement, printed, value

TIGHT = Limits(cell_seconds=0.3, exercise_seconds=0.3, wall_factor=100)
SMALL = Limits(
    memory_mb=300, disk_mb=4, files=50, processes=6, threads=12, result_mb=1, notebook_output_mb=0.1
)
SPIN = (
    "import os, signal, subprocess, tempfile, threading, time, numpy as np\n"
    "def spin(seconds=20):\n"
    "    end = time.process_time() + seconds\n"
    "    while time.process_time() < end: pass\n"
)
CONNECTION = (
    "import os, stat\n"
    "def is_socket(fd):\n"
    "    try: return stat.S_ISSOCK(os.fstat(fd).st_mode)\n"
    "    except OSError: return False\n"
    "(fd,) = filter(is_socket, range(64))\n"
)
pytestmark = [pytest.mark.slow, needs_confinement]


@pytest.fixture(scope="module")
def sandboxes():
    with Sandbox(TIGHT) as tight, Sandbox(SMALL) as small:
        yield tight, small


def started(sandbox):
    with sandbox.session() as session:
        session.run_cell(SPIN + "kept = 7\nopen('kept', 'w').write('yes')")
        yield session
        assert value(session, "kept, open('kept').read()") == "(7, 'yes')"


@pytest.fixture
def hurried(sandboxes):
    yield from started(sandboxes[0])


@pytest.fixture
def cramped(sandboxes):
    yield from started(sandboxes[1])


@pytest.mark.parametrize("slow", ["spin()", "time.sleep(20)", "!sleep 20"])
def test_an_interrupt_keeps_the_state(hurried, slow):
    with pytest.raises(Stopped, match=r"more than 0\.3 seconds"):
        hurried.run_cell(f"before = 1\n{slow}")
    assert value(hurried, "before") == "1"


@pytest.mark.parametrize(
    "source",
    [
        "for _ in range(3):\n    try: spin()\n    except BaseException: pass",
        "os.kill(os.getpid(), signal.SIGSTOP)",
    ],
)
def test_code_that_ignores_the_interrupt_is_replaced(hurried, source):
    with pytest.raises(Stopped, match="seconds"):
        hurried.run_cell(source)


def test_calls_can_share_one_allowance(hurried):
    for _ in range(4):
        assert "results" in hurried.call("spin", [0.1], 1)
    with hurried.one_time_limit():
        with pytest.raises(Stopped, match="seconds"):
            for _ in range(50):
                hurried.call("spin", [0.015], 1)
        with pytest.raises(Stopped, match="seconds"):
            hurried.call("spin", [0], 1)
    assert "results" in hurried.call("spin", [0], 1)


def test_waiting_for_a_busy_core_is_not_charged(hurried):
    core = min(os.sched_getaffinity(0))
    hog = f"import os\nos.sched_setaffinity(0, [{core}])\nprint(flush=True)\nsum(range(10**9))"
    rivals = [
        subprocess.Popen([sys.executable, "-c", hog], stdout=subprocess.PIPE) for _ in range(3)
    ]
    try:
        for rival in rivals:
            rival.stdout.readline()
        hurried.run_cell(f"os.sched_setaffinity(0, [{core}])")
        assert "results" in hurried.call("spin", [0.2], 1)
    finally:
        for rival in rivals:
            rival.kill()
            rival.communicate()


def test_the_whole_notebook_is_bounded():
    limits = dataclasses.replace(TIGHT, notebook_seconds=0.5)
    with Sandbox(limits) as sandbox, sandbox.session() as session:
        for message in ("0.3 seconds", "in all", "in all"):
            with pytest.raises(Stopped, match=message):
                session.run_cell("import time\ntime.sleep(20)")


def test_the_default_bound_outlasts_six_endless_exercises():
    limits = Limits()
    assert 6 * (2 * limits.exercise_seconds + 3 * limits.cell_seconds + 4) < limits.notebook_seconds


def fork_and(action, times):
    return (
        f"for _ in range({times}):\n    if not os.fork():\n"
        f"        {action}; time.sleep(20); os._exit(0)\ntime.sleep(20)"
    )


FAULTS = {
    "exit": ("os._exit(0)", "ended the Python process"),
    "exit behind a fork": ("if not os.fork(): time.sleep(20)\nos._exit(0)", "ended"),
    "crash": ("import ctypes\nctypes.string_at(0)", "SIGSEGV"),
    "memory kept": ("a = []\nfor _ in range(100): a.append(np.empty(10**6))", "300 MB"),
    "memory summed": (fork_and("a = np.ones(2**24)", 3), "300 MB"),
    "processes": (fork_and("pass", 10), "6 processes"),
    "threads": (
        "for _ in range(16): threading.Timer(20, int).start()\ntime.sleep(20)",
        "12 threads",
    ),
    "files": ("for i in range(99): open(str(i), 'w')\ntime.sleep(20)", "50 files"),
    "disk": ("for n in 'abc': open(n, 'wb').write(bytes(2**21))\ntime.sleep(20)", "4 MB"),
    "deleted files": (
        "fs = [tempfile.TemporaryFile() for _ in range(3)]\n"
        "for f in fs: f.write(bytes(2**21))\ntime.sleep(20)",
        "4 MB",
    ),
    "depth": (
        "for _ in range(30): os.mkdir('d' * 200); os.chdir('d' * 200)\ntime.sleep(20)",
        "too deep",
    ),
    "junk": (CONNECTION + "os.write(fd, b'junk')", "could not read"),
    "closed connection": (CONNECTION + "os.close(fd)\ntime.sleep(20)", "cut it off"),
    "forged output": ("get_ipython()._outputs._items.append({'a': 1})", "could not read"),
}


@pytest.mark.parametrize(("source", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_costs_one_cell(cramped, source, message):
    with pytest.raises(Stopped, match=message):
        cramped.run_cell(source)


def test_one_huge_array_is_an_ordinary_error(cramped):
    assert errors(cramped.run_cell("np.empty(10**8)")) == ["MemoryError"]


def test_a_huge_result_is_refused(cramped):
    cramped.run_cell("big = lambda: np.zeros(10**6)")
    with pytest.raises(Stopped, match="larger than 1 MB"):
        cramped.call("big", [], 1)


def test_a_notebook_has_one_allowance_of_output(cramped):
    texts = [printed(cramped.run_cell("print('x' * 50_000)")) for _ in range(6)]
    assert len(texts[0]) == 50_001 and len("".join(texts)) < 120_000


def test_a_cell_that_fails_on_replay_is_dropped(cramped):
    pid = value(cramped, "os.getpid()")
    cramped.run_cell(f"if os.getpid() != {pid}: os._exit(0)")
    cramped.run_cell("later = 1")
    with pytest.raises(Stopped):
        cramped.run_cell("os._exit(0)")
    assert value(cramped, "later") == "1"


def test_a_quick_cell_over_a_limit_costs_no_other(cramped):
    with contextlib.suppress(Stopped):
        cramped.run_cell("for n in 'ab': open(n, 'w').truncate(2**22)")
    assert "results" in cramped.call("spin", [0.1], 1)


def test_nothing_is_left_behind(sandbox):
    with sandbox.session() as session:
        home = value(session, "import os\nos.environ['HOME']").strip("'")
        orphan = int(printed(session.run_cell("!sleep 20 >/dev/null 2>&1 & echo $!")))
        assert not is_gone(orphan)
    assert is_gone(orphan) and not os.path.exists(home)


@pytest.mark.parametrize("bad", [0, -1, "9", True, float("nan"), float("inf")])
def test_a_bad_limit_is_named(bad):
    with pytest.raises(ValueError, match="memory_mb"):
        Limits(memory_mb=bad)
