// Checking a sparse matrix's entries on the host, and putting them in order on their way up.
#include <texelate/core/text.hpp>
#include <texelate/linalg/any_sparse.hpp>

#include <numeric>

namespace tx::linalg {
namespace {

using Positions = AnyCsrMatrix::Positions;

/// Column minus row for each diagonal that holds entries, in order; none if there are more than `most`.
std::vector<std::int32_t> diagonals_of(Positions rows, Positions columns, std::int64_t most) {
    std::vector<std::int32_t> diagonals;
    for (std::size_t k = 0; k < rows.size(); ++k) {
        const std::int32_t diagonal = columns[k] - rows[k];
        const auto place = std::lower_bound(diagonals.begin(), diagonals.end(), diagonal);
        if (place != diagonals.end() && *place == diagonal) continue;
        if (std::ssize(diagonals) == most) return {};
        diagonals.insert(place, diagonal);
    }
    return diagonals;
}

void expect_indexable(std::int64_t count, std::string_view what) {
    if (count < 0) throw ShapeError(concat("CsrMatrix: the number of ", what, " is negative: ", count));
    if (count >= INT32_MAX)
        throw LimitError(concat("CsrMatrix: ", count, " ", what, " are too many for 32-bit indices"));
}

void check_entries(const Shape& shape, Positions rows, Positions columns, std::size_t count) {
    if (shape.rank() != 2) throw ShapeError(concat("CsrMatrix: needs the shape of a matrix, but got ", shape));
    expect_indexable(shape[0], "rows");
    expect_indexable(shape[1], "columns");
    expect_indexable(static_cast<std::int64_t>(count), "entries");
    if (rows.size() != count || columns.size() != count)
        throw ShapeError(concat("CsrMatrix: there are ", rows.size(), " row indices, ", columns.size(),
                                " column indices and ", count, " values"));
    const std::int64_t height = shape[0], width = shape[1];
    for (std::size_t k = 0; k < count; ++k)
        if (rows[k] < 0 || rows[k] >= height || columns[k] < 0 || columns[k] >= width)
            throw ArgumentError(
                concat("CsrMatrix: entry ", k, " is at (", rows[k], ", ", columns[k], "), outside the shape ", shape));
}

void check_types(DType given, DType wanted) {
    for (const DType dtype : {given, wanted})
        if (!tx::detail::is_floating(dtype))
            throw TypeError(concat("CsrMatrix: holds float32, float64, complex64 or complex128, and not ", dtype));
    if (tx::detail::is_complex(given) && !tx::detail::is_complex(wanted))
        throw TypeError(concat("CsrMatrix: the values are complex, and do not convert to ", wanted));
}

std::complex<double> value_at(const HostValues& values, std::int32_t k) {
    switch (values.dtype) {
    case DType::float32: return static_cast<const float*>(values.data)[k];
    case DType::float64: return static_cast<const double*>(values.data)[k];
    case DType::complex64: return static_cast<const std::complex<float>*>(values.data)[k];
    default: return static_cast<const std::complex<double>*>(values.data)[k];
    }
}

/// Entries in order of row and then column, each as its column and its number.
struct SortedEntries {
    SortedEntries(std::int64_t height, Positions rows, Positions columns) : ends(height + 1), entries(rows.size()) {
        for (const std::int32_t row : rows) ++ends[row + 1];
        std::partial_sum(ends.begin(), ends.end(), ends.begin());
        for (std::int32_t k = 0; k < std::ssize(rows); ++k) entries[ends[rows[k]]++] = {columns[k], k};
        ends.pop_back();
        auto start = entries.begin();
        for (const std::int32_t end : ends)
            std::sort(std::exchange(start, entries.begin() + end), entries.begin() + end);
    }

    /// Adds the values at each place, and uploads the sums.
    template <class T> AnyArray merge(const Context& gpu, const HostValues& given) {
        std::vector<T> values;
        std::int32_t k = 0;
        for (const std::int32_t end : ends) {
            while (k < end) {
                distinct_columns.push_back(entries[k].first);
                std::complex<double> total = 0;
                for (; k < end && entries[k].first == distinct_columns.back(); ++k)
                    total += value_at(given, entries[k].second);
                if constexpr (std::floating_point<T>) {
                    values.push_back(static_cast<T>(total.real()));
                } else {
                    values.push_back(static_cast<T>(total));
                }
            }
            offsets.push_back(static_cast<std::int32_t>(values.size()));
        }
        return gpu.upload_as<T>(values);
    }

    std::vector<std::int32_t> ends;
    std::vector<std::pair<std::int32_t, std::int32_t>> entries;
    std::vector<std::int32_t> offsets{0};
    std::vector<std::int32_t> distinct_columns;
};

} // namespace

AnyCsrMatrix AnyCsrMatrix::from_triplets(const Context& gpu, const Shape& shape, Positions rows, Positions columns,
                                         const HostValues& values, std::optional<DType> dtype) {
    check_types(values.dtype, dtype.value_or(values.dtype));
    check_entries(shape, rows, columns, values.size);
    SortedEntries sorted(shape[0], rows, columns);
    AnyCsrMatrix a;
    switch (dtype.value_or(values.dtype)) {
    case DType::float32: a.values_ = sorted.merge<float>(gpu, values); break;
    case DType::float64: a.values_ = sorted.merge<double>(gpu, values); break;
    case DType::complex64: a.values_ = sorted.merge<std::complex<float>>(gpu, values); break;
    default: a.values_ = sorted.merge<std::complex<double>>(gpu, values);
    }
    a.shape_ = shape;
    a.offsets_ = gpu.upload(sorted.offsets);
    a.columns_ = gpu.upload(sorted.distinct_columns);
    for (std::size_t row = 1; row < sorted.offsets.size(); ++row)
        a.longest_row_ = std::max<std::int64_t>(a.longest_row_, sorted.offsets[row] - sorted.offsets[row - 1]);
    a.diagonals_ = diagonals_of(rows, columns, most_slots);
    a.choose_layout();
    return a;
}

AnyCsrMatrix AnyCsrMatrix::from_rows(const Context& gpu, const Shape& shape, Positions offsets, Positions columns,
                                     const HostValues& values) {
    if (shape.rank() != 2 || shape[0] < 0 || std::ssize(offsets) - 1 != shape[0])
        throw ShapeError(concat("CsrMatrix: ", offsets.size(), " row offsets do not fit the shape ", shape));
    if (offsets.front() != 0 || std::cmp_not_equal(offsets.back(), values.size) || !std::ranges::is_sorted(offsets))
        throw ArgumentError(
            concat("CsrMatrix: the row offsets must rise from 0 to the number of values, ", values.size));
    std::vector<std::int32_t> rows;
    rows.reserve(values.size);
    for (std::int32_t row = 0; row < shape[0]; ++row) rows.resize(offsets[row + 1], row);
    return from_triplets(gpu, shape, rows, columns, values);
}

AnyCsrMatrix AnyCsrMatrix::from_matrix_market(const Context& gpu, const std::string& path, std::optional<DType> dtype) {
    const io::AnyTriplets file = io::read_any_matrix_market(path, dtype);
    const DType read = file.is_complex ? DType::complex128 : DType::float64;
    return from_triplets(gpu, {file.rows, file.columns}, file.row_indices, file.column_indices,
                         {read, file.parts.data(), file.row_indices.size()},
                         dtype.value_or(file.is_complex ? DType::complex64 : DType::float32));
}

} // namespace tx::linalg
