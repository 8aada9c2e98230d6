"""`Lanes`: a row of floats that compiled code treats as one number, held in vector registers.

Paths are counted to many ends at once, one end a lane. Lanes add, subtract, multiply and divide,
with each other and with plain numbers. Dividing by zero gives zero: where there is no path there
is nothing to share. A *table* is an array with one column a lane, and its rows are not
bounds-checked. LLVM fits the vectors to whatever registers the processor has.
"""

import operator
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from assistant.measures.language import Floats

# Four registers, which leaves room for a few running sums. Cached kernels are keyed by `_FEATURES`.
_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
LANES = 32 if "+avx512f" in _FEATURES else 16

Lanes: TypeAlias = Any  # has no Python counterpart

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_ZEROS = ir.Constant(_VECTOR, None)
_FUSED = ("contract",)  # lets a product and a sum become one instruction
_CACHE_LINE = 64


def new_tables(*rows: int) -> list[Floats]:
    """Tables of zeros, with so many rows each. Rows begin on cache lines."""
    size = sum(rows) * LANES
    room = np.zeros(size + _CACHE_LINE)
    skip = -room.ctypes.data % _CACHE_LINE // room.itemsize
    whole = room[skip : skip + size].reshape(-1, LANES)
    return [whole[first:stop] for first, stop in pairwise(accumulate(rows, initial=0))]


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _on_vectors(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Lower a call whose arguments are lanes, or plain numbers that fill every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def vector(kind: Any, value: Any) -> Any:
            if kind == _LANES:
                return value
            number = context.cast(builder, value, kind, types.float64)
            in_first_lane = builder.insert_element(_ZEROS, number, ir.IntType(32)(0))
            first_lane = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
            return builder.shuffle_vector(in_first_lane, _ZEROS, first_lane)

        return emit(builder, *map(vector, signature.args, values))

    return lower


def _on_row(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Lower a call whose first two arguments are a table and the number of a row."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        index = context.cast(builder, values[1], signature.args[1], types.intp)
        address = builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [index])
        return emit(builder, address, *values[2:])

    return lower


def _select(builder: Any, test: Any, if_any: Any, if_zero: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, _ZEROS), if_any, if_zero)


def _store(builder: Any, address: Any, lanes: Any) -> None:
    builder.store(lanes, address, align=8)


def _define(symbol: Callable[..., Any], emit: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda x, y: _LANES if _LANES in (x, y) else None)
    for kinds in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(symbol, *kinds)(_on_vectors(emit))


_define(operator.add, lambda builder, x, y: builder.fadd(x, y, flags=_FUSED))
_define(operator.iadd, lambda builder, x, y: builder.fadd(x, y, flags=_FUSED))
_define(operator.sub, lambda builder, x, y: builder.fsub(x, y, flags=_FUSED))
_define(operator.mul, lambda builder, x, y: builder.fmul(x, y, flags=_FUSED))
_define(operator.truediv, lambda builder, x, y: _select(builder, y, builder.fdiv(x, y), _ZEROS))

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Lanes]] = intrinsic


@_intrinsic
def fill(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _LANES(number), _on_vectors(lambda _, lanes: lanes)


@_intrinsic
def where(_: Any, test: Any, if_any: Any, if_zero: Any) -> Any:
    """Choose lane by lane, as `if_any if test else if_zero` would for counts."""
    return _LANES(test, if_any, if_zero), _on_vectors(_select)


@_intrinsic
def row(_: Any, table: Any, index: Any) -> Any:
    """`table[index]`."""
    return _LANES(table, index), _on_row(lambda builder, address: builder.load(address, align=8))


@_intrinsic
def put(_: Any, table: Any, index: Any, lanes: Any) -> Any:
    """`table[index] = lanes`."""
    return types.none(table, index, _LANES), _on_row(_store)
