"""Calls between two processes, either of which may call back while it is being called."""

import sys
from threading import RLock
from typing import IO, Any

import numpy as np

from coursekit.grading.wire.frames import Lost, read_frame, write_frame
from coursekit.grading.wire.ledger import OPERATIONS, Ledger
from coursekit.grading.wire.packing import Packer, is_library
from coursekit.grading.wire.raising import pack_error, unpack_error
from coursekit.grading.wire.unpacking import Unpacker


class Peer:
    """One end of the wire.

    Arguments travel as copies. What the callee changes in them, and what it draws from a
    generator, is copied back, so that the caller sees what it would see in one process.
    """

    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], variables: dict[str, Any], *, is_examiner: bool
    ) -> None:
        self.reader, self.writer = reader, writer
        self.ledger = Ledger(is_examiner, variables, self.request)
        self.is_lost = False
        self._turn = RLock()  # an answer may call back from several threads
        self._depth = 0

    def call(self, handle: int, *arguments: Any) -> Any:
        """Call a function that the other end has lent."""
        return self.request(handle, "__call__", arguments, {})

    def request(self, handle: int, operation: str, arguments: Any, options: Any) -> Any:
        """Have the other end apply an operation to one of its objects, and return the result."""
        watch = sys.getprofile()
        sys.setprofile(None)  # the wire is no part of an answer, and is slow when watched
        try:
            with self._turn:
                result, error = self._exchange(handle, operation, arguments, options)
        finally:
            sys.setprofile(watch)
        if error is not None:
            raise error
        return result

    def serve(self) -> None:
        """Answer requests until the other end is `Lost`."""
        while True:
            self._answer(*read_frame(self.reader))

    def _exchange(self, handle: int, operation: str, arguments: Any, options: Any) -> Any:
        if self.is_lost:
            raise Lost
        is_outermost = self.ledger.is_examiner and not self._depth
        if is_outermost:
            self.ledger.forget_generators()
        packer = Packer(self.ledger, [])
        form = packer.pack((*arguments, *options.values()))
        self._depth += 1
        try:
            self._send(packer, "request", is_outermost, handle, operation, form, list(options))
            while (message := read_frame(self.reader))[0][0] == "request":
                self._answer(*message)
            (_, changes, form, error, states), block = message
            unpacker = Unpacker(self.ledger, packer.shared, block)
            for position, contents in changes:
                unpacker.refill(packer.shared[position], contents)
            result = unpacker.unpack(form)
            self.ledger.advance_generators(states)
            return result, None if error is None else unpack_error(error, self.ledger)
        except (Exception, Lost):
            self.is_lost = True
            raise Lost from None
        finally:
            self._depth -= 1

    def _answer(self, header: Any, block: bytes) -> None:
        _, is_outermost, handle, operation, form, names, states = header
        if is_outermost and not self.ledger.is_examiner:
            self.ledger.forget_generators()
        shared: list[Any] = []
        values = Unpacker(self.ledger, shared, block).unpack(form)
        self.ledger.advance_generators(states)
        count = len(values) - len(names)
        options = dict(zip(names, values[count:], strict=True))
        before = [_snapshot(value) for value in shared]
        result = error = None
        try:
            result = self._apply(handle, operation, values[:count], options)
        except Lost:
            raise
        except BaseException as raised:
            error = pack_error(raised, self.ledger)
        packer = Packer(self.ledger, list(shared))
        changes = [
            (position, packer.contents(value))
            for position, (value, old) in enumerate(zip(shared, before, strict=True))
            if old is None or old != _snapshot(value)
        ]
        self._send(packer, "reply", changes, packer.pack(result), error)

    def _send(self, packer: Packer, *header: Any) -> None:
        write_frame(self.writer, [*header, self.ledger.generator_states()], packer.block)

    def _apply(self, handle: int, operation: str, arguments: Any, options: Any) -> Any:
        if handle not in self.ledger.operable:
            raise TypeError("this object cannot be used from the other end")
        target = self.ledger.lent[handle]
        if operation == "__call__":
            return target(*arguments, **options)
        if operation in OPERATIONS:
            return getattr(target, operation)(*arguments)
        # Through other attributes, a function or a generator would lead to the tests' variables.
        (name,) = arguments
        kind = target if isinstance(target, type) else type(target)
        if name.startswith("_") or not (kind.__module__ == "__main__" or is_library(kind)):
            raise AttributeError(f"{kind.__name__!r} object has no attribute {name!r}")
        return getattr(target, name)


def _snapshot(value: object) -> object:
    """Return what tells whether an array has changed. Containers always go back."""
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else None
