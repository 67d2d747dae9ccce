"""Sixteen float32 values as one variable, for loops that must keep their sums in registers.

numba vectorises only long, simple loops. These are LLVM's own vectors, which it turns into whatever
the processor has. The arrays must be contiguous, an index counts their items as if they were flat,
and nothing checks it.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types

LANES = 16

# Each function below says how to build its code. Callers leave out its first argument.
intrinsic: Any = extending.intrinsic
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _Vector(types.Type):
    pass


@extending.register_model(_Vector)
class _Model(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


_VECTOR = _Vector("digitpad.vector")


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    lanes = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    return builder.bitcast(builder.gep(data, [index]), lanes.as_pointer())


def _repeated(builder: Any, value: Any) -> Any:
    empty, first = ir.Constant(ir.VectorType(value.type, LANES), None), ir.IntType(32)(0)
    firsts = ir.Constant(ir.VectorType(first.type, LANES), None)
    return builder.shuffle_vector(builder.insert_element(empty, value, first), empty, firsts)


@intrinsic
def zeros(_: Any) -> Any:
    return _VECTOR(), lambda *_: ir.Constant(_FLOATS, None)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """array[index : index + LANES]"""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load(_address(context, builder, array, *given), align=4)

    return _VECTOR(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """array[index : index + LANES] = vector"""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(given[2], _address(context, builder, array, *given[:2]), align=4)

    return types.void(array, types.intp, _VECTOR), build


@intrinsic
def add_scaled(_: Any, total: Any, scale: Any, vector: Any) -> Any:
    """total + scale * vector"""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        product = builder.fmul(_repeated(builder, given[1]), given[2], flags=["contract"])
        return builder.fadd(given[0], product, flags=["contract"])

    return _VECTOR(_VECTOR, types.float32, _VECTOR), build


@intrinsic
def keep_larger(_: Any, best: Any, tags: Any, index: Any, vector: Any, tag: Any) -> Any:
    """Where the vector exceeds best[index : index + LANES], put it there, and the tag in `tags`."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> None:
        of_best = _address(context, builder, best, given[0], given[2])
        of_tags = _address(context, builder, tags, given[1], given[2])
        larger = builder.fcmp_ordered(">", given[3], builder.load(of_best, align=4))
        for address, new in ((of_best, given[3]), (of_tags, _repeated(builder, given[4]))):
            old = builder.load(address, align=4)
            builder.store(builder.select(larger, new, old), address, align=4)

    return types.void(best, tags, types.intp, _VECTOR, tags.dtype), build
