// Arrays that the GPU makes by itself. All are lazy, and take no memory until they are evaluated.
#pragma once

#include <texelate/array/elementwise.hpp>

namespace tx {

namespace dynamic {
/// Copies shape.size() elements from `data`, which is laid out as numpy does it.
AnyArray upload(const Context& gpu, DType dtype, const void* data, const Shape& shape);
AnyArray full(const Context& gpu, const Shape& shape, Number value, DType dtype);
AnyArray arange(const Context& gpu, double start, double stop, double step, DType dtype);
/// Integers are rounded down, and must fit. Without `endpoint`, the values end one step short of stop.
AnyArray linspace(const Context& gpu, double start, double stop, std::int64_t count, bool endpoint, DType dtype);
AnyArray eye(const Context& gpu, std::int64_t rows, std::int64_t cols, std::int64_t diagonal, DType dtype);
} // namespace dynamic

/// An array of one value; its type is the value's, with double as float32 and other integers as int32.
template <detail::Numeric V> auto full(const Context& gpu, const Shape& shape, V value) {
    return Array<detail::CommonElement<V>>(dynamic::full(gpu, shape, value, detail::kind_of<V>()));
}
/// The same in the given type, which must hold the value.
template <Element T> Array<T> full_as(const Context& gpu, const Shape& shape, Number value) {
    return Array<T>(dynamic::full(gpu, shape, value, dtype_of<T>));
}

template <Element T = float> Array<T> zeros(const Context& gpu, const Shape& shape) {
    return full_as<T>(gpu, shape, 0);
}
template <Element T = float> Array<T> ones(const Context& gpu, const Shape& shape) { return full_as<T>(gpu, shape, 1); }

/// start, start + step, and so on, short of stop.
template <Element T = std::int32_t> Array<T> arange(const Context& gpu, double start, double stop, double step = 1) {
    return Array<T>(dynamic::arange(gpu, start, stop, step, dtype_of<T>));
}
/// 0, 1, and so on, short of stop.
template <Element T = std::int32_t> Array<T> arange(const Context& gpu, Index stop) {
    return arange<T>(gpu, 0, static_cast<double>(stop.value));
}

/// `count` evenly spaced values from start to stop, both exact.
Array<float> linspace(const Context& gpu, double start, double stop, Index count);
template <Element T> Array<T> linspace(const Context& gpu, double start, double stop, Index count) {
    return Array<T>(dynamic::linspace(gpu, start, stop, count.value, true, dtype_of<T>));
}

/// Ones on a diagonal (positive is above the main one) and zeros elsewhere.
template <Element T = float> Array<T> eye(const Context& gpu, Index rows, Index cols, Index diagonal = 0) {
    return Array<T>(dynamic::eye(gpu, rows.value, cols.value, diagonal.value, dtype_of<T>));
}
template <Element T = float> Array<T> eye(const Context& gpu, Index side) { return eye<T>(gpu, side, side); }

/// Random bits from Philox4x32-10. Element i depends only on the seed and i, not on the shape, device or back end.
Array<std::uint32_t> random_bits(const Context& gpu, const Shape& shape, std::uint64_t seed);
/// Uniform values in [0, 1), multiples of 2^-24.
Array<float> random_uniform(const Context& gpu, const Shape& shape, std::uint64_t seed);
/// Standard normal values.
Array<float> random_normal(const Context& gpu, const Shape& shape, std::uint64_t seed);

} // namespace tx
