"""Dot products of int16 rows, 16 lanes at a time. From a plain loop, the compiler makes code half as fast."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16


@intrinsic
def four_products(_: Any, vectors: Any, rows: Any, others: Any, other: Any) -> Any:
    """`vectors[rows] @ others[other]` for a tuple of four rows. Both are C-ordered, and a multiple of LANES wide."""
    if not all(array.dtype == types.int16 and array.layout == "C" for array in (vectors, others)):
        return None
    signature = types.UniTuple(types.int32, 4)(vectors, types.UniTuple(types.intp, 4), others, types.intp)
    return signature, _generate


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    narrow, wide = (ir.VectorType(ir.IntType(bits), LANES) for bits in (16, 32))
    half = ir.VectorType(ir.IntType(32), LANES // 2)
    vectors, others = (context.make_array(signature.args[at])(context, builder, arguments[at]) for at in (0, 2))
    width = builder.extract_value(vectors.shape, 1)

    def lanes(array: Any, row: Any, step: Any) -> Any:
        start = builder.bitcast(builder.gep(array.data, [builder.mul(row, width)]), narrow.as_pointer())
        return builder.sext(builder.load(builder.gep(start, [step]), align=2, typ=narrow), wide)

    sums = [cgutils.alloca_once_value(builder, half(None)) for _ in range(4)]
    with cgutils.for_range(builder, builder.udiv(width, width.type(LANES))) as loop:
        other = lanes(others, arguments[3], loop.index)
        for row, total in zip(cgutils.unpack_tuple(builder, arguments[1]), sums, strict=True):
            products = builder.mul(lanes(vectors, row, loop.index), other)
            # Adding neighbouring products is the form that becomes one multiply-add instruction.
            even, odd = (builder.shuffle_vector(products, products, half([*range(at, LANES, 2)])) for at in (0, 1))
            builder.store(builder.add(builder.load(total), builder.add(even, odd)), total)
    kind = ir.FunctionType(half.element, [half])
    add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{half.count}i32")
    totals = [builder.call(add_up, [builder.load(total)]) for total in sums]
    return context.make_tuple(builder, signature.return_type, totals)
