"""Vectors of float32 as values inside kernels, with +, - and *.

Plain loops vectorise well only when their length is known at compile time, which would cost one compilation
for each number of factors. Explicit vectors are as fast at any length, and LLVM fits them to any processor.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
_FAST = ("contract", "reassoc", "nsz")


def padded(rows: int, columns: int) -> np.ndarray:
    """Zeros whose rows start on a cache line and hold a whole number of vectors."""
    width = -(-columns // LANES) * LANES
    flat = np.zeros(rows * width + LANES, np.float32)
    start = -flat.ctypes.data % 64 // flat.itemsize
    return flat[start : start + rows * width].reshape(rows, width)


def pad(matrix: np.ndarray) -> np.ndarray:
    copy = padded(*matrix.shape)
    copy[:, : matrix.shape[1]] = matrix
    return copy


class _Vector(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(name=f"Vector{count}")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.FloatType(), self.count)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _address(context: Any, builder: Any, kinds: Any, values: Any, vector: _Vector) -> Any:
    matrix = context.make_array(kinds[0])(context, builder, values[0])
    row, column = (context.cast(builder, values[n], kinds[n], types.intp) for n in (1, 2))
    offset = builder.add(builder.mul(row, builder.extract_value(matrix.shape, kinds[0].ndim - 1)), column)
    return builder.bitcast(builder.gep(matrix.data, [offset]), vector.llvm.as_pointer())


def _is_matrix(kind: Any) -> bool:
    return isinstance(kind, types.Array) and (kind.dtype, kind.ndim, kind.layout) == (types.float32, 2, "C")


def _loader(vector: _Vector) -> Any:
    def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(_address(context, builder, signature.args, values, vector), align=4)

        return (vector(matrix, row, column), emit) if _is_matrix(matrix) else None

    return intrinsic(load)


load = _loader(_Vector(LANES))
load4 = _loader(_Vector(4))


@intrinsic
def _store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature.args, values, vector), align=4)

    return (types.void(matrix, row, column, vector), emit) if _is_matrix(matrix) else None


@intrinsic
def _prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Ask for the cache line of a cell that will soon be needed, without waiting for it. A flat array is row 0."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature.args, values, _Vector(LANES)), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # for reading, into every cache, as data

    return (types.void(matrix, row, column), emit)


@intrinsic
def _zero(_: Any) -> Any:
    vector = _Vector(LANES)
    return vector(), lambda *_: ir.Constant(vector.llvm, None)


@intrinsic
def _four(_: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    def emit(_: Any, builder: Any, signature: Any, values: Any) -> Any:
        packed = ir.Constant(signature.return_type.llvm, None)
        for lane, value in enumerate(values):
            packed = builder.insert_element(packed, value, cgutils.int32_t(lane))
        return packed

    return _Vector(4)(*[types.float32] * 4), emit


def _shuffle(builder: Any, value: Any, lanes: Any) -> Any:
    lanes = list(lanes)
    return builder.shuffle_vector(value, value, ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), lanes))


@intrinsic
def _total(_: Any, vector: Any) -> Any:
    def emit(_: Any, builder: Any, signature: Any, values: Any) -> Any:
        value, half = values[0], vector.count // 2
        while half:
            value = builder.fadd(*(_shuffle(builder, value, range(n, n + half)) for n in (0, half)))
            half //= 2
        return builder.extract_element(value, cgutils.int32_t(0))

    return types.float32(vector), emit


@intrinsic
def _any_above(_: Any, vector: Any, bound: Any) -> Any:
    def emit(_: Any, builder: Any, signature: Any, values: Any) -> Any:
        above = builder.fcmp_ordered(">", values[0], _repeat(builder, values[1], vector))
        bits = ir.IntType(vector.count)
        return builder.icmp_unsigned("!=", builder.bitcast(above, bits), bits(0))

    return types.boolean(vector, types.float32), emit


def _repeat(builder: Any, number: Any, vector: _Vector) -> Any:
    first = builder.insert_element(ir.Constant(vector.llvm, None), number, cgutils.int32_t(0))
    return _shuffle(builder, first, [0] * vector.count)


def _define(symbol: Any, instruction: str) -> None:
    """vector ∘ vector and number ∘ vector."""

    @type_callable(symbol)
    def result_type(_: Any) -> Any:
        return lambda left, right: right if isinstance(right, _Vector) else None

    @lower_builtin(symbol, _Vector, _Vector)
    @lower_builtin(symbol, types.Float, _Vector)
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, (left_kind, vector) = values[0], signature.args
        if left_kind != vector:
            left = _repeat(builder, context.cast(builder, left, left_kind, types.float32), vector)
        return getattr(builder, instruction)(left, values[1], flags=_FAST)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")

# Callers leave out the typing context, so the definitions' signatures do not describe the calls.
store: Any = _store
prefetch: Any = _prefetch
zero: Any = _zero
four: Any = _four
total: Any = _total
any_above: Any = _any_above
