// Sparse matrices of any floating type in textures.
#pragma once

#include <texelate/linalg/any_dense.hpp>
#include <texelate/linalg/sparse.hpp>

namespace tx::linalg {

/// A view of real or complex numbers on the host.
struct HostValues {
    HostValues(DType type, const void* first, std::size_t count) : dtype(type), data(first), size(count) {}
    template <std::ranges::contiguous_range Values>
    HostValues(const Values& values)
        : HostValues(dtype_of<std::ranges::range_value_t<Values>>, std::ranges::data(values), std::size(values)) {}

    DType dtype;
    const void* data;
    std::size_t size;
};

/// A CsrMatrix of float32, float64, complex64 or complex128.
class AnyCsrMatrix {
public:
    using Positions = std::span<const std::int32_t>;

    /// From entries in any order; those at the same place are added. By default the type is that of the values.
    static AnyCsrMatrix from_triplets(const Context& gpu, const Shape& shape, Positions rows, Positions columns,
                                      const HostValues& values, std::optional<DType> dtype = {});
    /// From scipy's three arrays: indptr, indices and data. Columns may be out of order or repeated.
    static AnyCsrMatrix from_rows(const Context& gpu, const Shape& shape, Positions offsets, Positions columns,
                                  const HostValues& values);
    /// From a Matrix Market file; by default in float32, or in complex64 if the file is complex.
    static AnyCsrMatrix from_matrix_market(const Context& gpu, const std::string& path,
                                           std::optional<DType> dtype = {});

    const Shape& shape() const { return shape_; }
    DType dtype() const { return values_.dtype(); }
    Context context() const { return values_.context(); }
    std::int64_t nnz() const { return values_.size(); }
    const Array<std::int32_t>& offsets() const { return offsets_; }
    const Array<std::int32_t>& columns() const { return columns_; }
    const AnyArray& values() const { return values_; }

    AnyArray diagonal() const;
    AnyArray to_dense() const;
    /// The product with a vector or a dense matrix, in the type that they promote to.
    AnyArray times(const AnyArray& x) const;
    /// The transpose, or the conjugate one, sorted into rows on the GPU.
    AnyCsrMatrix transposed(bool conjugate) const;

private:
    /// The most slots that a padded layout may have.
    static constexpr std::int64_t most_slots = 64;

    AnyCsrMatrix() = default;
    void choose_layout();

    Shape shape_;
    Array<std::int32_t> offsets_;
    Array<std::int32_t> columns_;
    AnyArray values_;
    std::int64_t longest_row_ = 0;
    std::vector<std::int32_t> diagonals_;
    // A second copy for products, of shape (slots, rows), made when there are few diagonals or the rows are alike.
    Array<std::int32_t> padded_columns_;
    AnyArray padded_values_;
};

inline AnyArray matmul(const AnyCsrMatrix& a, const AnyArray& x) { return a.times(x); }
inline AnyCsrMatrix matrix_transpose(const AnyCsrMatrix& a) { return a.transposed(false); }
inline AnyCsrMatrix adjoint(const AnyCsrMatrix& a) { return a.transposed(true); }

} // namespace tx::linalg
