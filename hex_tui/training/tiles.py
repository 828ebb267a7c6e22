"""A matrix product small enough to stay in vector registers, written as LLVM code for Numba.

General libraries pay for two empty taps and for reordering on a network this narrow.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16

_FEATURES = binding.get_host_cpu_features()
_HAS_VNNI = bool(_FEATURES.get("avx512vnni"))
HAS_BYTE_PRODUCTS = _HAS_VNNI or bool(_FEATURES.get("avx2"))
# Without VNNI, sums are kept in 16 bits, and smaller weights keep them from saturating.
LARGEST_BYTE_WEIGHT = 127 if _HAS_VNNI else 47

_WORD = ir.IntType(32)


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    signature = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), operands)


class _Floats:
    """How a kind of vector is multiplied and summed."""

    def __init__(self, builder: Any, lanes: int) -> None:
        self.builder, self.vector = builder, ir.VectorType(ir.FloatType(), lanes)

    def begin(self, place: Any) -> Any:
        return self.builder.load(place, align=4)

    def add_product(self, total: Any, spread: Any, factor: Any) -> Any:
        name = f"llvm.fmuladd.v{self.vector.count}f32"
        return _call(self.builder, name, self.vector, spread, factor, total)

    def end(self, total: Any, place: Any) -> None:
        self.builder.store(total, place, align=4)


class _VnniBytes(_Floats):
    def __init__(self, builder: Any, lanes: int) -> None:
        self.builder, self.vector = builder, ir.VectorType(_WORD, lanes)

    def add_product(self, total: Any, spread: Any, factor: Any) -> Any:
        name = "llvm.x86.avx512.vpdpbusd.512"
        return _call(self.builder, name, self.vector, total, spread, factor)


class _PairedBytes(_VnniBytes):
    """Without VNNI, bytes are multiplied in pairs and summed in 16 bits."""

    def __init__(self, builder: Any, lanes: int) -> None:
        super().__init__(builder, lanes)
        self._halves = ir.VectorType(ir.IntType(16), 2 * lanes)
        self._bytes = ir.VectorType(ir.IntType(8), 4 * lanes)
        self._multiply, self._widen = (
            ("llvm.x86.avx512.pmaddubs.w.512", "llvm.x86.avx512.pmaddw.d.512")
            if lanes == LANES
            else ("llvm.x86.avx2.pmadd.ub.sw", "llvm.x86.avx2.pmadd.wd")
        )

    def begin(self, place: Any) -> Any:
        return self._halves(None)

    def add_product(self, total: Any, spread: Any, factor: Any) -> Any:
        operands = [self.builder.bitcast(each, self._bytes) for each in (spread, factor)]
        pairs = _call(self.builder, self._multiply, self._halves, *operands)
        name = f"llvm.sadd.sat.v{self._halves.count}i16"
        return _call(self.builder, name, self._halves, total, pairs)

    def end(self, total: Any, place: Any) -> None:
        ones = self._halves([1] * self._halves.count)
        widened = _call(self.builder, self._widen, self.vector, total, ones)
        super().end(self.builder.add(widened, self.builder.load(place, align=4)), place)


def _runs(items: range, length: int) -> list[range]:
    return [items[start : start + length] for start in range(0, len(items), length)]


def tile(rows: int, vectors: int, row_stride: int, step_stride: int, width: int) -> Any:
    """Make `add(a, a_at, b, b_at, out, out_at, steps)`, for flat indices into contiguous arrays:

        out[row, column] += a[row * row_stride + step * step_stride] * b[step, column]

    over `rows` rows and `vectors * LANES` columns; `b` and `out` are `width` columns wide. With
    int32 arrays, each element of `a` is four unsigned bytes and each of `b` four signed ones.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        is_integer = signature.args[0].dtype == types.int32
        is_wide = bool(_FEATURES.get("avx512bw" if is_integer else "avx512f"))
        lanes = LANES if is_wide else LANES // 2
        kind = (_VnniBytes if _HAS_VNNI else _PairedBytes) if is_integer else _Floats
        arithmetic = kind(builder, lanes)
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

        def vector_at(pointer: Any, elements: int) -> Any:
            return builder.bitcast(offset(pointer, elements), arithmetic.vector.as_pointer())

        def add_part(rows: Sequence[int], columns: Sequence[int]) -> None:
            places = {(r, c): vector_at(out, r * width + c) for r, c in product(rows, columns)}
            sums = {
                key: cgutils.alloca_once_value(builder, arithmetic.begin(place))
                for key, place in places.items()
            }
            with cgutils.for_range(builder, arguments[6]) as loop:
                a_step = offset(a, builder.mul(loop.index, loop.index.type(step_stride)))
                b_step = offset(b, builder.mul(loop.index, loop.index.type(width)))
                factors = [builder.load(vector_at(b_step, column), align=4) for column in columns]
                for row in rows:
                    scalar = builder.load(offset(a_step, row * row_stride))
                    empty = arithmetic.vector(ir.Undefined)
                    first = builder.insert_element(empty, scalar, _WORD(0))
                    spread = builder.shuffle_vector(first, first, ir.VectorType(_WORD, lanes)(None))
                    for column, factor in zip(columns, factors):
                        total = builder.load(sums[row, column])
                        total = arithmetic.add_product(total, spread, factor)
                        builder.store(total, sums[row, column])
            for key, place in places.items():
                arithmetic.end(builder.load(sums[key]), place)

        columns = range(0, vectors * LANES, lanes)
        if is_wide:
            add_part(range(rows), columns)
        else:
            # Sixteen registers hold at most twelve sums.
            for part in product(_runs(range(rows), 4 if rows % 6 else 6), _runs(columns, 2)):
                add_part(*part)

    def add(_: Any, a: Any, a_at: Any, b: Any, b_at: Any, out: Any, out_at: Any, steps: Any) -> Any:
        return types.void(a, types.intp, b, types.intp, out, types.intp, types.intp), generate

    return intrinsic(add)
