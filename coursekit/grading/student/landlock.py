"""Landlock: the Linux kernel's way for a process to give up files, for good and with no privilege.

The numbers are those of `linux/landlock.h`, and are the same on x86-64 and ARM.
"""

import ctypes
import os
import stat
import struct
from contextlib import suppress

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = PATH_BENEATH = 1
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = 2, 4, 8, 16, 32
MAKE_DIR, MAKE_FILE, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
READ = READ_FILE | READ_DIR
OWN = READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE
FOR_FILES = WRITE_FILE | READ_FILE | TRUNCATE
RIGHTS_IN_VERSION = {1: 13, 2: 14}  # from version 3 there are the 15 that matter here


def system_call(name: str, *arguments: int | bytes | None) -> int:
    """Call a function of the C library, and raise OSError if it fails."""
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(ctypes.CDLL(None, use_errno=True), name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def version() -> int:
    """Return the kernel's version of Landlock, or raise OSError if it has none."""
    return system_call("syscall", CREATE_RULESET, None, 0, ASK_VERSION)


def restrict_files(rights: dict[str, int]) -> None:
    """Give up every file and folder but these, and what lies beneath them."""
    handled = (1 << RIGHTS_IN_VERSION.get(version(), 15)) - 1
    ruleset = system_call("syscall", CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for path, allowed in rights.items():
        with suppress(FileNotFoundError, PermissionError):  # what is left out stays closed
            opened = os.open(path, os.O_PATH)
            fitting = handled if stat.S_ISDIR(os.fstat(opened).st_mode) else handled & FOR_FILES
            rule = struct.pack("=Qi", allowed & fitting, opened)
            system_call("syscall", ADD_RULE, ruleset, PATH_BENEATH, rule, 0)
            os.close(opened)
    system_call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
