// Reading NIST's Matrix Market exchange format.
#pragma once

#include <texelate/core/dtype.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tx::io {

/// A sparse matrix on the host: entry k is values[k], at (row_indices[k], column_indices[k]) counted from 0.
struct Triplets {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<std::int32_t> row_indices{};
    std::vector<std::int32_t> column_indices{};
    std::vector<float> values{};
};

/// Reads a real, integer or pattern matrix, plain or gzipped, and fills in the other half of a symmetric one.
/// Throws a FileError that names the line.
Triplets read_matrix_market(const std::string& path);

/// Triplets of real or complex numbers. A complex entry has two `parts`, the real and then the imaginary one.
struct AnyTriplets {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<std::int32_t> row_indices{};
    std::vector<std::int32_t> column_indices{};
    std::vector<double> parts{};
    bool is_complex = false;
};

/// Reads complex and Hermitian matrices too. The values must fit the floating type; without one, they are rounded to
/// single precision.
AnyTriplets read_any_matrix_market(const std::string& path, std::optional<DType> dtype = {});

} // namespace tx::io
