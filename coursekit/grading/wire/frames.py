"""Messages on a pipe: a JSON header, and a block of bytes for the arrays in it."""

import json
import os
import struct
from typing import IO, Any

SIZES = struct.Struct("<QQ")
MOST_HEADER, MOST_BLOCK = 32 << 20, 256 << 20  # bytes


class Lost(BaseException):
    """The other process has ended, or sent nonsense. No `except Exception` in a test hides it."""


def private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Take over this process's standard input and output, so that no print can land in them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


def write_frame(pipe: IO[bytes], header: Any, block: bytes | bytearray) -> None:
    """Send one message."""
    text = json.dumps(header).encode()
    try:
        pipe.write(SIZES.pack(len(text), len(block)) + text + block)
        pipe.flush()
    except OSError:
        raise Lost from None


def read_frame(pipe: IO[bytes]) -> tuple[Any, bytes]:
    """Wait for one message."""
    try:
        header_size, block_size = SIZES.unpack(pipe.read(SIZES.size))
        if header_size > MOST_HEADER or block_size > MOST_BLOCK:
            raise Lost
        return json.loads(pipe.read(header_size).decode()), pipe.read(block_size)
    except (OSError, ValueError, RecursionError, struct.error):
        raise Lost from None
