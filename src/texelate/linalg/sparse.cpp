#include <texelate/linalg/common.hpp>
#include <texelate/linalg/sparse.hpp>
#include <texelate/ops/scatter/group.hpp>
#include <texelate/ops/sort/sort.hpp>

#include <bit>
#include <numeric>

namespace tx::linalg {
namespace {

/// The most slots that a padded layout may have.
constexpr std::int64_t most_slots = 64;

/// Column minus row for each diagonal that holds entries, in order; none if there are too many for a padded layout.
std::vector<std::int32_t> diagonals_of(const Triplets& entries) {
    std::vector<std::int32_t> diagonals;
    for (std::size_t k = 0; k < entries.values.size(); ++k) {
        const std::int32_t diagonal = entries.column_indices[k] - entries.row_indices[k];
        const auto place = std::lower_bound(diagonals.begin(), diagonals.end(), diagonal);
        if (place != diagonals.end() && *place == diagonal) continue;
        if (std::ssize(diagonals) == most_slots) return {};
        diagonals.insert(place, diagonal);
    }
    return diagonals;
}

void expect_indexable(std::int64_t count, std::string_view what) {
    if (count < 0) throw ShapeError(concat("CsrMatrix: the number of ", what, " is negative: ", count));
    if (count >= INT32_MAX)
        throw LimitError(concat("CsrMatrix: ", count, " ", what, " are too many for 32-bit indices"));
}

Triplets triplets_of(const Shape& shape, std::span<const std::int32_t> offsets, std::span<const std::int32_t> columns,
                     std::span<const float> values) {
    if (shape.rank() != 2 || shape[0] < 0 || std::ssize(offsets) - 1 != shape[0])
        throw ShapeError(concat("CsrMatrix: ", offsets.size(), " row offsets do not fit the shape ", shape));
    if (offsets.front() != 0 || offsets.back() != std::ssize(values) || !std::is_sorted(offsets.begin(), offsets.end()))
        throw ArgumentError(
            concat("CsrMatrix: the row offsets must rise from 0 to the number of values, ", values.size()));
    Triplets entries{shape[0], shape[1], {}, {columns.begin(), columns.end()}, {values.begin(), values.end()}};
    entries.row_indices.reserve(values.size());
    for (std::int32_t row = 0; row < shape[0]; ++row) entries.row_indices.resize(offsets[row + 1], row);
    return entries;
}

void check_entries(const Triplets& entries) {
    const std::size_t count = entries.values.size();
    expect_indexable(entries.rows, "rows");
    expect_indexable(entries.columns, "columns");
    expect_indexable(std::ssize(entries.values), "entries");
    if (entries.row_indices.size() != count || entries.column_indices.size() != count)
        throw ShapeError(concat("CsrMatrix: there are ", entries.row_indices.size(), " row indices, ",
                                entries.column_indices.size(), " column indices and ", count, " values"));
    for (std::size_t k = 0; k < count; ++k) {
        const std::int32_t row = entries.row_indices[k];
        const std::int32_t column = entries.column_indices[k];
        if (row < 0 || row >= entries.rows || column < 0 || column >= entries.columns)
            throw ArgumentError(concat("CsrMatrix: entry ", k, " is at (", row, ", ", column, "), outside the shape ",
                                       Shape{entries.rows, entries.columns}));
    }
}

/// Element (rows[i], columns[i]) for each i, by bisection within the row, whose columns are in order.
Floats look_up(const CsrMatrix& a, const Ints& rows, const Ints& columns, std::int64_t longest_row) {
    if (a.nnz() == 0) return zeros(a.context(), rows.shape());
    const Ints last = pick(a.offsets(), rows + 1) - 1;
    Ints place = pick(a.offsets(), rows).evaluate();
    for (auto stride = std::bit_floor(static_cast<std::uint32_t>(longest_row)); stride > 0; stride /= 2) {
        const auto step = static_cast<std::int32_t>(stride);
        place =
            where(last - place >= step && pick(a.columns(), place + step) <= columns, place + step, place).evaluate();
    }
    return where(place <= last && pick(a.columns(), place) == columns, pick(a.values(), place), 0).evaluate();
}

} // namespace

CsrMatrix::CsrMatrix(const Context& gpu, const Triplets& entries) : shape_{entries.rows, entries.columns} {
    check_entries(entries);
    // The entries are on the host, so they are put in order on their way up: by row, then within each row.
    std::vector<std::int32_t> ends(entries.rows + 1);
    for (const std::int32_t row : entries.row_indices) ++ends[row + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<std::pair<std::int32_t, std::int32_t>> sorted(entries.values.size()); // A column and an entry's number.
    for (std::int32_t k = 0; k < std::ssize(sorted); ++k)
        sorted[ends[entries.row_indices[k]]++] = {entries.column_indices[k], k};

    std::vector<std::int32_t> offsets{0};
    std::vector<std::int32_t> columns;
    std::vector<float> values;
    auto entry = sorted.begin();
    for (std::int64_t row = 0; row < entries.rows; ++row) {
        const auto end = sorted.begin() + ends[row];
        std::sort(entry, end);
        while (entry != end) {
            columns.push_back(entry->first);
            double total = 0;
            for (; entry != end && entry->first == columns.back(); ++entry) total += entries.values[entry->second];
            values.push_back(static_cast<float>(total));
        }
        offsets.push_back(static_cast<std::int32_t>(values.size()));
        longest_row_ = std::max<std::int64_t>(longest_row_, offsets[row + 1] - offsets[row]);
    }
    offsets_ = gpu.upload(offsets);
    columns_ = gpu.upload(columns);
    values_ = gpu.upload(values);
    diagonals_ = diagonals_of(entries);
    choose_layout();
}

CsrMatrix::CsrMatrix(const Context& gpu, const Shape& shape, std::span<const std::int32_t> offsets,
                     std::span<const std::int32_t> columns, std::span<const float> values)
    : CsrMatrix(gpu, triplets_of(shape, offsets, columns, values)) {}

void CsrMatrix::choose_layout() {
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
        padded_columns_ = pick(columns_, entry).evaluate();
        padded_values_ = where(entry < slice(offsets_, {{1}}), pick(values_, entry), 0).evaluate();
    }
}

Floats CsrMatrix::diagonal() const {
    const Ints place = arange(context(), std::min(shape_[0], shape_[1]));
    return look_up(*this, place, place, longest_row_);
}

Floats CsrMatrix::to_dense() const {
    const Ints rows = broadcast_to(expand_dims(arange(context(), shape_[0]), 1), shape_);
    return look_up(*this, rows, arange(context(), shape_[1]), longest_row_);
}

Floats matmul(const CsrMatrix& a, const Floats& x) {
    if (x.rank() < 1 || x.rank() > 2 || x.shape()[0] != a.shape()[1])
        throw ShapeError(concat("matmul: cannot multiply shapes ", a.shape(), " and ", x.shape()));
    if (a.nnz() == 0) return zeros(a.context(), x.shape().with(0, a.shape()[0]));
    x.evaluate(); // Each element is read many times.
    const auto spread = [&](const auto& entries) { return x.rank() == 1 ? entries : expand_dims(entries, -1); };
    if (!a.padded_values_.has_value())
        return segment_sum(spread(a.values_) * pick(x, a.columns_), a.offsets_, a.longest_row_);
    // Padding is skipped rather than multiplied by zero, which would spread an infinity in x to other rows.
    const Floats values = spread(a.padded_values_);
    return sum(where(values == 0, 0, values * pick(x, a.padded_columns_)), {.axis = 0});
}

CsrMatrix matrix_transpose(const CsrMatrix& a) {
    const Context gpu = a.context();
    if (a.nnz() == 0) return {gpu, Triplets{a.shape()[1], a.shape()[0]}};
    const auto scope = gpu.scope();
    const Ints order = argsort(a.columns_).evaluate(); // A stable sort keeps each new row in order.
    CsrMatrix result;
    result.shape_ = {a.shape()[1], a.shape()[0]};
    result.offsets_ = searchsorted(pick(a.columns_, order).evaluate(), arange(gpu, a.shape()[1] + 1)).evaluate();
    const Ints entry_rows = searchsorted(slice(a.offsets_, {{1}}).evaluate(), arange(gpu, a.nnz()), true).evaluate();
    result.columns_ = pick(entry_rows, order).evaluate();
    result.values_ = pick(a.values_, order).evaluate();
    result.longest_row_ = max(slice(result.offsets_, {{1}}) - slice(result.offsets_, {{0, -1}})).item();
    for (const std::int32_t diagonal : a.diagonals_) result.diagonals_.insert(result.diagonals_.begin(), -diagonal);
    result.choose_layout();
    return result;
}

} // namespace tx::linalg
