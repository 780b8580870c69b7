"""The seccomp filters: an allow-list that the parent loads once, and a short one for each child.

A call that is not listed fails as if the kernel lacked it, so libraries fall back on older ones.
"""

import errno
import fcntl
import mmap
import os
import socket
import termios

import pyseccomp as seccomp
from pyseccomp import EQ, LE, MASKED_EQ, NE, Arg

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3
    pipe pipe2 sendfile copy_file_range fsync fdatasync ftruncate fadvise64 flock
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir umask creat mkdir mkdirat rmdir unlink
    unlinkat rename renameat renameat2 link linkat symlink symlinkat
    brk munmap mremap mprotect madvise msync mincore membarrier
    fork vfork execve exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq
    futex sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max
    sched_get_priority_min getcpu getpriority getrlimit getrusage times sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp
    getpgid getsid
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm setitimer getitimer timer_create timer_settime
    timer_delete time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom recvmsg shutdown getsockname getpeername getsockopt
    kill tgkill seccomp
"""
# By number, as libseccomp before 2.5.2 lacks their names. They are the same on x86-64 and ARM.
_LANDLOCK = {"create_ruleset": 444, "add_rule": 445, "restrict_self": 446}
_PARENT_ONLY = "setsid setpgid"
# Landlock does not guard a file's mode, owner or dates. Pretending lets shutil.copy work.
_PRETENDED_IN_CHILD = "chmod fchmodat"
_PRETENDED = """
    fchmod chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""
_UNSUPPORTED = "fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr"
_REFUSED = "socket truncate"

_NEW_NAMESPACES = 0x7E020000
_CLONE_PARENT = 0x8000
_SOCKET_TYPE = 0xF
_PRCTLS = {"PR_SET_PDEATHSIG": 1, "PR_SET_NAME": 15, "PR_GET_NAME": 16, "PR_SET_NO_NEW_PRIVS": 38}
_IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX")


def restrict_parent() -> None:
    """Load the allow-list, which also sets no_new_privs. Every child inherits both."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    _add(rules, seccomp.ALLOW, f"{_ALLOWED} {_PARENT_ONLY} {_PRETENDED_IN_CHILD}")
    _add(rules, seccomp.ERRNO(0), _PRETENDED)
    _add(rules, seccomp.ERRNO(errno.ENOTSUP), _UNSUPPORTED)
    _add(rules, seccomp.ERRNO(errno.EPERM), _REFUSED)
    for number in _LANDLOCK.values():
        rules.add_rule(seccomp.ALLOW, number)
    for name, *conditions in _allowed_with_conditions():
        rules.add_rule(seccomp.ALLOW, name, *conditions)
    rules.load()


def child_filter() -> seccomp.SyscallFilter:
    """Return the filter that takes from a child what only the parent needs."""
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    _add(rules, seccomp.ERRNO(errno.EPERM), _PARENT_ONLY)
    _add(rules, seccomp.ERRNO(0), _PRETENDED_IN_CHILD)
    return rules


def forbid_signals_to_others(rules: seccomp.SyscallFilter) -> None:
    """Stand in for Landlock before version 6, which lets a child signal any of the user's jobs."""
    for name in ("kill", "tgkill"):
        rules.add_rule(seccomp.ERRNO(errno.EPERM), name, Arg(0, NE, os.getpid()))


def _add(rules: seccomp.SyscallFilter, action: int, names: str) -> None:
    for name in names.split():
        # An old libseccomp may not know a name. The call then stays refused.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(action, name)


def _allowed_with_conditions() -> list[tuple]:
    # Before version 3, Landlock lets O_TRUNC empty a file that is not opened for writing.
    harmless_flags = [(os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)]
    stream = Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM)
    return [
        *(("open", Arg(1, MASKED_EQ, *flags)) for flags in harmless_flags),
        *(("openat", Arg(2, MASKED_EQ, *flags)) for flags in harmless_flags),
        ("clone", Arg(0, MASKED_EQ, _NEW_NAMESPACES | _CLONE_PARENT, 0)),
        # Memory that is both shared and anonymous can be held without being counted.
        *(("mmap", Arg(3, MASKED_EQ, flag, 0)) for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS)),
        # A datagram pair could send to any named socket.
        ("socketpair", Arg(0, EQ, socket.AF_UNIX), stream),
        # Not F_SETOWN, which aims signals, nor leases.
        ("fcntl", Arg(1, LE, fcntl.F_SETLKW)),
        ("fcntl", Arg(1, EQ, fcntl.F_DUPFD_CLOEXEC)),
        *(("ioctl", Arg(1, EQ, getattr(termios, name))) for name in _IOCTLS),
        *(("prctl", Arg(0, EQ, option)) for option in _PRCTLS.values()),
        # Process 0 is the caller.
        ("prlimit64", Arg(0, EQ, 0)),
        ("sched_setaffinity", Arg(0, EQ, 0)),
        ("setpriority", Arg(0, EQ, os.PRIO_PROCESS), Arg(1, EQ, 0)),
    ]
