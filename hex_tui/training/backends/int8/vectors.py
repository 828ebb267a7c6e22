"""Sixteen floats as one value in Numba, whose own vectoriser gives up on loops this short."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16

_FLOATS, _WORDS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_FAST = ("fast",)


class _Vector(types.Type):
    pass


_VECTOR = _Vector("Vector")
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    """Call one of LLVM's own functions."""
    signature = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), operands)


def repeated(builder: Any, scalar: Any, lanes: int) -> Any:
    word = ir.IntType(32)
    first = builder.insert_element(ir.VectorType(scalar.type, lanes)(ir.Undefined), scalar, word(0))
    return builder.shuffle_vector(first, first, ir.VectorType(word, lanes)(None))


def _place(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [at])
    return builder.bitcast(start, ir.VectorType(start.type.pointee, LANES).as_pointer())


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """From a flat array of floats, signed words or unsigned bytes. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_place(context, builder, array, *arguments), align=1)
        if array.dtype == types.float32:
            return values
        words = builder.zext(values, _WORDS) if array.dtype == types.uint8 else values
        return builder.sitofp(words, _FLOATS)

    return _VECTOR(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """To a flat array of floats, or of unsigned bytes, which are rounded down and must fit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place, values = _place(context, builder, array, *arguments[:2]), arguments[2]
        if array.dtype == types.uint8:
            values = builder.trunc(builder.fptosi(values, _WORDS), place.type.pointee)
        builder.store(values, place, align=1)

    return types.void(array, types.intp, _VECTOR), generate


@intrinsic
def splat(_: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return repeated(builder, arguments[0], LANES)

    return _VECTOR(types.float32), generate


@intrinsic
def reduce_max(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return call(builder, f"llvm.vector.reduce.fmax.v{LANES}f32", ir.FloatType(), *arguments)

    return types.float32(_VECTOR), generate


@intrinsic
def where_above(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments[:2]), *arguments[2:])

    return _VECTOR(_VECTOR, _VECTOR, _VECTOR, _VECTOR), generate


def _define(function: Callable[..., Any], instruction: Callable[[Any, Any, Any], Any]) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _VECTOR(left, right), lambda _, builder, __, pair: instruction(builder, *pair)

    @overload(function, strict=False)
    def on_vectors(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == _VECTOR else None


_define(operator.add, lambda builder, left, right: builder.fadd(left, right, flags=_FAST))
_define(operator.sub, lambda builder, left, right: builder.fsub(left, right, flags=_FAST))
_define(operator.mul, lambda builder, left, right: builder.fmul(left, right, flags=_FAST))


@intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *pair), *pair)

    return _VECTOR(_VECTOR, _VECTOR), generate
