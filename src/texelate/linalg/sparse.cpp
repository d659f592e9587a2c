// Sparse matrices on the GPU: their layouts, products and transposes.
#include <texelate/core/text.hpp>
#include <texelate/linalg/any_sparse.hpp>
#include <texelate/linalg/notation.hpp>
#include <texelate/ops/scatter/group.hpp>
#include <texelate/ops/sort/sort.hpp>

#include <bit>

namespace tx::linalg {
namespace {

using Ints = Array<std::int32_t>;

/// The elements or rows at positions, which are brought inside.
template <class A> A gather(const A& x, const Ints& positions) { return take(x, positions, {0, Bounds::clip}); }

/// Element (rows[i], columns[i]) for each i, by bisection within the row, whose columns are in order.
AnyArray look_up(const AnyCsrMatrix& a, const Ints& rows, const Ints& columns, std::int64_t longest_row) {
    if (a.nnz() == 0) return filled(a.values(), rows.shape(), 0);
    const Ints last = gather(a.offsets(), rows + 1) - 1;
    Ints place = gather(a.offsets(), rows).evaluate();
    for (auto stride = std::bit_floor(static_cast<std::uint32_t>(longest_row)); stride > 0; stride /= 2) {
        const auto step = static_cast<std::int32_t>(stride);
        const Array<bool> further = last - place >= step && gather(a.columns(), place + step) <= columns;
        place = tx::where(further, place + step, place).evaluate();
    }
    return stored(where(place <= last && gather(a.columns(), place) == columns, gather(a.values(), place), 0));
}

} // namespace

void AnyCsrMatrix::choose_layout() {
    // With slot s of every row side by side, neighbouring threads read neighbouring texels. That repays some padding.
    const auto worthwhile = [&](std::int64_t slots) {
        return slots > 0 && slots <= most_slots && slots * shape_[0] <= std::min<std::int64_t>(2 * nnz(), INT32_MAX);
    };
    if (worthwhile(std::ssize(diagonals_))) {
        // A slot is a diagonal, so its columns stay an expression, which halves what a product reads.
        const Ints rows = arange(context(), shape_[0]);
        const auto columns = [&] { return rows + context().upload(diagonals_, {diagonals_.size(), 1}); };
        padded_columns_ = columns();
        padded_values_ = look_up(*this, broadcast_to(rows, padded_columns_.shape()), columns(), longest_row_);
    } else if (worthwhile(longest_row_)) {
        const Ints entry = slice(offsets_, {{0, -1}}) + expand_dims(arange(context(), longest_row_), 1);
        padded_columns_ = gather(columns_, entry).evaluate();
        padded_values_ = stored(where(entry < slice(offsets_, {{1}}), gather(values_, entry), 0));
    }
}

AnyArray AnyCsrMatrix::diagonal() const {
    const Ints place = arange(context(), std::min(shape_[0], shape_[1]));
    return look_up(*this, place, place, longest_row_);
}

AnyArray AnyCsrMatrix::to_dense() const {
    const Ints rows = broadcast_to(expand_dims(arange(context(), shape_[0]), 1), shape_);
    return look_up(*this, rows, arange(context(), shape_[1]), longest_row_);
}

AnyArray AnyCsrMatrix::times(const AnyArray& x) const {
    if (x.rank() < 1 || x.rank() > 2 || x.shape()[0] != shape()[1])
        throw ShapeError(concat("matmul: cannot multiply shapes ", shape(), " and ", x.shape()));
    if (nnz() == 0) return dynamic::full(context(), x.shape().with(0, shape()[0]), 0, promote(dtype(), x.dtype()));
    stored(x); // Each element is read many times.
    const auto spread = [&](const auto& entries) { return x.rank() == 1 ? entries : expand_dims(entries, -1); };
    if (!padded_values_.has_value())
        return dynamic::segment_sum(spread(values_) * gather(x, columns_), offsets_, longest_row_);
    // Padding is skipped rather than multiplied by zero, which would spread an infinity in x to other rows.
    const AnyArray values = spread(padded_values_);
    return sum(where(values == 0, 0, values * gather(x, padded_columns_)), {.axis = 0});
}

AnyCsrMatrix AnyCsrMatrix::transposed(bool conjugate) const {
    const Context gpu = context();
    if (nnz() == 0) return from_triplets(gpu, {shape()[1], shape()[0]}, {}, {}, {dtype(), nullptr, 0});
    const auto scope = gpu.scope();
    const Ints order = argsort(columns_).evaluate(); // A stable sort keeps each new row in order.
    AnyCsrMatrix result;
    result.shape_ = {shape()[1], shape()[0]};
    result.offsets_ = searchsorted(gather(columns_, order).evaluate(), arange(gpu, shape()[1] + 1)).evaluate();
    const Ints entry_rows = searchsorted(slice(offsets_, {{1}}).evaluate(), arange(gpu, nnz()), true).evaluate();
    result.columns_ = gather(entry_rows, order).evaluate();
    result.values_ = stored(gather(conjugate ? conj(values_) : values_, order));
    result.longest_row_ = max(slice(result.offsets_, {{1}}) - slice(result.offsets_, {{0, -1}})).item();
    for (const std::int32_t diagonal : diagonals_) result.diagonals_.insert(result.diagonals_.begin(), -diagonal);
    result.choose_layout();
    return result;
}

} // namespace tx::linalg
