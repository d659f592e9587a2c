#include <texelate/core/shape.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>
#include <limits>

namespace tx {

Shape::Shape(std::initializer_list<Index> lengths) {
    lengths_.reserve(lengths.size());
    for (Index length : lengths) lengths_.push_back(length.value);
}

std::int64_t Shape::size() const {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max() / 16; // So that byte counts fit too.
    std::int64_t product = 1;
    bool empty = false;
    for (std::int64_t length : lengths_) {
        if (length < 0) throw ShapeError(concat("shape ", *this, " has a negative length"));
        if (length > most / product) throw ShapeError(concat("shape ", *this, " has too many elements"));
        empty = empty || length == 0;
        product *= std::max<std::int64_t>(length, 1);
    }
    return empty ? 0 : product;
}

std::int64_t Shape::operator[](int axis) const { return lengths_[resolve_axis("shape", axis, rank())]; }

std::vector<std::int64_t> Shape::strides() const {
    std::vector<std::int64_t> result(lengths_.size(), 1);
    for (int axis = rank() - 1; axis > 0; --axis) result[axis - 1] = result[axis] * lengths_[axis];
    return result;
}

Shape Shape::with(int axis, std::int64_t length) const {
    Shape result = *this;
    result.lengths_[resolve_axis("shape", axis, rank())] = length;
    return result;
}

std::string to_text(const Shape& shape) {
    return concat('(', detail::joined(shape, ", "), shape.rank() == 1 ? ",)" : ")");
}

Axes::Axes(std::initializer_list<Index> axes) : axes_(Shape(axes).lengths()) {}
Axes::Axes(const std::vector<int>& axes) : axes_(std::vector<std::int64_t>(axes.begin(), axes.end())) {}

std::vector<int> Axes::resolve(std::string_view operation, int rank) const {
    std::vector<int> result;
    if (!axes_) {
        for (int axis = 0; axis < rank; ++axis) result.push_back(axis);
        return result;
    }
    for (std::int64_t given : *axes_) {
        const int axis = resolve_axis(operation, given, rank);
        if (std::find(result.begin(), result.end(), axis) != result.end())
            throw ShapeError(concat(operation, ": axis ", given, " is repeated"));
        result.push_back(axis);
    }
    return result;
}

Range resolve(const Slice& slice, std::int64_t length) {
    if (slice.step.value == 0) throw ArgumentError("slice: the step is 0");
    const std::int64_t step = std::clamp(slice.step.value, -length - 1, length + 1);
    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = lowest + length;
    auto place = [&](const std::optional<Index>& end, std::int64_t otherwise) {
        return end ? std::clamp(end->value < 0 ? end->value + length : end->value, lowest, highest) : otherwise;
    };
    const std::int64_t first = place(slice.start, step > 0 ? lowest : highest);
    const std::int64_t stop = place(slice.stop, step > 0 ? highest : lowest);
    const std::int64_t span = step > 0 ? stop - first : first - stop;
    if (span <= 0) return {};
    return {first, ceil_div(span, std::abs(step)), step};
}

int resolve_axis(std::string_view operation, std::int64_t axis, int rank) {
    if (axis < -rank || axis >= rank)
        throw ShapeError(concat(operation, ": axis ", axis, " is out of range for an array with ", rank,
                                rank == 1 ? " dimension" : " dimensions"));
    return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Shape broadcast_shapes(std::string_view operation, const Shape& a, const Shape& b) {
    std::vector<std::int64_t> lengths(std::max(a.rank(), b.rank()));
    for (int back = 1; back <= static_cast<int>(lengths.size()); ++back) {
        const std::int64_t x = back <= a.rank() ? a[-back] : 1;
        const std::int64_t y = back <= b.rank() ? b[-back] : 1;
        if (x != y && x != 1 && y != 1)
            throw ShapeError(concat(operation, ": shapes ", a, " and ", b, " do not broadcast together"));
        lengths[lengths.size() - back] = x == 1 ? y : x;
    }
    return lengths;
}

} // namespace tx
