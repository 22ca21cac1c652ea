"""The system calls that a student's process keeps. Any that is not listed here fails.

So there is no socket of any family, no new process or program, no signal to another process and
no debugging of one, no shared memory, and no change to a file's owner or mode.
"""

import ctypes
import errno
import os
from collections.abc import Iterator

ALLOW, FAIL_WITH = 0x7FFF0000, 0x00050000
MASKED_EQUAL = 7
CLONE_THREAD = 0x10000
WHOLE = (1 << 64) - 1

HARMLESS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat umask
    rename renameat renameat2 ftruncate fsync fdatasync
    brk mmap munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack pause
    alarm setitimer getitimer restart_syscall nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    getsockname recvfrom sendto
"""
IGNORED = "chmod fchmod fchmodat utimensat"  # these report success, so that copying a file works
REFUSED = "socket connect bind fork vfork execve execveat ptrace"  # for a clearer message

Condition = tuple[int, int, int]  # the argument's position, a mask, and what is wanted under it


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("wanted", ctypes.c_uint64),
    )


def library() -> ctypes.CDLL:
    """Load libseccomp, which knows each processor's numbers, or raise OSError."""
    return ctypes.CDLL("libseccomp.so.2")


def restrict_calls() -> None:
    """Give up every other system call, for good."""
    seccomp = library()
    seccomp.seccomp_init.restype = ctypes.c_void_p
    # Told that a call does not exist, the C library tries an older one, such as clone for clone3.
    context = ctypes.c_void_p(seccomp.seccomp_init(FAIL_WITH | errno.ENOSYS))
    for action, name, conditions in _rules():
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # else this processor has no such call
            tests = [_Comparison(place, MASKED_EQUAL, *values) for place, *values in conditions]
            array = (_Comparison * len(tests))(*tests)
            _require(seccomp.seccomp_rule_add_array(context, action, number, len(tests), array))
    _require(seccomp.seccomp_load(context))


def _require(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"seccomp: {os.strerror(-result)}")


def _rules() -> Iterator[tuple[int, str, list[Condition]]]:
    import fcntl
    import socket
    import termios

    refuse = FAIL_WITH | errno.EPERM
    for action, names in (ALLOW, HARMLESS), (FAIL_WITH, IGNORED), (refuse, REFUSED):
        yield from ((action, name, []) for name in names.split())
    yield FAIL_WITH | errno.ENOTSUP, "listxattr", []  # which copying a file allows for
    for name, flags in ("open", 1), ("openat", 2):
        # Before its version 3, Landlock lets a file that is opened for reading be truncated.
        yield ALLOW, name, [(flags, os.O_TRUNC, 0)]
        yield ALLOW, name, [(flags, os.O_ACCMODE, os.O_WRONLY)]
        yield ALLOW, name, [(flags, os.O_ACCMODE, os.O_RDWR)]
    yield ALLOW, "clone", [(0, CLONE_THREAD, CLONE_THREAD)]
    yield ALLOW, "kill", [(0, WHOLE, os.getpid())]
    yield ALLOW, "tgkill", [(0, WHOLE, os.getpid())]
    yield ALLOW, "prlimit64", [(0, WHOLE, 0), (2, WHOLE, 0)]  # reading its own limits
    # asyncio wakes itself through a pair of streams, which can reach nobody else.
    yield ALLOW, "socketpair", [(0, WHOLE, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM)]
    for command in "F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL":
        yield ALLOW, "fcntl", [(1, WHOLE, getattr(fcntl, command))]
    for request in termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO:
        yield ALLOW, "ioctl", [(1, WHOLE, request)]
