// Rearranging arrays. These only change which element is read, so they fuse into the pass that uses them.
#pragma once

#include <texelate/array/array.hpp>

namespace tx {

/// What take() does with an index outside the axis.
enum class Bounds {
    /// Negative indices count from the end, and any other throws. The check waits for the GPU.
    raise,
    /// The nearest end is used; negative indices become 0.
    clip,
    /// The index is taken modulo the length.
    wrap
};

struct TakeOptions {
    /// Without an axis, the array is taken as flat.
    std::optional<int> axis{};
    Bounds bounds = Bounds::raise;
};

namespace dynamic {
AnyArray reshape(const AnyArray& x, const Shape& shape);
AnyArray broadcast_to(const AnyArray& x, const Shape& shape);
AnyArray transpose(const AnyArray& x, const Axes& order = {});
AnyArray expand_dims(const AnyArray& x, int axis);
AnyArray at(const AnyArray& x, std::int64_t index, int axis);
AnyArray diagonal(const AnyArray& x);
AnyArray roll(const AnyArray& x, std::int64_t shift, int axis);
AnyArray take(const AnyArray& x, const AnyArray& indices, const TakeOptions& options = {});
AnyArray take_along_axis(const AnyArray& x, const AnyArray& indices, int axis, Bounds bounds = Bounds::raise);
AnyArray concatenate(const std::vector<AnyArray>& parts, int axis = 0);
AnyArray stack(const std::vector<AnyArray>& parts, int axis = 0);
} // namespace dynamic

/// The same elements in another shape; one length may be -1, which is then worked out.
template <Element T> Array<T> reshape(const Array<T>& x, const Shape& shape) {
    return Array<T>(dynamic::reshape(x, shape));
}

/// The array repeated along new axes and axes of length 1.
template <Element T> Array<T> broadcast_to(const Array<T>& x, const Shape& shape) {
    return Array<T>(dynamic::broadcast_to(x, shape));
}

/// The axes in the given order, or by default reversed.
template <Element T> Array<T> transpose(const Array<T>& x, const Axes& order = {}) {
    return Array<T>(dynamic::transpose(x, order));
}

/// The array with a new axis of length 1.
template <Element T> Array<T> expand_dims(const Array<T>& x, int axis) {
    return Array<T>(dynamic::expand_dims(x, axis));
}

/// numpy's x[1:5, ::-1] is slice(x, {{1, 5}, {.step = -1}}).
template <Element T> Array<T> slice(const Array<T>& x, std::initializer_list<Slice> slices) {
    return Array<T>(dynamic::slice(x, slices));
}

/// A copy of x in which the selected elements are `values`.
template <Element T> Array<T> replace(const Array<T>& x, std::initializer_list<Slice> slices, const Array<T>& values) {
    return Array<T>(dynamic::replace(x, slices, values));
}

/// numpy's x[index] along an axis, which the result lacks.
template <Element T> Array<T> at(const Array<T>& x, Index index, int axis = 0) {
    return Array<T>(dynamic::at(x, index.value, axis));
}

/// The main diagonal of the last two axes.
template <Element T> Array<T> diagonal(const Array<T>& x) { return Array<T>(dynamic::diagonal(x)); }

/// The elements moved `shift` places along an axis, coming round at the end.
template <Element T> Array<T> roll(const Array<T>& x, Index shift, int axis) {
    return Array<T>(dynamic::roll(x, shift.value, axis));
}

/// The elements, or whole slices along an axis, at the given positions.
template <Element T, std::integral I = std::int32_t>
Array<T> take(const Array<T>& x, const Array<I>& indices, const TakeOptions& options = {}) {
    return Array<T>(dynamic::take(x, indices, options));
}

/// For each position of `indices`, the element of x at that index along the axis; other axes broadcast.
template <Element T, std::integral I = std::int32_t>
Array<T> take_along_axis(const Array<T>& x, const Array<I>& indices, int axis, Bounds bounds = Bounds::raise) {
    return Array<T>(dynamic::take_along_axis(x, indices, axis, bounds));
}

/// The parts joined along an existing axis.
template <Element T> Array<T> concatenate(const std::vector<Array<T>>& parts, int axis = 0) {
    return Array<T>(dynamic::concatenate({parts.begin(), parts.end()}, axis));
}
template <Element T> Array<T> concatenate(std::initializer_list<Array<T>> parts, int axis = 0) {
    return concatenate(std::vector<Array<T>>(parts), axis);
}

/// The parts joined along a new axis.
template <Element T> Array<T> stack(const std::vector<Array<T>>& parts, int axis = 0) {
    return Array<T>(dynamic::stack({parts.begin(), parts.end()}, axis));
}
template <Element T> Array<T> stack(std::initializer_list<Array<T>> parts, int axis = 0) {
    return stack(std::vector<Array<T>>(parts), axis);
}

} // namespace tx
