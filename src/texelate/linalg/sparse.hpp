// Sparse matrices in textures.
#pragma once

#include <texelate/io/matrix_market.hpp>
#include <texelate/linalg/dense.hpp>

#include <span>

namespace tx::linalg {

using io::Triplets;
class AnyCsrMatrix;

/// A float32 matrix in compressed sparse rows, with each row's columns in order and distinct. It never changes, and
/// copies share their storage.
class CsrMatrix {
public:
    /// From entries in any order; those at the same place are added. A file is CsrMatrix(gpu,
    /// io::read_matrix_market(path)).
    CsrMatrix(const Context& gpu, const Triplets& entries);
    /// From scipy's three arrays: indptr, indices and data. Columns may be out of order or repeated.
    CsrMatrix(const Context& gpu, const Shape& shape, std::span<const std::int32_t> offsets,
              std::span<const std::int32_t> columns, std::span<const float> values);
    /// From and to the class of linalg.hpp; throws a TypeError unless that is float32.
    explicit CsrMatrix(const AnyCsrMatrix& any);
    const AnyCsrMatrix& untyped() const { return *any_; }

    const Shape& shape() const { return shape_; }
    Context context() const { return values_.context(); }
    /// The number of stored entries.
    std::int64_t nnz() const { return values_.size(); }
    /// Row i is entries offsets()[i] to offsets()[i + 1] - 1 of columns() and values().
    const Array<std::int32_t>& offsets() const { return offsets_; }
    const Array<std::int32_t>& columns() const { return columns_; }
    const Array<float>& values() const { return values_; }

    /// The main diagonal.
    Array<float> diagonal() const;
    /// The same matrix with its zeros written out.
    Array<float> to_dense() const;

private:
    std::shared_ptr<const AnyCsrMatrix> any_;
    Shape shape_;
    Array<std::int32_t> offsets_;
    Array<std::int32_t> columns_;
    Array<float> values_;
};

/// The product with a vector or a dense matrix.
Array<float> matmul(const CsrMatrix& a, const Array<float>& x);
/// The transpose, sorted into rows on the GPU.
CsrMatrix matrix_transpose(const CsrMatrix& a);

} // namespace tx::linalg

namespace tx {
using linalg::matmul; // Again, as a using-declaration brings only the overloads before it.
} // namespace tx
