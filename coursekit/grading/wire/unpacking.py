"""Turning JSON back into values. In the examiner, every word of it may be a lie."""

import dataclasses
import pickle
import re
import sys
from collections import namedtuple
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from coursekit.grading.wire.ledger import Ledger
from coursekit.grading.wire.packing import MUTABLE, PLAIN_KINDS, is_library


class Unpacker:
    """Unpacks one message, adding to `shared` in the order in which the `Packer` did."""

    def __init__(self, ledger: Ledger, shared: list[Any], block: bytes) -> None:
        self.ledger, self.shared, self.block = ledger, shared, block

    def unpack(self, form: Any) -> Any:
        """Return the value that a JSON form describes."""
        if form is None or type(form) in (bool, int, float, str):
            return form
        match form:
            case ["tuple", items]:
                return tuple(map(self.unpack, items))
            case ["array", contents, writeable, view]:
                return self._shared_array(contents, writeable, view)
            case ["list" | "dict" | "set" as tag, contents]:
                self.shared.append(value := MUTABLE[tag]())
                self.refill(value, contents)
                return value
            case ["same", position]:
                return self.shared[position]
            case ["scalar", contents]:
                return self._array(*contents)[()]
            case ["objects", shape, items]:
                return np.fromiter(map(self.unpack, items), object).reshape(shape)
            case ["record", name, fields, items]:
                return namedtuple(name, fields, rename=True)(*map(self.unpack, items))
            case ["int", digits]:
                return int(digits, 16)
            case ["complex", real, imaginary]:
                return complex(real, imaginary)
            case ["bytes", [start, end]]:
                return self.block[start:end]
            case ["frozenset", items]:
                return frozenset(map(self.unpack, items))
            case ["fraction" | "range" | "slice" as tag, parts]:
                kinds: dict[str, type] = {"fraction": Fraction, "range": range, "slice": slice}
                return kinds[tag](*self.unpack(parts))
        return self._object(form)

    def refill(self, value: Any, contents: Any) -> None:
        """Change a mutable value in place, as the other end has changed its copy."""
        if isinstance(value, np.ndarray):
            new = self._array(*contents)
            if value.shape != new.shape and value.size == new.size:
                value.resize(new.shape)
            if value.flags.writeable:
                np.copyto(value, new)
            return
        items = [self.unpack(item) for item in contents]
        value.clear()
        if isinstance(value, dict):
            dict.update(value, zip(items[::2], items[1::2], strict=True))
        elif isinstance(value, set):
            value.update(items)
        else:
            value.extend(items)

    def _array(self, kind: str, shape: list[int], span: list[int]) -> Any:
        return np.frombuffer(self.block[span[0] : span[1]], _dtype(kind)).reshape(shape).copy()

    def _shared_array(self, contents: Any, writeable: bool, view: Any) -> Any:
        array = self._array(*contents)
        if view and (base := self.shared[view[0]]).flags.c_contiguous:
            array = np.ndarray(array.shape, array.dtype, base, *view[1:])  # checks the bounds
        if not writeable:
            array.flags.writeable = False
        self.shared.append(array)
        return array

    def _object(self, form: Any) -> Any:
        ledger = self.ledger
        match form:
            case ["yours", handle]:
                return ledger.lent[handle]
            case ["mine", handle, name, operations]:
                return ledger.stand_in(handle, name, operations)
            case ["known_generator", position]:
                return ledger.generators[position]
            case ["generator", increment, entropy, key, children]:
                seed = np.random.SeedSequence(entropy, spawn_key=key, n_children_spawned=children)
                bits = np.random.PCG64(seed)
                bits.state = {**bits.state, "state": {"state": 0, "inc": increment | 1}}
                ledger.generators.append(np.random.Generator(bits))
                return ledger.generators[-1]
            case ["model", module, name, fields] if is_library(kind := _loaded(module, name)):
                model: Any = object.__new__(kind)
                for field, value in zip(dataclasses.fields(kind), fields, strict=True):
                    object.__setattr__(model, field.name, self.unpack(value))
                return model
            case ["pickle", [start, end], handle] if not ledger.is_examiner:
                return ledger.borrow(handle, pickle.loads(self.block[start:end]))
        raise ValueError("this is not plain data")


def _loaded(module: str, name: str) -> Any:
    return vars(sys.modules[module])[name]


@lru_cache(maxsize=64)
def _dtype(name: str) -> Any:
    if not re.fullmatch(rf"[<>|][{PLAIN_KINDS}]\d+", name):
        raise ValueError("this array is not plain data")
    return np.dtype(name)
