// Filters that choose among the elements of a window.
#include <texelate/ndimage/windows.hpp>

#include <limits>

namespace tx::ndimage {
namespace {

Shape box_of(const Placing& placing, const Window& window) {
    if (!window.size) throw ArgumentError(concat(placing.name, ": needs a size or a footprint"));
    const auto sizes = each_axis(placing.name, "size", *window.size, placing.axes.size());
    std::vector<std::int64_t> lengths(placing.modes.size(), 1);
    for (std::size_t i = 0; i < sizes.size(); ++i) lengths[placing.axes[i]] = placing.line(0, sizes[i])[0];
    return lengths;
}

/// Checks the window, and returns the number of elements in its footprint, or 0 without one. That waits for the GPU.
std::int64_t count_footprint(const Placing& placing, const AnyArray& x, const Window& window) {
    expect_real(placing.name, x);
    if (window.size && (window.footprint.has_value() || window.structure.has_value()))
        throw ArgumentError(concat(placing.name, ": takes a size or an array for its window, not both"));
    if (!window.footprint.has_value()) return 0;
    const std::int64_t count = count_nonzero(window.footprint).item();
    if (count == 0) throw ArgumentError(concat(placing.name, ": the footprint has no element that is not 0"));
    return count;
}

/// A dilation is the erosion of the negated array by the reversed window, negated.
AnyArray morphology(std::string_view name, const AnyArray& x, const Window& window, const FilterOptions& options) {
    const bool dilates = name == "grey_dilation", has_heights = window.structure.has_value();
    Placing placing(name, x, options);
    const bool has_footprint = count_footprint(placing, x, window) > 0;
    const DType output = options.output.value_or(x.dtype());
    const DType working = has_heights ? working_type(x, output) : exact_real(x);
    AnyArray y = dilates ? -astype(x, working) : astype(x, working);
    if (dilates) placing.cval = -placing.cval;
    const auto erode = [&](const AnyArray& heights) {
        const Placing own = dilates ? placing.turned(heights.shape()) : placing;
        y = slide(own.with_margins(y, heights.shape()), dilates ? reversed(heights) : heights, {"erode"});
    };
    if (has_heights) expect_real(name, window.structure);
    if (has_footprint && has_heights && window.footprint.shape() != window.structure.shape())
        throw ShapeError(concat(name, ": a footprint of shape ", window.footprint.shape(),
                                " does not fit a structure of shape ", window.structure.shape()));
    if (has_footprint || has_heights) {
        const AnyArray heights =
            has_heights ? astype(window.structure, working) : filled(y, window.footprint.shape(), 0);
        constexpr double absent = -std::numeric_limits<double>::infinity();
        erode(placing.spread("a window", has_footprint ? where(window.footprint != 0, heights, absent) : heights));
    } else {
        const Shape box = box_of(placing, window);
        for (const int axis : placing.axes)
            if (box[axis] > 1) erode(filled(y, placing.line(axis, box[axis]), 0));
    }
    return stored_as(dilates ? -y : y, output);
}

} // namespace

AnyArray median_filter(const AnyArray& x, const Window& window, const FilterOptions& options) {
    const Placing placing("median_filter", x, options);
    if (window.structure.has_value()) throw ArgumentError("median_filter: takes a footprint, not a structure");
    const std::int64_t in_footprint = count_footprint(placing, x, window);
    const AnyArray y = astype(x, exact_real(x));
    const AnyArray taps = in_footprint > 0 ? placing.spread("a footprint", astype(window.footprint != 0, y.dtype()))
                                           : filled(y, box_of(placing, window), 1);
    const std::int64_t count = in_footprint > 0 ? in_footprint : taps.size();
    constexpr std::int64_t most = 1 << 16;
    if (taps.size() > most)
        throw LimitError(concat("median_filter: a window of shape ", taps.shape(), " has over ", most, " elements"));
    // A small box fits in registers.
    const bool small = y.dtype() == DType::float32 && count == taps.size() && count % 2 == 1 && count > 1 &&
                       count <= 25 && taps.shape()[-1] <= 5;
    return stored_as(slide(placing.with_margins(y, taps.shape()), taps, {small ? "median" : "rank", count / 2}),
                     options.output.value_or(x.dtype()));
}

AnyArray grey_erosion(const AnyArray& x, const Window& window, const FilterOptions& options) {
    return morphology("grey_erosion", x, window, options);
}

AnyArray grey_dilation(const AnyArray& x, const Window& window, const FilterOptions& options) {
    return morphology("grey_dilation", x, window, options);
}

} // namespace tx::ndimage
