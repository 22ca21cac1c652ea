"""Exceptions across the wire, as the names of their classes and a message."""

import sys
from typing import Any

from coursekit.grading.wire.ledger import Ledger

MOST_MESSAGE = 2000  # characters
KNOWN_PACKAGES = ("builtins", "numpy", "robustlib", "scipy")


def class_names(kind: type) -> list[tuple[str, str]]:
    """Return the module and name of a class, and of each that it inherits from."""
    return [(base.__module__, base.__name__) for base in kind.__mro__]


def nearest_class(names: Any, variables: dict[str, Any], root: type[Exception]) -> type[Exception]:
    """Return the first of those classes that is a kind of `root`, and that this end has too."""
    for module, name in names:
        is_known = module.partition(".")[0] in KNOWN_PACKAGES and module in sys.modules
        found = (vars(sys.modules[module]) if is_known else variables).get(name)
        if isinstance(found, type) and issubclass(found, root) and found is not ExceptionGroup:
            return found
    return root


def pack_error(error: BaseException, ledger: Ledger) -> list[Any]:
    """Describe an exception. One that came from the other end goes home as itself."""
    if id(error) in ledger.borrowed:
        return [ledger.borrowed[id(error)][0]]
    handle = ledger.lend(error, is_operable=False) if ledger.is_examiner else None
    return [handle, class_names(type(error)), str(error)[:MOST_MESSAGE]]


def unpack_error(form: list[Any], ledger: Ledger) -> Exception:
    """Return an exception that reads, and is caught, like the one described."""
    match form:
        case [handle] if isinstance(error := ledger.lent[handle], Exception):
            return error
        case [handle, names, str(message)]:
            base = nearest_class(names, ledger.variables, Exception)
            members = {"__str__": lambda _: message[:MOST_MESSAGE], "__init__": Exception.__init__}
            lookalike: Exception = type(names[0][1][:100], (base,), members)(message)
            return lookalike if handle is None else ledger.borrow(handle, lookalike)
    raise ValueError("this is not an exception")
