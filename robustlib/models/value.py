"""What the built-in models have in common: they are values, like numbers and tuples."""

from typing import Any

import numpy as np


class Value:
    """The base of a frozen dataclass whose fields may be arrays."""

    def _store(self, **fields: Any) -> None:
        """Set the fields, once, to copies that cannot be written to."""
        for name, value in fields.items():
            if isinstance(value, np.ndarray):
                value = value.copy()
                value.setflags(write=False)
            object.__setattr__(self, name, value)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self._store(**fields)

    def _numbers(self) -> tuple[float, ...]:
        return tuple(number for value in vars(self).values() for number in np.ravel(value))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._numbers() == other._numbers()

    def __hash__(self) -> int:
        return hash(self._numbers())

    def __repr__(self) -> str:
        fields = (
            f"{name}={np.vectorize(lambda x: float(f'{x:.6g}'))(value).tolist()}"
            for name, value in vars(self).items()
        )
        return f"{type(self).__name__}({', '.join(fields)})"
