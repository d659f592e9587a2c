#include <texelate/array/internal.hpp>

#include <numeric>

namespace tx::dynamic {
namespace {

/// The view that leaves x as it is.
graph::View identity_view(const Shape& shape) {
    graph::View view;
    const auto strides = shape.strides();
    for (int axis = 0; axis < shape.rank(); ++axis) view.axes.push_back({shape[axis], strides[axis]});
    return view;
}

/// The view of x as an array whose shape is the view's lengths.
AnyArray viewed(const AnyArray& x, graph::View view, const AnyArray& indices = {}) {
    std::vector<std::int64_t> lengths;
    for (const auto& axis : view.axes) lengths.push_back(axis.length);
    const Shape shape(std::move(lengths));
    const graph::NodePtr picks = indices.has_value() ? broadcast_to(indices, shape).node() : nullptr;
    return detail::beside(x, plan::view(detail::target_of(x), x.node(), std::move(view), shape, picks));
}

/// Stretches the values that replace a slice along one axis of x, and merges them in.
AnyArray replace_along(const AnyArray& x, int axis, const Range& range, const AnyArray& values) {
    const std::int64_t length = x.shape()[axis];
    if (range.count == length && range.step == 1) return values;
    if (length > INT32_MAX && range.step == 1) {
        std::vector<Slice> before(axis + 1);
        std::vector<Slice> after(axis + 1);
        before[axis].stop = range.first;
        after[axis].start = range.first + range.count;
        return concatenate({slice(x, before), values, slice(x, after)}, axis);
    }
    detail::expect_int32_length("replace", length);
    std::vector<std::int64_t> along(x.rank() - axis, 1);
    along[0] = length;
    const auto gap = (tx::arange(x.context(), length) - range.first) * (range.step > 0 ? 1 : -1);
    const std::int64_t step = std::abs(range.step);
    auto inside = gap >= 0 && gap <= (range.count - 1) * step;
    if (step > 1) inside = inside && gap % step == 0;
    if (range.step != 1)
        return where(reshape(inside, along), take(values, floor_divide(gap, step), {axis, Bounds::clip}), x);
    graph::View placed = identity_view(values.shape());
    placed.axes[axis].length = length;
    placed.offset = -range.first * placed.axes[axis].stride;
    placed.overhangs = true;
    return where(reshape(inside, along), viewed(values, placed), x);
}

} // namespace

AnyArray reshape(const AnyArray& x, const Shape& shape) {
    std::vector<std::int64_t> lengths = shape.lengths();
    if (const auto open = std::find(lengths.begin(), lengths.end(), -1); open != lengths.end()) {
        *open = 1;
        const bool valid = std::all_of(lengths.begin(), lengths.end(), [](std::int64_t length) { return length > 0; });
        *open = valid ? x.size() / Shape(lengths).size() : -1;
    }
    if (std::any_of(lengths.begin(), lengths.end(), [](std::int64_t length) { return length < 0; }) ||
        Shape(lengths).size() != x.size())
        throw ShapeError(concat("reshape: cannot give shape ", shape, " to an array of shape ", x.shape()));
    return detail::beside(x, x.node(), lengths);
}

AnyArray broadcast_to(const AnyArray& x, const Shape& shape) {
    if (x.shape() == shape) return x;
    if (broadcast_shapes("broadcast_to", x.shape(), shape) != shape)
        throw ShapeError(concat("broadcast_to: shape ", x.shape(), " does not broadcast to ", shape));
    graph::View view = identity_view(x.shape());
    view.axes.insert(view.axes.begin(), shape.rank() - x.rank(), {1, 0});
    for (int axis = 0; axis < shape.rank(); ++axis)
        if (view.axes[axis].length == 1) view.axes[axis] = {shape[axis], 0};
    return viewed(x, std::move(view));
}

AnyArray transpose(const AnyArray& x, const Axes& order) {
    std::vector<int> axes = order.resolve("transpose", x.rank());
    if (order.all()) std::reverse(axes.begin(), axes.end());
    if (std::ssize(axes) != x.rank())
        throw ShapeError(concat("transpose: ", axes.size(), " axes were given for shape ", x.shape()));
    const graph::View plain = identity_view(x.shape());
    graph::View view;
    for (int axis : axes) view.axes.push_back(plain.axes[axis]);
    return viewed(x, std::move(view));
}

AnyArray slice(const AnyArray& x, const std::vector<Slice>& slices) {
    if (std::ssize(slices) > x.rank())
        throw ShapeError(concat("slice: ", slices.size(), " slices are too many for shape ", x.shape()));
    graph::View view = identity_view(x.shape());
    for (std::size_t axis = 0; axis < slices.size(); ++axis) {
        const auto [length, stride] = view.axes[axis];
        const Range range = resolve(slices[axis], length);
        view.offset += range.first * stride;
        view.axes[axis] = {range.count, range.step * stride};
    }
    return viewed(x, std::move(view));
}

AnyArray replace(const AnyArray& x, const std::vector<Slice>& slices, const AnyArray& values) {
    const auto engine = detail::common_engine("replace", {x, values});
    // `nested[axis]` is x sliced along the axes before that one. The values grow outward through these, axis by axis.
    std::vector<AnyArray> nested{x};
    for (auto end = slices.begin(); end != slices.end();) nested.push_back(slice(x, {slices.begin(), ++end}));
    if (broadcast_shapes("replace", values.shape(), nested.back().shape()) != nested.back().shape())
        throw ShapeError(
            concat("replace: values of shape ", values.shape(), " do not fit shape ", nested.back().shape()));
    if (nested.back().size() == 0) return x;
    AnyArray result = broadcast_to(astype({engine, values.node()}, x.dtype()), nested.back().shape());
    for (int axis = static_cast<int>(slices.size()); axis-- > 0;)
        result = replace_along(nested[axis], axis, resolve(slices[axis], x.shape()[axis]), result);
    return result;
}

bool replace_in_place(const AnyArray& x, const std::vector<Slice>& slices, const AnyArray& values) {
    if (!x.evaluated() || slices.empty() || x.rank() == 0) return false;
    int axis = 0; // The rows of a stack of one matrix are those of the matrix.
    const auto sliced = std::min<std::int64_t>(std::ssize(slices), x.rank());
    while (axis + 1 < sliced && x.shape()[axis] == 1 && resolve(slices[axis], 1).count == 1) ++axis;
    const Range rows = resolve(slices[axis], x.shape()[axis]);
    const std::int64_t last_row = rows.first + (rows.count - 1) * rows.step;
    const std::int64_t row_size = x.size() / std::max<std::int64_t>(x.shape()[axis], 1);
    const std::int64_t first = std::min(rows.first, last_row) * row_size / 4 * 4;
    const std::int64_t end = std::min(round_up((std::max(rows.first, last_row) + 1) * row_size, 4), x.size());
    // In a small array, one pass that copies it all is quicker than the two that this may take.
    if (rows.count == 0 || 4 * (end - first) > x.size() || x.size() < 1 << 14 || values.size() > end - first)
        return false;
    runtime::Engine& engine = *detail::common_engine("replace", {x, values});
    const Context::Scope scope(x.context());
    // Values that were worked out from x let go of it once they are stored.
    if (engine.sole_pages(x.node()).empty() && values.engine()) evaluate({values});
    const auto pages = engine.sole_pages(x.node());
    if (pages.empty()) return false;

    const AnyArray replaced = replace(x, slices, values);
    if (replaced.node() == x.node()) return true; // The slices select nothing.
    const bool whole_texels = sliced == axis + 1 && rows.step == 1 && end - first == rows.count * row_size;
    const AnyArray source =
        whole_texels ? broadcast_to(astype({x.engine(), values.node()}, x.dtype()), x.shape().with(axis, rows.count))
                     : replaced;
    const std::int64_t page = engine.target().page();
    std::vector<AnyArray> patches;
    for (std::int64_t start = first; start < end; start += patches.back().size()) {
        const std::int64_t count = std::min(end, round_up(start + 1, page)) - start;
        patches.push_back(detail::part_of(source, {start - (whole_texels ? first : 0), count}));
    }
    // Texels that keep some of their elements are worked out apart, as a pass cannot read what it writes. So is
    // whatever might fail with x half written.
    if (!whole_texels || patches.size() > 1 || engine.target().caps_loops) evaluate(patches);
    std::int64_t start = first;
    for (const AnyArray& patch : patches) {
        plan::PageList planes;
        for (int plane = 0, count = traits(x.dtype()).planes; plane < count; ++plane)
            planes.push_back(pages[start / page * count + plane].lock());
        engine.draw_into(planes, start % page / 4, patch.node());
        start += patch.size();
    }
    return true;
}

AnyArray expand_dims(const AnyArray& x, int axis) {
    std::vector<std::int64_t> lengths = x.shape().lengths();
    lengths.insert(lengths.begin() + resolve_axis("expand_dims", axis, x.rank() + 1), 1);
    return reshape(x, lengths);
}

AnyArray at(const AnyArray& x, std::int64_t index, int axis) {
    graph::View view = identity_view(x.shape());
    const auto gone = view.axes.begin() + resolve_axis("at", axis, x.rank());
    if (index < -gone->length || index >= gone->length)
        throw ArgumentError(concat("at: index ", index, " is out of range for an axis of length ", gone->length));
    view.offset = (index < 0 ? index + gone->length : index) * gone->stride;
    view.axes.erase(gone);
    return viewed(x, std::move(view));
}

AnyArray diagonal(const AnyArray& x) {
    if (x.rank() < 2) throw ShapeError(concat("diagonal: needs two axes, but the shape is ", x.shape()));
    graph::View view = identity_view(x.shape());
    view.axes.pop_back();
    view.axes.back() = {std::min(x.shape()[-1], x.shape()[-2]), x.shape()[-1] + 1};
    return viewed(x, std::move(view));
}

AnyArray roll(const AnyArray& x, std::int64_t shift, int axis) {
    axis = resolve_axis("roll", axis, x.rank());
    if (x.size() == 0) return x;
    const std::int64_t length = x.shape()[axis];
    std::vector<Slice> front(axis + 1);
    std::vector<Slice> back(axis + 1);
    front[axis].start = back[axis].stop = (length - shift % length) % length;
    return concatenate({slice(x, front), slice(x, back)}, axis);
}

AnyArray take(const AnyArray& x, const AnyArray& indices, const TakeOptions& options) {
    detail::common_engine("take", {x, indices});
    if (!options.axis) return take(detail::flat(x), indices, {0, options.bounds});
    const int axis = resolve_axis("take", *options.axis, x.rank());
    graph::View view = identity_view(x.shape());
    view.pick = view.axes[axis];
    view.axes.erase(view.axes.begin() + axis);
    for (int i = 0; i < indices.rank(); ++i) view.axes.insert(view.axes.begin() + axis + i, {indices.shape()[i], 0});
    std::vector<std::int64_t> aligned = indices.shape().lengths();
    aligned.resize(aligned.size() + x.rank() - axis - 1, 1);
    return viewed(x, view, reshape(detail::bounded("take", indices, view.pick.length, options.bounds), aligned));
}

AnyArray take_along_axis(const AnyArray& x, const AnyArray& indices, int axis, Bounds bounds) {
    constexpr std::string_view name = "take_along_axis";
    detail::common_engine(name, {x, indices});
    axis = resolve_axis(name, axis, x.rank());
    if (indices.rank() != x.rank())
        throw ShapeError(
            concat(name, ": shapes ", x.shape(), " and ", indices.shape(), " differ in their number of axes"));
    const Shape shape = broadcast_shapes(name, x.shape().with(axis, 1), indices.shape());
    graph::View view = identity_view(x.shape());
    view.pick = view.axes[axis];
    for (int i = 0; i < x.rank(); ++i)
        if (i == axis || view.axes[i].length == 1) view.axes[i] = {shape[i], 0};
    return viewed(x, view, detail::bounded(name, indices, view.pick.length, bounds));
}

AnyArray concatenate(const std::vector<AnyArray>& parts, int axis) {
    if (parts.empty()) throw ArgumentError("concatenate: there are no arrays");
    const AnyArray first(detail::common_engine("concatenate", parts), parts[0].node());
    axis = resolve_axis("concatenate", axis, first.rank());
    std::int64_t length = 0;
    DType dtype = first.dtype();
    for (const AnyArray& part : parts) {
        if (part.rank() != first.rank() || part.shape().with(axis, 0) != first.shape().with(axis, 0))
            throw ShapeError(
                concat("concatenate: shapes ", first.shape(), " and ", part.shape(), " differ outside axis ", axis));
        length += part.shape()[axis];
        dtype = promote(dtype, part.dtype());
    }
    const Shape shape = first.shape().with(axis, length);
    if (shape.size() == 0) return detail::beside(first, graph::constant(0, dtype, shape));
    plan::Nodes nodes;
    for (const AnyArray& part : parts)
        if (part.size() > 0) nodes.push_back(astype(part, dtype).node());
    const std::int64_t rows = std::accumulate(shape.begin(), shape.begin() + axis, std::int64_t{1}, std::multiplies{});
    return detail::beside(first, plan::join(detail::target_of(first), nodes, rows), shape);
}

AnyArray stack(const std::vector<AnyArray>& parts, int axis) {
    std::vector<AnyArray> raised;
    for (const AnyArray& part : parts) {
        detail::expect_same_shape("stack", parts[0], part);
        raised.push_back(expand_dims(part, resolve_axis("stack", axis, part.rank() + 1)));
    }
    return concatenate(raised, axis);
}

} // namespace tx::dynamic

tx::AnyArray tx::detail::move_axis(const AnyArray& x, int from, int to) {
    std::vector<int> order = Axes().resolve("transpose", x.rank());
    order.erase(order.begin() + from);
    order.insert(order.begin() + to, from);
    return dynamic::transpose(x, order);
}

tx::AnyArray tx::detail::bounded(std::string_view operation, const AnyArray& given, std::int64_t length,
                                 Bounds bounds) {
    if (!is_integer(given.dtype()))
        throw TypeError(concat(operation, ": indices must be integers, not ", given.dtype()));
    const auto as_int32 = [](const AnyArray& x) { return Array<std::int32_t>(dynamic::astype(x, DType::int32)); };
    if (given.size() == 0) return as_int32(given);
    if (length == 0) throw ShapeError(concat(operation, ": no index is within an axis of length 0"));
    const AnyArray indices = is_narrow(given.dtype()) ? as_int32(given) : given;
    const auto with = [](std::string_view name, const AnyArray& x, std::int64_t number) {
        return dynamic::apply_with_number(name, x, number, false);
    };
    if (indices.dtype() != DType::int32) expect_int32_length(operation, length);
    if (bounds == Bounds::clip)
        return as_int32(with("minimum", with("maximum", indices, 0), std::min<std::int64_t>(length - 1, INT32_MAX)));
    if (bounds == Bounds::wrap) return as_int32(with("remainder", indices, length));
    const std::vector<Number> ends = index_range(indices);
    for (const Number& index : ends)
        if (index.real() < -static_cast<double>(length) || index.real() >= static_cast<double>(length))
            throw ArgumentError(
                concat(operation, ": index ", index, " is out of range for an axis of length ", length));
    const Array<std::int32_t> inside = as_int32(indices);
    if (ends[0].real() >= 0) return inside;
    expect_int32_length(operation, length);
    return tx::where(inside < 0, inside + length, inside);
}
