// Shapes, axes, slices and numpy's rules for them.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tx {

/// An integer of any type, so that {rows, cols} never narrows.
struct Index {
    template <std::integral I> constexpr Index(I index) : value(static_cast<std::int64_t>(index)) {}
    std::int64_t value;
};

/// The length of each axis; no axes means a single value.
class Shape {
public:
    Shape() = default;
    Shape(std::initializer_list<Index> lengths);
    Shape(std::vector<std::int64_t> lengths) : lengths_(std::move(lengths)) {}

    /// The number of axes.
    int rank() const { return static_cast<int>(lengths_.size()); }
    /// The number of elements; throws if a length is negative or the product overflows.
    std::int64_t size() const;
    /// The length of an axis; negative axes count from the end.
    std::int64_t operator[](int axis) const;
    /// All the lengths.
    const std::vector<std::int64_t>& lengths() const { return lengths_; }
    /// The distance, in elements, between neighbours along each axis in row-major order.
    std::vector<std::int64_t> strides() const;
    /// This shape with one axis given another length.
    Shape with(int axis, std::int64_t length) const;

    auto begin() const { return lengths_.begin(); }
    auto end() const { return lengths_.end(); }
    bool operator==(const Shape&) const = default;

private:
    std::vector<std::int64_t> lengths_;
};

/// A shape as numpy prints it: "(2, 3)".
std::string to_text(const Shape& shape);

/// One axis, a list of axes, or by default all of them.
class Axes {
public:
    Axes() = default;
    Axes(std::integral auto axis) : axes_(std::vector<std::int64_t>{static_cast<std::int64_t>(axis)}) {}
    Axes(std::initializer_list<Index> axes);
    Axes(const std::vector<int>& axes);

    /// Whether no axis was named.
    bool all() const { return !axes_; }
    /// The axes as non-negative numbers in the order given; throws for one that is out of range or repeated.
    std::vector<int> resolve(std::string_view operation, int rank) const;

private:
    std::optional<std::vector<std::int64_t>> axes_;
};

/// Python's start:stop:step along one axis; {} is the whole axis.
struct Slice {
    std::optional<Index> start{};
    std::optional<Index> stop{};
    Index step = 1;
};

/// The positions that a slice selects: first, first + step, and so on.
struct Range {
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::int64_t step = 1;
};

/// Applies a slice to an axis of the given length, clamping its ends as Python does.
Range resolve(const Slice& slice, std::int64_t length);

/// Turns a possibly negative axis into a position, or throws an error that names the operation and the axis.
int resolve_axis(std::string_view operation, std::int64_t axis, int rank);

/// The shape that two shapes broadcast to, or throws an error that names the operation and both shapes.
Shape broadcast_shapes(std::string_view operation, const Shape& a, const Shape& b);

/// a / b, rounded up.
constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// The least multiple of b that is not below a.
constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) { return ceil_div(a, b) * b; }

} // namespace tx
