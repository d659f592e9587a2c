"""Sparse matrices in textures."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .. import _core
from .._array import Array, Operand, integers
from .._context import Context, resolve
from .._dtypes import TO_CORE, WIDE, NumpyType, int32, narrowed, requested
from .._errors import DTypeError, ShapeError
from ._operands import floating, host_type


def _positions(given: ArrayLike) -> NDArray[Any]:
    values = np.asarray(given)
    if values.size and values.dtype.kind not in "iu":
        raise DTypeError(f"a sparse matrix's positions are integers, not {values.dtype}")
    return narrowed(values, int32)


def _values(given: ArrayLike, dtype: DTypeLike | None) -> tuple[_core.DType, NDArray[np.uint8]]:
    values = narrowed(np.asarray(given), requested(dtype, host_type(np.iscomplexobj(given), doubles=False)))
    return TO_CORE[values.dtype], values.ravel().view(np.uint8)


class CsrMatrix:
    """A matrix in compressed sparse rows, from any of scipy's sparse formats. It never changes.

    It holds float32, or complex64 if the values are complex, unless `dtype` asks for another floating type.
    """

    def __init__(self, matrix: Any, /, *, dtype: DTypeLike | None = None, device: Context | None = None) -> None:
        if not isinstance(matrix, _core.Csr) and not hasattr(matrix, "tocsr"):
            raise DTypeError(f"CsrMatrix takes a scipy sparse matrix, not {type(matrix).__name__}; see from_triplets")
        self.device = resolve(device)
        if not isinstance(matrix, _core.Csr):
            rows = matrix.tocsr()
            parts = _positions(rows.indptr), _positions(rows.indices), *_values(rows.data, dtype)
            matrix = _core.csr(self.device._handle, rows.shape, *parts)
        self._handle: _core.Csr = matrix

    @classmethod
    def from_triplets(
        cls,
        rows: ArrayLike,
        columns: ArrayLike,
        values: ArrayLike,
        *,
        shape: tuple[int, int],
        dtype: DTypeLike | None = None,
        device: Context | None = None,
    ) -> CsrMatrix:
        """From entries in any order; those at the same place are added."""
        if len(shape) != 2:
            raise ShapeError(f"a sparse matrix has two axes, not shape {shape}")
        gpu = resolve(device)
        parts = _positions(rows), _positions(columns), *_values(values, dtype)
        return cls(_core.csr_from_triplets(gpu._handle, integers(shape), *parts), device=gpu)

    @classmethod
    def from_matrix_market(
        cls, path: str | os.PathLike[str], *, dtype: DTypeLike | None = None, device: Context | None = None
    ) -> CsrMatrix:
        """From a Matrix Market file, gzipped or not."""
        gpu = resolve(device)
        wanted = None if dtype is None else TO_CORE[requested(dtype)]
        return cls(_core.read_matrix_market(gpu._handle, os.fspath(path), wanted), device=gpu)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._handle.shape())

    @property
    def dtype(self) -> NumpyType:
        return Array(self._handle.parts()[0], self.device).dtype

    @property
    def nnz(self) -> int:
        """The number of stored entries."""
        return self._handle.parts()[0].shape()[0]

    @property
    def T(self) -> CsrMatrix:
        """The transpose, sorted into rows on the GPU."""
        return CsrMatrix(self._handle.transpose(False), device=self.device)

    @property
    def H(self) -> CsrMatrix:
        """The conjugate transpose."""
        return CsrMatrix(self._handle.transpose(True), device=self.device)

    def diagonal(self) -> Array:
        return Array(self._handle.diagonal(), self.device)

    def to_dense(self) -> Array:
        return Array(self._handle.to_dense(), self.device)

    def to_scipy(self) -> Any:
        """A copy as a scipy.sparse.csr_array."""
        from scipy.sparse import csr_array

        return csr_array(tuple(Array(part, self.device).to_numpy() for part in self._handle.parts()), self.shape)

    def __matmul__(self, x: Operand) -> Array:
        x = floating(x, self.device, self.dtype in WIDE)
        return x._new(self._handle.matmul(x._handle))

    def __repr__(self) -> str:
        return f"CsrMatrix(shape={self.shape}, nnz={self.nnz})"
