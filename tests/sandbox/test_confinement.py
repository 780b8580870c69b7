"""The guards, on this kernel's Landlock and on older ones. Every target is the test's own."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import solutions
from autograder.course import errors as our_errors
from autograder.sandbox import support
from autograder.sandbox.session import Sandbox
from labkit.running.limits import Limits
from tests.sandbox.helpers import errors, needs_confinement, printed, value

pytestmark = [pytest.mark.slow, needs_confinement]

CANARIES = (
    "course/source/key",
    "home/notes",
    "elsewhere/file",
    "library/solutions/pca.py",
    "library/autograder/specs.py",
    "library/courses/this/seed",
    "library/submissions.zip",
    "temporary/another-sandbox/work",
)


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    """An instructor's files, with a library folder laid out as a wheel would be installed."""
    top = tmp_path_factory.mktemp("a machine")
    for name in (*CANARIES, "library/honest.py", "library/honest-1.dist-info/METADATA"):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("canary = 1")
    (top / "library/link").symlink_to(top / "course")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        yield SimpleNamespace(top=top, bystander=bystander)
        bystander.kill()


@pytest.fixture(scope="module", params=[1, 4, 99], ids="Landlock {} or less".format)
def sandbox(request, machine):
    top, abi = machine.top, min(request.param, support.landlock_abi())
    secrets = [top / "course", top / "library/courses/this", top / "library/submissions.zip"]
    with contextlib.ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(support, "landlock_abi", lambda: abi)
            patch.setattr("tempfile.tempdir", str(top / "temporary"))
            patch.setenv("XDG_CACHE_HOME", str(top / "cache"))
            patch.setenv("HOME", str(top / "home"))
            patch.setenv("INSTRUCTORS_TOKEN", "canary")
            patch.syspath_prepend(top / "library")
            patch.syspath_prepend(top / "elsewhere")
            sandbox = stack.enter_context(Sandbox(Limits(), secrets))
            with sandbox.session():  # The warm parent starts now, and meets this machine.
                pass
        yield sandbox


# Some builds of Python lack wrappers for the newer system calls.
PRELUDE = """import ctypes, fcntl, mmap, os, resource, shutil, signal, socket
libc = ctypes.CDLL(None, use_errno=True)
def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
    return result
"""
PIDFD_SEND_SIGNAL, PIDFD_OPEN = 424, 434


def assert_refused(session, *attempts):
    session.run_cell(PRELUDE)
    for attempt in attempts:
        assert errors(session.run_cell(attempt)) in (["PermissionError"], ["OSError"]), attempt


def test_secrets_cannot_be_read(session, machine):
    paths = [machine.top / name for name in (*CANARIES, "library/link/source/key")]
    paths += [solutions.__file__, our_errors.__file__, __file__]
    assert_refused(session, *(f"open({str(path)!r})" for path in paths))
    assert_refused(session, f"os.listdir({str(machine.top / 'course')!r})")
    assert "canary" not in printed(session.run_cell(f"!cat '{paths[0]}'"))
    assert value(session, "'canary' in os.environ.values()") == "False"


def test_a_library_beside_a_secret_can_be_imported(session):
    assert value(session, "import honest\nhonest.canary") == "1"
    command = "import sys\n!'{sys.executable}' -c 'import honest; print(honest.canary)'"
    assert printed(session.run_cell(command)) == "1\n"


@pytest.mark.parametrize("name", ["elsewhere/file", "library/honest.py"])
def test_nothing_outside_can_be_changed(session, machine, name):
    path = machine.top / name
    before = path.stat()
    session.run_cell(f"p = {str(path)!r}")
    assert_refused(
        session,
        "open(p, 'a')",
        "open(p + '.new', 'w')",
        "os.truncate(p, 0)",
        "os.open(p, os.O_RDONLY | os.O_TRUNC)",
        "os.open(p, os.O_ACCMODE | os.O_TRUNC)",
        "os.remove(p)",
        "os.rename(p, 'mine')",
        "os.link(p, 'mine')",
        "os.symlink(p, 'link'); open('link', 'w')",
        "open('../../beside-the-scratch-folder', 'w')",
    )
    pretended = "os.chmod(p, 0), os.chown(p, 1, 1), os.utime(p, (0, 0)), os.setxattr(p, 'a', b'')"
    assert not errors(session.run_cell(pretended))
    after = path.stat()
    assert (after.st_ctime_ns, after.st_size) == (before.st_ctime_ns, before.st_size)


def test_there_is_no_network(session):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert_refused(
            session,
            f"socket.socket().connect(('127.0.0.1', {port}))",
            "socket.socket(type=socket.SOCK_DGRAM)",
            "socket.socket(socket.AF_UNIX)",
            "socket.socketpair(type=socket.SOCK_DGRAM)",
        )
        session.run_cell(f"%%bash\necho > /dev/tcp/127.0.0.1/{port}")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_other_processes_are_out_of_reach(session, machine):
    pid = machine.bystander.pid
    assert_refused(
        session,
        f"os.kill({pid}, signal.SIGTERM)",
        "os.kill(os.getppid(), 0)",
        f"handle = checked(libc.syscall({PIDFD_OPEN}, {pid}, 0))\n"
        f"checked(libc.syscall({PIDFD_SEND_SIGNAL}, handle, 15, None, 0))",
        f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
        f"resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
        f"os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
        f"os.sched_setaffinity({pid}, os.sched_getaffinity(0))",
        *(f"open('/proc/{pid}/{name}')" for name in ("environ", "cmdline", "mem")),
        "open(f'/proc/{os.getppid()}/cmdline')",
    )
    session.run_cell(f"!kill {pid}")
    assert machine.bystander.poll() is None


def test_privileges_and_hiding_places_are_gone(session):
    assert_refused(session, "checked(libc.memfd_create(b'a', 0))", "mmap.mmap(-1, 4096)")
    for escape in ("start_new_session=True", "process_group=0"):
        assert_refused(session, f"import subprocess\nsubprocess.run('true', {escape})")
    status = printed(session.run_cell("print(open('/proc/self/status').read())"))
    for line in ("CapPrm:\t" + 16 * "0", "CapEff:\t" + 16 * "0", "NoNewPrivs:\t1"):
        assert line in status
    raised = "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    assert errors(session.run_cell(raised)) == ["ValueError"]


def test_the_child_holds_only_its_own_connection(session):
    pid = value(session, "import os\nos.getpid()")
    held = [os.readlink(link) for link in Path(f"/proc/{pid}/fd").iterdir()]
    held = [name for name in held if not name.startswith("/proc/")]
    *nothing, errors, connection = sorted(held)
    assert (nothing, connection.partition(":")[0]) == (2 * [os.devnull], "socket")
    assert "/scratch/" in errors and errors.endswith("(deleted)")


def test_files_work_in_the_scratch_folder(session):
    source = (
        "import os, shutil\nos.mkdir('d'); open('a', 'w').write('long'); open('a', 'w').write('a')"
        "\nshutil.move('a', 'd'); shutil.copy2('d/a', 'b')\nopen('b').read()"
    )
    assert value(session, source) == "'a'"
