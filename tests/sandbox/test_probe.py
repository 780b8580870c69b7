"""The cause that is named when a machine cannot confine. Every failure here is simulated."""

import errno
import os
import signal
import sys

import pytest

from autograder.sandbox import inside, support
from autograder.sandbox.session import Sandbox
from labkit.running.limits import Limits
from tests.sandbox.helpers import GAP, errors

if GAP:
    pytest.skip(GAP, allow_module_level=True)

import py_landlock as landlock
import pyseccomp

from autograder.sandbox.probe import probe

pytestmark = pytest.mark.slow
REPORTED = landlock.get_abi_version()


@pytest.fixture(autouse=True)
def no_cached_finding():
    probe.cache_clear()
    yield
    probe.cache_clear()


def raising(error):
    def fail(*_):
        raise error

    return fail


def test_one_child_is_confined_and_the_grader_is_not(monkeypatch):
    assert support.confinement_gap() is None
    monkeypatch.delattr(os, "fork")
    assert support.landlock_abi() == REPORTED
    assert os.listdir("/")


def test_a_libseccomp_that_lacks_the_names_of_landlock_s_calls_still_confines(monkeypatch):
    resolve = pyseccomp.resolve_syscall
    monkeypatch.setattr(
        pyseccomp,
        "resolve_syscall",
        lambda arch, name: -1 if name.startswith("landlock") else resolve(arch, name),
    )
    assert (support.confinement_gap(), support.landlock_abi()) == (None, REPORTED)


@pytest.mark.skipif(REPORTED < 6, reason="needs a kernel that reports scopes")
def test_a_version_that_is_reported_and_then_refused_is_not_used(monkeypatch, tmp_path):
    create, refuse = landlock.create_ruleset, raising(landlock.RulesetError("unknown scope"))
    monkeypatch.setattr(landlock, "create_ruleset", lambda a: (refuse if a.scoped else create)(a))
    assert (support.confinement_gap(), support.landlock_abi()) == (None, 5)
    (secret := tmp_path / "secret").touch()
    with Sandbox(Limits(), [tmp_path]) as sandbox, sandbox.session() as session:
        assert errors(session.run_cell(f"open({str(secret)!r})")) == ["PermissionError"]


@pytest.mark.parametrize(
    ("owner", "name", "stand_in", "cause"),
    [
        (landlock, "get_abi_version", raising(landlock.LandlockDisabledError()), "is disabled"),
        (landlock, "get_abi_version", raising(landlock.LandlockNotAvailableError()), "5.13"),
        (landlock, "restrict_self", raising(landlock.RulesetError("EPERM")), "works: EPERM"),
        (landlock, "restrict_self", lambda *_: None, "not enforcing"),
        (landlock, "restrict_self", lambda *_: os.kill(os.getpid(), signal.SIGKILL), "code -9"),
        (pyseccomp.SyscallFilter, "load", raising(OSError(errno.EINVAL, "no")), "seccomp filter"),
    ],
)
def test_the_step_that_fails_is_named(monkeypatch, owner, name, stand_in, cause):
    monkeypatch.setattr(owner, name, stand_in)
    assert cause in support.confinement_gap()


@pytest.mark.parametrize(("library", "cause"), [(None, "not installed"), ("libc.so.6", "too old")])
def test_libseccomp_is_named_and_not_the_kernel(monkeypatch, library, cause):
    """The C library stands in for a libseccomp that lacks a function."""
    for module in ("pyseccomp", f"{inside.__name__}.syscalls"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.delattr(inside, "syscalls", raising=False)
    monkeypatch.setattr("ctypes.util.find_library", {"c": "libc.so.6", "seccomp": library}.get)
    assert support.confinement_gap().startswith(f"libseccomp is {cause}")
