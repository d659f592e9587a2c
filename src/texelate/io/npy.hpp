// numpy's .npy files, of any shape.
#pragma once

#include <texelate/core/shape.hpp>

#include <span>

namespace tx::io {

/// Elements in row-major order.
struct HostArray {
    Shape shape;
    std::vector<float> values;
};

/// Reads a .npy or IDX file of any numeric type and order, gzipped or not, as float32.
HostArray read_npy(const std::string& path);

/// Writes a .npy file atomically.
void write_npy(const std::string& path, std::span<const float> values, const Shape& shape);
void write_npy(const std::string& path, std::span<const double> values, const Shape& shape);
void write_npy(const std::string& path, std::span<const std::int32_t> values, const Shape& shape);
void write_npy(const std::string& path, std::span<const std::int64_t> values, const Shape& shape);

/// The bytes that precede the elements, for writing a file piece by piece. `type` is numpy's code, such as "<i4".
std::string npy_header(std::string_view type, const Shape& shape);

} // namespace tx::io
