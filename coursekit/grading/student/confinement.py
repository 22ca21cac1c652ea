"""Shutting a process in, on Linux. A step that fails raises, so that no code runs half confined."""

import ctypes
import os
import signal
import struct
from pathlib import Path

from coursekit.grading.student import landlock, seccomp
from coursekit.grading.student.landlock import system_call

MOST_MEMORY = 2 << 30  # bytes, beyond those of the libraries that are already loaded
MOST_FILE, MOST_OPEN_FILES = 32 << 20, 64
SET_PARENT_DEATH_SIGNAL, SET_NO_NEW_PRIVILEGES = 1, 38
CAPABILITY_HEADER = struct.pack("Ii", 0x20080522, 0)
READ_ANY_OWNERS_FILES = 1 << 2  # root keeps this one, within what Landlock allows


def limit() -> None:
    """Bound this process's memory and files, and have it die with its parent."""
    import resource

    system_call("prctl", SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
    loaded = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for kind, most in (
        (resource.RLIMIT_AS, loaded + MOST_MEMORY),
        (resource.RLIMIT_FSIZE, MOST_FILE),
        (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        _, ceiling = resource.getrlimit(kind)
        lowest = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (lowest, lowest))


def confine(readable: list[str], listable: list[str]) -> None:
    """Leave this process its working folder to write in, and these paths to read or to list."""
    system_call("prctl", SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    rights = dict.fromkeys(listable, landlock.READ_DIR) | dict.fromkeys(readable, landlock.READ)
    landlock.restrict_files(rights | {".": landlock.OWN, os.devnull: landlock.FOR_FILES})
    _drop_capabilities()
    seccomp.restrict_calls()


def _drop_capabilities() -> None:
    held = (ctypes.c_uint32 * 6)()
    system_call("capget", CAPABILITY_HEADER, ctypes.addressof(held))
    kept = held[0] & READ_ANY_OWNERS_FILES
    system_call("capset", CAPABILITY_HEADER, struct.pack("6I", kept, kept, 0, 0, 0, 0))
