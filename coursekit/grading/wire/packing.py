"""Turning values into JSON. Whatever is not a JSON scalar becomes a list that starts with a tag."""

import dataclasses
import pickle
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from coursekit.grading.wire.ledger import OPERATIONS, Ledger

PLAIN_KINDS = "biufcSU"  # of NumPy's types, those that hold no pointers
MUTABLE: dict[str, type] = {"list": list, "dict": dict, "set": set}


def is_library(kind: type) -> bool:
    """Tell whether a class is one of robustlib's."""
    return kind.__module__.partition(".")[0] == "robustlib"


class Packer:
    """Packs one message. `shared` lists the mutable values that both ends know by position."""

    def __init__(self, ledger: Ledger, shared: list[Any]) -> None:
        self.ledger, self.shared, self.block = ledger, shared, bytearray()
        self.positions = {id(value): position for position, value in enumerate(shared)}

    def pack(self, value: Any) -> Any:
        """Return the JSON form of a value."""
        kind = type(value)
        if value is None or kind in (bool, float, str) or (kind is int and abs(value) < 1 << 63):
            return value
        if id(value) in self.positions:
            return ["same", self.positions[id(value)]]
        if id(value) in self.ledger.borrowed:
            return ["yours", self.ledger.borrowed[id(value)][0]]
        if isinstance(value, tuple):
            items = [self.pack(item) for item in value]
            fields = getattr(value, "_fields", None)
            return ["record", kind.__name__, fields, items] if fields else ["tuple", items]
        if isinstance(value, np.ndarray):
            return self._array(value)
        for tag, base in MUTABLE.items():
            if isinstance(value, base):
                self._share(value)
                return [tag, self.contents(value)]
        if kind is np.random.Generator and type(value.bit_generator) is np.random.PCG64:
            return self._generator(value)
        return self._immutable(value)

    def contents(self, value: Any) -> Any:
        """Return what a mutable value now holds."""
        if isinstance(value, np.ndarray):
            return [value.dtype.str, value.shape, self._bytes(np.asarray(value).tobytes())]
        items = [x for pair in value.items() for x in pair] if isinstance(value, dict) else value
        return [self.pack(item) for item in items]

    def _share(self, value: object) -> None:
        self.positions[id(value)] = len(self.shared)
        self.shared.append(value)

    def _bytes(self, data: bytes) -> tuple[int, int]:
        self.block += data
        return len(self.block) - len(data), len(self.block)

    def _array(self, value: Any) -> Any:
        if value.dtype.kind not in PLAIN_KINDS:
            return ["objects", value.shape, [self.pack(item) for item in value.ravel().tolist()]]
        view = None
        if id(value.base) in self.positions and value.base.flags.c_contiguous:
            offset = value.ctypes.data - value.base.ctypes.data
            view = self.positions[id(value.base)], offset, value.strides
        self._share(value)
        return ["array", self.contents(value), value.flags.writeable, view]

    def _generator(self, value: Any) -> Any:
        known = self.ledger.generators
        if value in known:
            return ["known_generator", known.index(value)]
        known.append(value)
        seed = value.bit_generator.seed_seq  # from which `spawn` draws
        origin = np.ravel(seed.entropy).tolist(), seed.spawn_key, seed.n_children_spawned
        return ["generator", value.bit_generator.state["state"]["inc"], *origin]

    def _immutable(self, value: Any) -> Any:
        match value:
            case str():
                return str(value)
            case bytes():
                return ["bytes", self._bytes(value)]
            case np.generic() if value.dtype.kind in PLAIN_KINDS:
                return ["scalar", self.contents(np.asarray(value))]
            case int():
                return ["int", hex(value)]
            case float():
                return float(value)
            case complex():
                return ["complex", value.real, value.imag]
            case Fraction():
                return ["fraction", self.pack(value.as_integer_ratio())]
            case frozenset():
                return ["frozenset", self.contents(value)]
            case range() | slice():
                return [type(value).__name__, self.pack((value.start, value.stop, value.step))]
        return self._object(value)

    def _object(self, value: Any) -> Any:
        kind = type(value)
        if self.ledger.is_examiner:
            # A library's function or object runs in the student's process, confined and watched.
            # What the tests define cannot be pickled, and so stays here.
            with suppress(pickle.PicklingError, AttributeError, TypeError):
                if kind.__module__ != "__main__":
                    span = self._bytes(pickle.dumps(value))
                    return ["pickle", span, self.ledger.lend(value, is_operable=False)]
        elif is_library(kind) and dataclasses.is_dataclass(kind):
            fields = [self.pack(getattr(value, field.name)) for field in dataclasses.fields(kind)]
            return ["model", kind.__module__, kind.__name__, fields]
        elif hasattr(kind, "__array__"):
            return self._array(np.array(value))
        operations = [name for name in OPERATIONS if any(name in vars(k) for k in kind.__mro__)]
        return ["mine", self.ledger.lend(value), kind.__name__, operations]
