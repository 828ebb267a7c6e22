"""A matrix product small enough to stay in vector registers, written as LLVM code for Numba.

General libraries pay for two empty taps and for reordering on a network this narrow.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16


def has_byte_products() -> bool:
    """Whether the processor has AVX-512 VNNI, which `tile` needs for integers."""
    return bool(binding.get_host_cpu_features().get("avx512vnni", False))


def tile(rows: int, vectors: int, row_stride: int, step_stride: int, width: int) -> Any:
    """Make `add(a, a_at, b, b_at, out, out_at, steps)`, for flat indices into contiguous arrays:

        out[row, column] += a[row * row_stride + step * step_stride] * b[step, column]

    over `rows` rows and `vectors * LANES` columns; `b` and `out` are `width` columns wide. With
    int32 arrays, each element of `a` is four unsigned bytes and each of `b` four signed ones.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        is_integer = signature.args[0].dtype == types.int32
        word = ir.IntType(32)
        vector = ir.VectorType(word if is_integer else ir.FloatType(), LANES)
        a, b, out = (
            builder.gep(
                context.make_array(signature.args[at])(context, builder, arguments[at]).data,
                [arguments[at + 1]],
            )
            for at in (0, 2, 4)
        )

        def offset(pointer: Any, elements: Any) -> Any:
            index = ir.IntType(64)(elements) if isinstance(elements, int) else elements
            return builder.gep(pointer, [index])

        def lanes(pointer: Any, elements: int) -> Any:
            return builder.bitcast(offset(pointer, elements), vector.as_pointer())

        name = "llvm.x86.avx512.vpdpbusd.512" if is_integer else f"llvm.fmuladd.v{LANES}f32"
        multiply_add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), name
        )
        places = {(row, v): row * width + v * LANES for row in range(rows) for v in range(vectors)}
        sums = {
            key: cgutils.alloca_once_value(builder, builder.load(lanes(out, at), align=4))
            for key, at in places.items()
        }
        with cgutils.for_range(builder, arguments[6]) as loop:
            a_step = offset(a, builder.mul(loop.index, loop.index.type(step_stride)))
            b_step = offset(b, builder.mul(loop.index, loop.index.type(width)))
            factors = [builder.load(lanes(b_step, v * LANES), align=4) for v in range(vectors)]
            for row in range(rows):
                scalar = builder.load(offset(a_step, row * row_stride))
                first = builder.insert_element(vector(ir.Undefined), scalar, word(0))
                spread = builder.shuffle_vector(first, first, ir.VectorType(word, LANES)(None))
                for v, factor in enumerate(factors):
                    total = builder.load(sums[row, v])
                    operands = [total, spread, factor] if is_integer else [spread, factor, total]
                    builder.store(builder.call(multiply_add, operands), sums[row, v])
        for key, at in places.items():
            builder.store(builder.load(sums[key]), lanes(out, at), align=4)

    def add(_: Any, a: Any, a_at: Any, b: Any, b_at: Any, out: Any, out_at: Any, steps: Any) -> Any:
        return types.void(a, types.intp, b, types.intp, out, types.intp, types.intp), generate

    return intrinsic(add)
