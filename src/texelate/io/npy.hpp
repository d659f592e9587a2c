// numpy's .npy files, of any shape.
#pragma once

#include <texelate/core/dtype.hpp>
#include <texelate/core/shape.hpp>

#include <cstddef>
#include <span>

namespace tx::io {

/// Elements in row-major order.
struct HostArray {
    Shape shape;
    std::vector<float> values;
};

/// Reads a .npy or IDX file of any real type and order, gzipped or not, as float32.
HostArray read_npy(const std::string& path);

/// Elements of any type, in row-major order and the host's byte order.
struct HostBytes {
    DType dtype;
    Shape shape;
    std::vector<std::byte> bytes;
};

/// Reads such a file, or a complex one, in its own type; float16 becomes float32. stream::load_npy makes an array of
/// it.
HostBytes read_npy_bytes(const std::string& path);

/// Writes a .npy file atomically.
void write_npy_bytes(const std::string& path, DType dtype, std::span<const std::byte> bytes, const Shape& shape);
void write_npy(const std::string& path, std::span<const float> values, const Shape& shape);
void write_npy(const std::string& path, std::span<const double> values, const Shape& shape);
void write_npy(const std::string& path, std::span<const std::int32_t> values, const Shape& shape);
void write_npy(const std::string& path, std::span<const std::int64_t> values, const Shape& shape);

/// The bytes that precede the elements, for writing a file piece by piece. `type` is numpy's code, such as "<i4".
std::string npy_header(std::string_view type, const Shape& shape);

} // namespace tx::io
