"""The machine code of `simd`.

Numba does not vectorize such short loops reliably, so these operations are written as LLVM vector
instructions, which LLVM splits to fit the CPU's registers.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import infer, infer_global, make_intrinsic_template
from numba.extending import lower_builtin, models, register_model, type_callable

from . import simd
from .simd import BITS, LANES

_READ, _MAX_LOCALITY, _DATA_CACHE = 0, 3, 1


class _Vector(types.Type):
    def __init__(self, vector: ir.VectorType) -> None:
        self.vector = vector
        super().__init__(f"Vector{vector}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: _Vector) -> None:
        super().__init__(manager, vector_type, vector_type.vector)


_FLOATS = _Vector(ir.VectorType(ir.DoubleType(), LANES))
_WORDS = _Vector(ir.VectorType(ir.IntType(64), BITS // 64))
_SINGLES = _Vector(ir.VectorType(ir.FloatType(), LANES))
_VECTOR_TYPES = {types.float64: _FLOATS, types.float32: _SINGLES, types.uint64: _WORDS}


def _register_intrinsic(definition: Any) -> None:
    """Make `definition` the machine code of the function of the same name in `simd`."""
    function = getattr(simd, definition.__name__)
    template = make_intrinsic_template(function, definition, definition.__name__)
    infer_global(function, types.Function(infer(template)))


def _wrap_emitter(signature: Any, emit_ir: Callable[..., Any]) -> Any:
    """The (signature, codegen) pair of an intrinsic whose code is `emit_ir(builder, *arguments)`."""
    return signature, lambda context, builder, _, arguments: emit_ir(builder, *arguments)


def _emit_address(context: Any, builder: Any, signature: Any, arguments: Any, vector_type: _Vector) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, vector_type.vector.as_pointer()), [arguments[1]])


def _emit_call(builder: Any, name: str, return_type: Any, *arguments: Any, **options: Any) -> Any:
    function_type = ir.FunctionType(return_type, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, function_type, name)
    return builder.call(function, arguments, **options)


def _emit_splat(builder: Any, value: Any) -> Any:
    zeros = ir.VectorType(value.type, LANES)(None)
    first = builder.insert_element(zeros, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, zeros, ir.VectorType(ir.IntType(32), LANES)(None))


@_register_intrinsic
def load(_: Any, rows: Any, index: Any) -> Any:
    vector_type = _VECTOR_TYPES[rows.dtype]

    def emit_ir(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_emit_address(context, builder, signature, arguments, vector_type), align=4)

    return vector_type(rows, types.intp), emit_ir


@_register_intrinsic
def store(_: Any, rows: Any, index: Any, value: Any) -> Any:
    def emit_ir(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _emit_address(context, builder, signature, arguments, value), align=4)

    return types.none(rows, types.intp, value), emit_ir


@_register_intrinsic
def prefetch(_: Any, rows: Any, index: Any) -> Any:
    def emit_ir(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(rows)(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(array.strides, 0))
        address = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (_READ, _MAX_LOCALITY, _DATA_CACHE))])

    return types.none(rows, types.intp), emit_ir


@_register_intrinsic
def broadcast(_: Any, value: Any) -> Any:
    return _wrap_emitter(_FLOATS(types.float64), _emit_splat)


@_register_intrinsic
def multiply_add(_: Any, first: Any, second: Any, addend: Any) -> Any:
    operand_types = [operand if operand == _SINGLES else types.float32 for operand in (first, second, addend)]

    def emit_ir(builder: Any, *values: Any) -> Any:
        a, b, c = (x if x.type == _SINGLES.vector else _emit_splat(builder, x) for x in values)
        return builder.fadd(builder.fmul(a, b, flags=["contract"]), c, flags=["contract"])

    return _wrap_emitter(_SINGLES(*operand_types), emit_ir)


@_register_intrinsic
def select(_: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
    def emit_ir(builder: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
        flags = builder.bitcast(builder.trunc(mask, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES))
        return builder.select(flags, if_true, if_false)

    return _wrap_emitter(_FLOATS(types.int64, _FLOATS, _FLOATS), emit_ir)


@_register_intrinsic
def less_than(_: Any, left: Any, right: Any) -> Any:
    def emit_ir(builder: Any, left: Any, right: Any) -> Any:
        flags = builder.fcmp_ordered("<", left, right)
        return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))

    return _wrap_emitter(types.int64(_FLOATS, _FLOATS), emit_ir)


@_register_intrinsic
def reduce_min(_: Any, value: Any) -> Any:
    def emit_ir(builder: Any, value: Any) -> Any:
        name = f"llvm.vector.reduce.fmin.v{LANES}f64"
        return _emit_call(builder, name, ir.DoubleType(), value, fastmath=("nnan", "nsz"))

    return _wrap_emitter(types.float64(_FLOATS), emit_ir)


@_register_intrinsic
def reduce_add(_: Any, value: Any) -> Any:
    def emit_ir(builder: Any, value: Any) -> Any:
        while (half := value.type.count // 2) > 0:
            mask_type = ir.VectorType(ir.IntType(32), half)
            masks = (mask_type([*range(start, start + half)]) for start in (0, half))
            value = builder.fadd(*(builder.shuffle_vector(value, value, mask) for mask in masks))
        return builder.extract_element(value, ir.IntType(32)(0))

    return _wrap_emitter(types.float64(_FLOATS), emit_ir)


@_register_intrinsic
def popcount(_: Any, bits: Any) -> Any:
    def emit_ir(builder: Any, bits: Any) -> Any:
        counts = _emit_call(builder, f"llvm.ctpop.v{BITS // 64}i64", bits.type, bits)
        return _emit_call(builder, f"llvm.vector.reduce.add.v{BITS // 64}i64", ir.IntType(64), counts)

    return _wrap_emitter(types.int64(_WORDS), emit_ir)


def _register_operator(operation: Any, vector_type: _Vector, instruction: str) -> None:
    type_callable(operation)(
        lambda _: lambda left, right: vector_type if left == right == vector_type else None
    )

    @lower_builtin(operation, _Vector, _Vector)
    def emit_ir(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)


_register_operator(operator.add, _FLOATS, "fadd")
_register_operator(operator.sub, _FLOATS, "fsub")
_register_operator(operator.mul, _FLOATS, "fmul")
_register_operator(operator.truediv, _FLOATS, "fdiv")
_register_operator(operator.or_, _WORDS, "or_")
_register_operator(operator.xor, _WORDS, "xor")
