"""A product of byte matrices small enough to stay in vector registers, as LLVM code for Numba.

General libraries pay for two empty taps and for reordering on a network this narrow.
"""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.core.config import CPU_FEATURES
from numba.extending import intrinsic

from hex_tui.training.backends.int8.vectors import LANES, call, repeated

ROWS = 8

_FEATURES = (CPU_FEATURES or get_host_cpu_features()).split(",")
_HAS_VNNI, _IS_WIDE = "+avx512vnni" in _FEATURES, "+avx512bw" in _FEATURES
HAS_INT8 = "+avx2" in _FEATURES
# Without VNNI, two products are added in 16 bits, which larger bytes would saturate.
LARGEST_SIGNED = 127 if _HAS_VNNI else 63

_LANES = LANES if _IS_WIDE else LANES // 2
_WORDS = ir.VectorType(ir.IntType(32), _LANES)


def _add_products(builder: Any, total: Any, unsigned: Any, signed: Any) -> Any:
    """To each word of `total`, the four products of the bytes in that word of the others."""
    if _HAS_VNNI:
        return call(builder, "llvm.x86.avx512.vpdpbusd.512", _WORDS, total, unsigned, signed)
    multiply, widen = (
        ("llvm.x86.avx512.pmaddubs.w.512", "llvm.x86.avx512.pmaddw.d.512")
        if _IS_WIDE
        else ("llvm.x86.avx2.pmadd.ub.sw", "llvm.x86.avx2.pmadd.wd")
    )
    halves, bytes_ = (ir.VectorType(ir.IntType(32 // n), n * _LANES) for n in (2, 4))
    pairs = call(
        builder, multiply, halves, *(builder.bitcast(x, bytes_) for x in (unsigned, signed))
    )
    return builder.add(total, call(builder, widen, _WORDS, pairs, halves([1] * halves.count)))


def _runs(items: range, length: int) -> list[range]:
    return [items[start : start + length] for start in range(0, len(items), length)]


def _parts(width: int) -> list[tuple[range, range]]:
    """The rows and columns of each part of a tile whose sums fit the registers."""
    columns = range(0, width, _LANES)
    most_columns = 3 if _HAS_VNNI and len(columns) % 3 == 0 else 2
    return list(product(_runs(range(ROWS), ROWS if _IS_WIDE else 4), _runs(columns, most_columns)))


def tile(row_stride: int, step_stride: int, width: int) -> Any:
    """Make `multiply(a, runs, b, sums)`, for flat arrays of words that each hold four bytes.

    `runs` is a tuple of (start, steps). Over all their steps, while `b` is read straight on:

        sums[row, column] = sum of a[start + row * row_stride + step * step_stride] * b[column]

    `sums` has `ROWS` rows, and it and `b` are `width` columns wide. Only `b`'s bytes have signs.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        a, b, sums = (
            context.make_array(signature.args[at])(context, builder, arguments[at]).data
            for at in (0, 2, 3)
        )
        runs = [
            cgutils.unpack_tuple(builder, r) for r in cgutils.unpack_tuple(builder, arguments[1])
        ]

        def after(pointer: Any, stride: int, times: Any = None) -> Any:
            index = ir.IntType(64)(stride)
            return builder.gep(pointer, [index if times is None else builder.mul(index, times)])

        def vector_at(pointer: Any, words: int) -> Any:
            return builder.bitcast(after(pointer, words), _WORDS.as_pointer())

        for rows, columns in _parts(width):
            totals = {
                key: cgutils.alloca_once_value(builder, _WORDS(None))
                for key in product(rows, columns)
            }
            b_run = b
            for start, steps in runs:
                with cgutils.for_range(builder, steps) as loop:
                    a_step = after(after(a, 1, start), step_stride, loop.index)
                    b_step = after(b_run, width, loop.index)
                    factors = [builder.load(vector_at(b_step, c), align=4) for c in columns]
                    for row in rows:
                        word = builder.load(after(a_step, row * row_stride))
                        words = repeated(builder, word, _LANES)
                        for column, factor in zip(columns, factors):
                            total = builder.load(totals[row, column])
                            total = _add_products(builder, total, words, factor)
                            builder.store(total, totals[row, column])
                b_run = after(b_run, width, steps)
            for (row, column), total in totals.items():
                builder.store(builder.load(total), vector_at(sums, row * width + column), align=4)

    def multiply(_: Any, a: Any, runs: Any, b: Any, sums: Any) -> Any:
        pairs = types.UniTuple(types.UniTuple(types.intp, 2), len(runs))
        return types.void(a, pairs, b, sums), generate

    return intrinsic(multiply)
