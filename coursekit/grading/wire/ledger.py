"""What one end of the wire remembers between messages."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

# All that can be done to an object across the wire. Comparison and arithmetic are left out, so
# that no answer can claim to equal everything.
OPERATIONS = ("__call__", "__getitem__", "__iter__", "__len__", "__next__")


@dataclass
class Ledger:
    """The objects that stayed at home, those that stand for the other end's, and generators."""

    is_examiner: bool
    variables: dict[str, Any]  # the notebook's
    request: Callable[..., Any]
    lent: list[Any] = field(default_factory=list)
    operable: set[int] = field(default_factory=set)  # the rest can only be handed back
    borrowed: dict[int, tuple[int, Any]] = field(default_factory=dict)  # by `id`
    generators: list[np.random.Generator] = field(default_factory=list)
    agreed: list[list[int]] = field(default_factory=list)  # their states in the last message

    def lend(self, value: object, *, is_operable: bool = True) -> int:
        """Return a handle by which the other end can name a value."""
        if is_operable:
            self.operable.add(len(self.lent))
        self.lent.append(value)
        return len(self.lent) - 1

    def borrow(self, handle: int, value: Any) -> Any:
        """Note that a value stands for the other end's `handle`, and return it."""
        self.borrowed[id(value)] = handle, value
        return value

    def stand_in(self, handle: int, name: str, operations: list[str]) -> Any:
        """Return an object that passes these operations on to the other end."""
        offered = [operation for operation in OPERATIONS if operation in operations]
        attributes = [] if self.is_examiner else ["__getattr__"]
        value = _stand_in_class(name, *offered, *attributes)()
        value._request, value._handle = self.request, handle
        return self.borrow(handle, value)

    def forget_generators(self) -> None:
        """Start a call that shares no generator yet."""
        self.generators, self.agreed = [], []

    def generator_states(self) -> list[list[int]] | None:
        """Return how far each generator has got, in draws and children, unless that is agreed."""
        states = [
            [state["state"]["state"], state["has_uint32"], state["uinteger"], _children(generator)]
            for generator in self.generators
            for state in [generator.bit_generator.state]
        ]
        is_news, self.agreed = states != self.agreed, states
        return states if is_news else None

    def advance_generators(self, states: list[list[int]] | None) -> None:
        """Catch up with the other end's draws. The stream itself cannot be changed from there."""
        if states is None:
            return
        self.agreed = states
        for generator, numbers in zip(self.generators, states, strict=False):
            state = dict(generator.bit_generator.state)
            state["state"]["state"], state["has_uint32"], state["uinteger"], children = numbers
            generator.bit_generator.state = state
            if children > _children(generator):
                generator.bit_generator.spawn(children - _children(generator))


def _children(generator: Any) -> int:
    return int(generator.bit_generator.seed_seq.n_children_spawned)


@lru_cache(maxsize=256)
def _stand_in_class(name: str, *operations: str) -> type:
    def forwarder(operation: str) -> Callable[..., Any]:
        def forward(self: Any, /, *arguments: Any, **options: Any) -> Any:
            if operation == "__getattr__" and arguments[0].startswith("_"):
                raise AttributeError(arguments[0])
            return self._request(self._handle, operation, arguments, options)

        return forward

    members = {operation: forwarder(operation) for operation in operations}
    return type(name, (), members | {"__name__": name})
