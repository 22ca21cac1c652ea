"""A geometry's loops as the compiled search sees them: by their addresses in memory.

So the search is compiled once, and not again for each geometry.
"""

from functools import cache
from typing import Any, NamedTuple

from numba import float32, float64, intp, types
from numba.core import cgutils
from numba.extending import intrinsic

from robustlib.arrays import Floats, Indices
from robustlib.kernels import portable

VECTOR, COLUMNS, ROUGH, SAMPLES = float64[::1], float64[:, ::1], float32[:, ::1], intp[:, ::1]
SIGNATURES = (  # in the order of `Loops`
    types.Tuple((intp, VECTOR, float64, intp))(COLUMNS, VECTOR, ROUGH, SAMPLES, float64),
    VECTOR(VECTOR, COLUMNS),
    VECTOR(VECTOR, COLUMNS, float64, intp),
)


def caller(signature: Any) -> Any:
    """Return `call(address, arguments)`, with which compiled code calls a kernel of this type."""
    result, parameters = signature.return_type, signature.args

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        convention, arguments = context.call_conv, cgutils.unpack_tuple(builder, values[1])
        pointer = convention.get_function_type(result, parameters).as_pointer()
        function = builder.inttoptr(values[0], pointer)
        status, value = convention.call_function(builder, function, result, parameters, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value

    @intrinsic
    def call(_: Any, address: Any, arguments: Any) -> Any:
        return result(address, types.Tuple(parameters)), generate

    return call


call_best, call_errors, call_step = map(caller, SIGNATURES)


@portable
class Addresses(NamedTuple):
    """A stand-in for `Loops`, whose methods work in compiled code alone."""

    best: int
    errors: int
    step: int

    def best_hypothesis(
        self, columns: Floats, votes: Floats, rough: Floats, samples: Indices, bar: float
    ) -> Any:
        return call_best(self.best, (columns, votes, rough, samples, bar))

    def squared_errors(self, parameters: Floats, columns: Floats) -> Any:
        return call_errors(self.errors, (parameters, columns))

    def reweighted_step(
        self, parameters: Floats, columns: Floats, cutoff: float, enough: int
    ) -> Any:
        return call_step(self.step, (parameters, columns, cutoff, enough))


@cache
def addresses_of(loops: tuple[Any, ...]) -> tuple[int, ...]:
    """Return the fields of `Addresses`, compiling the loops if need be."""
    addresses = []
    for loop, signature in zip(loops, SIGNATURES, strict=False):
        loop.compile(signature.args)
        compiled = loop.overloads[signature.args]
        if compiled.signature != signature:  # calling it by the wrong type would corrupt memory
            raise TypeError(f"{loop} has the type {compiled.signature}, not {signature}")
        addresses.append(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
    return tuple(addresses)
