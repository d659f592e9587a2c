// Parts and products of a stack of matrices. Not part of the public API.
#pragma once

#include <texelate/linalg/any_dense.hpp>
#include <texelate/linalg/notation.hpp>
#include <texelate/ops/matmul/pairwise.hpp>

namespace tx::linalg::detail {

/// The row number and the column number of each element of a matrix, in shapes that broadcast against it.
inline AnyArray row_numbers(const AnyArray& a) { return expand_dims(numbers(a, a.shape()[-2]), 1); }
inline AnyArray column_numbers(const AnyArray& a) { return numbers(a, a.shape()[-1]); }

/// Some rows and columns of each matrix.
inline AnyArray block(const AnyArray& a, const Slice& rows, const Slice& columns = {}) {
    return slice(a, {{}, rows, columns});
}

/// An identity matrix for each matrix of a stack, in its type.
inline AnyArray identities(const AnyArray& like, std::int64_t rows, std::int64_t columns) {
    return broadcast_to(dynamic::eye(like.context(), rows, columns, 0, like.dtype()), {like.shape()[0], rows, columns});
}

/// The rows (axis 1) or the columns (axis 2) of each matrix at its own positions, which are known to exist.
inline AnyArray pick(const AnyArray& a, const AnyArray& positions, int axis = 1) {
    return take_along_axis(a, a.rank() == 2 ? positions : expand_dims(positions, 3 - axis), axis, Bounds::clip);
}

/// Row or column k of each matrix, which keeps its axis.
inline AnyArray line(const AnyArray& a, const AnyArray& k, int axis) {
    return take(a, reshape(k, {1}), {.axis = axis, .bounds = Bounds::clip});
}

/// The lower triangle of a Hermitian matrix, whose diagonal is real.
inline AnyArray hermitian_triangle(const AnyArray& a) {
    return tril(is_complex(a.dtype()) ? where(row_numbers(a) == column_numbers(a), real(a), a) : a);
}

/// a b, a^H b and a b^H.
inline AnyArray times(const AnyArray& a, const AnyArray& b) { return dynamic::matrix_product(a, b); }
inline AnyArray adjoint_times(const AnyArray& a, const AnyArray& b) { return times(adjoint(a), b); }
inline AnyArray times_adjoint(const AnyArray& a, const AnyArray& b) {
    // The tuned kernel reads both operands by rows.
    return a.dtype() == DType::float32 ? pairwise(Array<float>(a), Array<float>(b)) : times(a, adjoint(b));
}

} // namespace tx::linalg::detail
