"""Vector operations on float32 rows, as generic LLVM code that compiles for AVX-512, AVX2 and NEON.

Rows are padded with zeros to a multiple of LANES. The lane count and the order of every sum are fixed
here and not by the processor, so a draw is the same on all of them.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
FLOATS_IN_CACHE_LINE = 16
INT32 = ir.IntType(32)
FLOATS = ir.VectorType(ir.FloatType(), LANES)
INTS = ir.VectorType(INT32, LANES)
ZEROS = ir.Constant(FLOATS, [0.0] * LANES)

Lowering = tuple[Any, Callable[..., Any]]


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


class _Code:
    """Shorthand for emitting code over an intrinsic's arguments, which are named by position."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.context, self.builder, self.signature, self.arguments = context, builder, signature, arguments

    def integer(self, place: int, kind: Any = types.intp) -> Any:
        return self.context.cast(self.builder, self.arguments[place], self.signature.args[place], kind)

    def _array(self, place: int) -> Any:
        return self.context.make_array(self.signature.args[place])(
            self.context, self.builder, self.arguments[place]
        )

    def width(self, place: int) -> Any:
        return cgutils.unpack_tuple(self.builder, self._array(place).shape)[-1]

    def row(self, place: int) -> Any:
        """A vector's start, or that of the table's row whose index is the next argument."""
        start = self._array(place).data
        if self.signature.args[place].ndim == 1:
            return start
        return self.builder.gep(start, [self.builder.mul(self.integer(place + 1), self.width(place))])

    @contextmanager
    def blocks(self, place: int, step: int = LANES) -> Iterator[Any]:
        width = self.width(place)
        with cgutils.for_range_slice(self.builder, width.type(0), width, width.type(step)) as (offset, _):
            yield offset

    def _pointer(self, row: Any, offset: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(row, [offset]), FLOATS.as_pointer())

    def load(self, row: Any, offset: Any) -> Any:
        return self.builder.load(self._pointer(row, offset), align=4)

    def store(self, value: Any, row: Any, offset: Any) -> None:
        self.builder.store(value, self._pointer(row, offset), align=4)

    def shuffle(self, first: Any, second: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(first, second, ir.Constant(INTS, lanes))

    def spread(self, scalar: Any, vector_type: Any) -> Any:
        single = self.builder.insert_element(ir.Constant(vector_type, ir.Undefined), scalar, INT32(0))
        return self.shuffle(single, single, [0] * LANES)


def _lowering(signature: Any, emit: Callable[[_Code], Any]) -> Lowering:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = emit(_Code(context, builder, signature, arguments))
        return context.get_dummy_value() if result is None else result

    return signature, generate


@intrinsic
def copy_row(_: Any, target: Any, target_row: Any, source: Any, source_row: Any) -> Lowering:
    """target[target_row] = source[source_row]"""

    def emit(code: _Code) -> None:
        into, out_of = code.row(0), code.row(2)
        with code.blocks(0) as offset:
            code.store(code.load(out_of, offset), into, offset)

    return _lowering(types.void(target, target_row, source, source_row), emit)


@intrinsic
def copy_and_scale(_: Any, copy: Any, scaled: Any, scale: Any, table: Any, row: Any) -> Lowering:
    """copy[:] = table[row]; scaled[:] = table[row] * scale"""

    def emit(code: _Code) -> None:
        plain, product, factors, source = map(code.row, range(4))
        with code.blocks(0) as offset:
            values = code.load(source, offset)
            code.store(values, plain, offset)
            code.store(code.builder.fmul(values, code.load(factors, offset)), product, offset)

    return _lowering(types.void(copy, scaled, scale, table, row), emit)


@intrinsic
def prefetch_row(_: Any, table: Any, row: Any) -> Lowering:
    def emit(code: _Code) -> None:
        byte_pointer = ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, INT32, INT32, INT32])
        prefetch = cgutils.get_or_insert_function(code.builder.module, kind, "llvm.prefetch.p0")
        start = code.row(0)
        with code.blocks(0, FLOATS_IN_CACHE_LINE) as offset:
            address = code.builder.bitcast(code.builder.gep(start, [offset]), byte_pointer)
            code.builder.call(prefetch, [address, INT32(0), INT32(3), INT32(1)])

    return _lowering(types.void(table, row), emit)


@intrinsic
def dot_without(_: Any, lane_sums: Any, weights: Any, table: Any, row: Any, skipped: Any) -> Lowering:
    """The sum of weights[k] * table[row, k] for k != skipped. lane_sums[j] gets the part with k % LANES == j."""

    def emit(code: _Code) -> Any:
        builder = code.builder
        factors, values = code.row(1), code.row(2)
        left_out = code.spread(code.integer(4, types.int32), INTS)
        sums = cgutils.alloca_once_value(builder, ZEROS)
        indexes = cgutils.alloca_once_value(builder, ir.Constant(INTS, list(range(LANES))))
        with code.blocks(1) as offset:
            products = builder.fmul(code.load(factors, offset), code.load(values, offset))
            index = builder.load(indexes)
            products = builder.select(builder.icmp_signed("==", index, left_out), ZEROS, products)
            builder.store(builder.fadd(builder.load(sums), products), sums)
            builder.store(builder.add(index, ir.Constant(INTS, [LANES] * LANES)), indexes)
        total = builder.load(sums)
        code.store(total, code.row(0), INT32(0))
        for distance in (4, 2, 1):
            total = builder.fadd(
                total, code.shuffle(total, total, [lane ^ distance for lane in range(LANES)])
            )
        return builder.extract_element(total, INT32(0))

    return _lowering(types.float32(lane_sums, weights, table, row, skipped), emit)


@intrinsic
def find_lane(_: Any, lane_sums: Any, point: Any) -> Lowering:
    """The lane whose share of the total holds the point. lane_sums[j] becomes the sum of the lanes before j."""

    def emit(code: _Code) -> Any:
        builder = code.builder

        def shifted(vector: Any, distance: int) -> Any:
            return code.shuffle(
                vector, ZEROS, [lane - distance if lane >= distance else LANES for lane in range(LANES)]
            )

        before = shifted(code.load(code.row(0), INT32(0)), 1)
        for distance in (1, 2, 4):
            before = builder.fadd(before, shifted(before, distance))
        code.store(before, code.row(0), INT32(0))
        passed = builder.fcmp_ordered("<=", before, code.spread(code.arguments[1], FLOATS))
        # Lane 0 counts as passed even if rounding has made the point negative.
        bits = builder.or_(builder.bitcast(passed, ir.IntType(LANES)), ir.IntType(LANES)(1))
        count = builder.ctpop(builder.zext(bits, ir.IntType(64)))
        return builder.sub(count, count.type(1))

    return _lowering(types.uint64(lane_sums, types.float32), emit)
