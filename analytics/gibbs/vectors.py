"""Vector operations on float32 rows, as generic LLVM code that compiles for AVX-512, AVX2 and NEON.

Rows are padded with zeros to a multiple of LANES. The lane count and the order of every sum are fixed
here and not by the processor, so a draw is the same on all of them.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

LANES = 8
FLOATS_IN_CACHE_LINE = 16
INT32 = ir.IntType(32)
FLOATS = ir.VectorType(ir.FloatType(), LANES)
INTS = ir.VectorType(INT32, LANES)
ZEROS = ir.Constant(FLOATS, [0.0] * LANES)
LANE_NUMBERS = ir.Constant(INTS, list(range(LANES)))
BLOCK_STEP = ir.Constant(INTS, [LANES] * LANES)

Lowering = tuple[Any, Callable[..., Any]]
# Callers leave out the first parameter, which numba's own annotations do not say.
intrinsic: Callable[[Callable[..., Lowering]], Callable[..., Any]] = extending.intrinsic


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
def dot_without(_: Any, running: Any, weights: Any, table: Any, row: Any, skipped: Any) -> Lowering:
    """The sum of weights[k] * table[row, k] for k != skipped.

    running[k] gets the sum of the terms k, k − LANES, k − 2 LANES, ..., for `find_term`.
    """

    def emit(code: _Code) -> Any:
        builder = code.builder
        partial_sums, factors, values = map(code.row, range(3))
        left_out = code.spread(code.integer(4, types.int32), INTS)
        sums = cgutils.alloca_once_value(builder, ZEROS)
        indexes = cgutils.alloca_once_value(builder, LANE_NUMBERS)
        with code.blocks(1) as offset:
            products = builder.fmul(code.load(factors, offset), code.load(values, offset))
            index = builder.load(indexes)
            products = builder.select(builder.icmp_signed("==", index, left_out), ZEROS, products)
            builder.store(builder.fadd(builder.load(sums), products), sums)
            code.store(builder.load(sums), partial_sums, offset)
            builder.store(builder.add(index, BLOCK_STEP), indexes)
        total = builder.load(sums)
        for distance in (4, 2, 1):
            total = builder.fadd(
                total, code.shuffle(total, total, [lane ^ distance for lane in range(LANES)])
            )
        return builder.extract_element(total, INT32(0))

    return _lowering(types.float32(running, weights, table, row, skipped), emit)


@intrinsic
def find_term(_: Any, running: Any, point: Any) -> Lowering:
    """The term of `dot_without` that holds the point, when the terms are laid end to end, lane by lane.

    Rounding can give an index past the end.
    """

    def emit(code: _Code) -> Any:
        builder, partial_sums, width = code.builder, code.row(0), code.width(0)

        def shifted(vector: Any, distance: int) -> Any:
            return code.shuffle(
                vector, ZEROS, [lane - distance if lane >= distance else LANES for lane in range(LANES)]
            )

        before = shifted(code.load(partial_sums, builder.sub(width, width.type(LANES))), 1)
        for distance in (1, 2, 4):
            before = builder.fadd(before, shifted(before, distance))
        within = builder.fsub(code.spread(code.arguments[1], FLOATS), before)
        # Every lane finds its own candidate at once; the last lane that the point has reached is the one.
        passed = cgutils.alloca_once_value(builder, ir.Constant(INTS, [0] * LANES))
        with code.blocks(0) as offset:
            beyond = builder.fcmp_ordered("<=", code.load(partial_sums, offset), within)
            builder.store(builder.add(builder.load(passed), builder.zext(beyond, INTS)), passed)
        reached = builder.bitcast(builder.fcmp_ordered(">=", within, ZEROS), ir.IntType(LANES))
        lane = builder.sub(
            builder.ctpop(builder.zext(builder.or_(reached, reached.type(1)), INT32)), INT32(1)
        )
        terms = builder.add(builder.mul(builder.load(passed), BLOCK_STEP), LANE_NUMBERS)
        return builder.zext(builder.extract_element(terms, lane), ir.IntType(64))

    return _lowering(types.uint64(running, types.float32), emit)
