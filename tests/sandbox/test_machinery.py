"""Machines that cannot confine, faults of our own, and tidying up."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from autograder.course.errors import UserError
from autograder.sandbox import support
from autograder.sandbox.session import Sandbox
from labkit.running import scratch
from labkit.running.limits import Limits, Stopped
from tests.sandbox.helpers import GAP, errors, eventually, is_gone, needs_confinement, value

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("gap", ["macOS", "Windows", "no Landlock"])
def test_without_confinement_nothing_starts(monkeypatch, gap):
    monkeypatch.setenv(support.SIMULATE, gap)
    assert support.confinement_gap()
    with pytest.raises(UserError, match="cannot be confined"), Sandbox(Limits()):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="simulates the others on Linux")
@pytest.mark.parametrize(
    ("system", "interrupts"), [("macOS", True), ("Windows", False), ("no Landlock", True)]
)
def test_unconfined_sessions_keep_the_time_limits(monkeypatch, system, interrupts):
    monkeypatch.setenv(support.SIMULATE, system)
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "canary")
    forks = system == "no Landlock"
    if not forks:
        monkeypatch.delattr(os, "killpg")
        monkeypatch.delattr("socket.send_fds")
    limits = Limits(exercise_seconds=0.3, wall_factor=100)
    with Sandbox(limits, confined=False) as sandbox, sandbox.session() as session:
        session.run_cell("import os, subprocess, time\nsleep, same = time.sleep, lambda x: x")
        assert (value(session, "os.getppid()") != str(os.getpid())) == forks
        assert (
            value(session, "os.write(1, b'stray'), os.getenv('INSTRUCTORS_TOKEN')") == "(5, None)"
        )
        assert errors(session.run_cell("import solutions")) == ["ModuleNotFoundError"]
        assert session.call("same", ["x" * 10**6], 1) == {"results": ["x" * 10**6]}
        first = value(session, "os.getpid()")
        with pytest.raises(Stopped, match="seconds"):
            session.call("sleep", [20], 1)
        assert (value(session, "os.getpid()") == first) == interrupts
        with pytest.raises(Stopped, match="ended"):
            session.run_cell("os._exit(3)")
        sleeper = int(value(session, "subprocess.Popen(['sleep', '20']).pid"))
        folder = value(session, "os.getcwd()").strip("'")
    assert eventually(lambda: is_gone(sleeper)) and not os.path.exists(folder)


@pytest.mark.parametrize("system", ["", "Windows"])
def test_a_broken_installation_is_not_the_students_fault(monkeypatch, tmp_path, system):
    monkeypatch.setenv(support.SIMULATE, system)
    (tmp_path / "numpy.py").write_text("raise ImportError('NumPy is broken')")
    (tmp_path / "numpy-2.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    with (
        Sandbox(Limits(), confined=False) as sandbox,
        pytest.raises(UserError, match="NumPy is broken"),
        sandbox.session(),
    ):
        pass


def test_between_fresh_processes_no_folder_is_kept(monkeypatch, tmp_path):
    monkeypatch.setenv(support.SIMULATE, "macOS")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with Sandbox(Limits(), confined=False) as sandbox:
        with sandbox.session():
            assert any(tmp_path.iterdir())
        assert not any(tmp_path.iterdir())


def test_a_fresh_python_is_measured_before_the_student_is_charged(monkeypatch):
    monkeypatch.setenv(support.SIMULATE, "macOS")
    with (
        Sandbox(Limits(memory_mb=1), confined=False) as sandbox,
        pytest.raises(UserError, match="too low"),
        sandbox.session(),
    ):
        pass


@needs_confinement
def test_libraries_that_cannot_be_read_are_not_the_students_fault():
    import numpy

    with (
        Sandbox(Limits(), secrets=[Path(numpy.__file__).parent]) as sandbox,
        pytest.raises(UserError, match="could not be set up"),
        sandbox.session(),
    ):
        pass


@needs_confinement
def test_a_killed_parent_is_not_the_students_fault():
    with (
        pytest.raises(UserError, match="No student is at fault"),
        Sandbox(Limits()) as sandbox,
        sandbox.session() as session,
    ):
        psutil.Process(int(value(session, "import os\nos.getppid()"))).kill()
        session.run_cell("import time\ntime.sleep(20)")


def test_a_full_disk_is_not_the_students_fault(monkeypatch, sandbox):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(UserError, match="is full"), sandbox.session():
        pass


GRADER = """
from labkit.running.limits import Limits
from autograder.sandbox.session import Sandbox
with Sandbox(Limits(), confined={confined}) as sandbox, sandbox.session() as session:
    session.run_cell("import subprocess, time; subprocess.Popen(['sleep', '60'])")
    print(flush=True)
    session.run_cell("time.sleep(60)")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs the sleep command")
@pytest.mark.parametrize("system", ["", "macOS"])
def test_a_killed_grader_leaves_nothing(tmp_path, system):
    script = GRADER.format(confined=not system and GAP is None)
    environment = os.environ | {"TMPDIR": str(tmp_path), support.SIMULATE: system}
    with psutil.Popen(
        [sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE
    ) as grader:
        grader.stdout.readline()
        descendants = grader.children(recursive=True)
        assert len(descendants) >= 2 and any(tmp_path.iterdir())
        grader.kill()
    assert eventually(lambda: all(is_gone(process.pid) for process in descendants))
    assert not any(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_removal_survives_deep_and_unreadable_folders(tmp_path, monkeypatch):
    outside, folder = tmp_path / "outside", tmp_path / "scratch"
    outside.mkdir(mode=0o755)
    (outside / "canary").touch()
    (folder / "locked/inner").mkdir(parents=True)
    (folder / "locked/link").symlink_to(outside)
    (folder / "locked").chmod(0)
    mode = outside.stat().st_mode
    monkeypatch.chdir(folder)
    for _ in range(1100):
        os.mkdir("deeper")
        os.chdir("deeper")
    os.chdir(tmp_path)
    scratch.remove(folder)
    assert not folder.exists() and (outside / "canary").exists() and outside.stat().st_mode == mode
