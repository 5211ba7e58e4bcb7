"""The matrix product of the compiled loop. It is `np.dot`, made faster for a batch's matrices.

A BLAS library copies its operands into a layout of its own and may start threads, which for a
network's small matrices costs as much as the arithmetic. Here the result is built in tiles that
fit the processor's vector registers, straight from the operands. Numba has no vector type, so the
two tiles are written as LLVM instructions. Without AVX2 (on Apple silicon, say), BLAS is used.
"""

# Numba requires an overload and its implementations to have the same, bare, signature.
# mypy: allow-untyped-defs

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, overload
from numpy import ndarray

BATCH_MULTIPLE = 16  # the tiles are used when a batch has a multiple of this many columns

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
LANES = 16 if "+avx512f" in _FEATURES else 8 if "+avx2" in _FEATURES else 0  # numbers in a vector
ROWS = 8 if LANES == 16 else 4  # AVX-512 has twice the registers


def multiply(a: ndarray, b: ndarray, out: ndarray) -> None:
    """out = a @ b"""
    np.dot(a, b, out)


@overload(multiply, jit_options={"no_cfunc_wrapper": True})
def _compiled_multiply(a, b, out):
    def by_blas(a, b, out):
        np.dot(a, b, out)

    def batch_across(a, b, out):
        rows, columns = out.shape
        if columns % BATCH_MULTIPLE:
            np.dot(a, b, out)
            return
        for j in range(0, columns, 2 * LANES):
            for i in range(0, rows, ROWS):
                if j + LANES == columns:
                    _narrow(a, b, out, i, j)
                elif i + 1 == rows:
                    _flat(a, b, out, i, j)
                else:
                    _wide(a, b, out, i, j)

    def batch_summed(a, b, out):
        rows, columns = out.shape
        if a.shape[1] % BATCH_MULTIPLE:
            np.dot(a, b, out)
        elif columns < 4:
            for j in range(columns):
                for i in range(0, rows, 8):
                    _column(a, b, out, i, j)
        else:
            for i in range(0, rows, LANES // 4):
                for j in range(0, columns, 4):
                    _square(a, b, out, i, min(j, columns - 4))

    if LANES and a.dtype == b.dtype == out.dtype == types.float32 and out.layout == "C":
        if b.layout == "C":
            return batch_across
        if (a.layout, b.layout) == ("C", "F"):
            return batch_summed
    return by_blas


class _Tile:
    """Writes the instructions for one tile of `out`, whose corner is at row i and column j."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: list) -> None:
        self.builder, self.i, self.j = builder, *arguments[3:]
        self.a, self.b, self.out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:3], arguments, strict=False)
        )
        self.vector = ir.VectorType(ir.FloatType(), LANES)
        self.depth = builder.extract_value(self.a.shape, 1)

    def plus(self, index: Any, step: int) -> Any:
        return self.builder.add(index, index.type(step))

    def rows(self, count: int) -> list:
        """Past the edge the last row is repeated, which is cheaper than a tile of every height."""
        last = self.plus(self.builder.extract_value(self.out.shape, 0), -1)
        rows = [self.plus(self.i, row) for row in range(count)]
        return [self.builder.select(self.builder.icmp_signed("<", i, last), i, last) for i in rows]

    def address(self, matrix: Any, i: Any, j: Any, width: int) -> Any:
        strides = cgutils.unpack_tuple(self.builder, matrix.strides)
        offset = self.builder.add(*map(self.builder.mul, (i, j), strides))
        kind = ir.VectorType(ir.FloatType(), width).as_pointer()
        start = self.builder.bitcast(matrix.data, ir.IntType(8).as_pointer())
        return self.builder.bitcast(self.builder.gep(start, [offset]), kind)

    def load(self, matrix: Any, i: Any, j: Any, width: int = LANES) -> Any:
        return self.builder.load(self.address(matrix, i, j, width), align=4)

    def store(self, values: Any, i: Any, j: Any) -> None:
        self.builder.store(values, self.address(self.out, i, j, values.type.count), align=4)

    def pick(self, x: Any, y: Any, lanes: Any) -> Any:
        """A vector of the given lanes of x and y laid end to end."""
        mask = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes))
        return self.builder.shuffle_vector(x, y, mask)

    def sums(self, count: int, step: int, factors: Callable) -> list:
        """For k = 0, step, ..., add each product of one left and one right factor to its sum."""
        builder, index = self.builder, self.depth.type
        sums = [cgutils.alloca_once_value(builder, self.vector(None)) for _ in range(count)]
        with cgutils.for_range_slice(builder, index(0), self.depth, index(step)) as (k, _):
            for total, (x, y) in zip(sums, product(*factors(k)), strict=True):
                term = builder.fmul(x, y, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        return [builder.load(total) for total in sums]


def _across(tile: _Tile, height: int, vectors: int) -> None:
    """Each vector holds neighbouring columns of b, and is multiplied by one number of a."""
    rows, columns = tile.rows(height), [tile.plus(tile.j, LANES * n) for n in range(vectors)]

    def factors(k: Any) -> tuple[list, list]:
        numbers = [tile.load(tile.a, i, k, 1) for i in rows]
        repeated = [tile.pick(x, x, [0] * LANES) for x in numbers]
        return repeated, [tile.load(tile.b, k, j) for j in columns]

    sums = tile.sums(height * vectors, 1, factors)
    for total, (i, j) in zip(sums, product(rows, columns), strict=True):
        tile.store(total, i, j)


def _summed(tile: _Tile, height: int, width: int) -> None:
    """Each vector holds neighbouring terms of one sum, so its lanes are added up at the end."""
    rows, columns = tile.rows(height), [tile.plus(tile.j, n) for n in range(width)]

    def factors(k: Any) -> tuple[list, list]:
        return [tile.load(tile.a, i, k) for i in rows], [tile.load(tile.b, k, j) for j in columns]

    sums = tile.sums(height * width, LANES, factors)
    for _ in range(LANES.bit_length() - 1):  # add even lanes to odd, two vectors at a time
        pairs = zip(sums[::2], sums[1::2] or sums, strict=True)
        even, odd = range(0, 2 * LANES, 2), range(1, 2 * LANES, 2)
        sums = [tile.builder.fadd(tile.pick(x, y, even), tile.pick(x, y, odd)) for x, y in pairs]
    for n, i in enumerate(rows):
        tile.store(tile.pick(sums[0], sums[0], range(n * width, (n + 1) * width)), i, tile.j)


def _instruction(write: Callable, *shape: int) -> Any:
    @intrinsic
    def tile(typing, a, b, out, i, j):
        def generate(context: Any, builder: Any, signature: Any, arguments: list) -> Any:
            write(_Tile(context, builder, signature, arguments), *shape)
            return context.get_dummy_value()

        return types.void(a, b, out, types.intp, types.intp), generate

    return tile


_wide, _narrow, _flat = (_instruction(_across, *shape) for shape in [(ROWS, 2), (ROWS, 1), (1, 2)])
_square, _column = _instruction(_summed, LANES // 4, 4), _instruction(_summed, 8, 1)
