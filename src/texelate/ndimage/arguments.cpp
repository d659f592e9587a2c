// scipy's rules for modes, origins, axes and types.
#include <texelate/ndimage/windows.hpp>

namespace tx::ndimage {

Mode parse_mode(std::string_view name) {
    constexpr std::string_view names[] = {"reflect", "constant",      "nearest",  "mirror",
                                          "wrap",    "grid-constant", "grid-wrap"};
    const auto* found = std::ranges::find(names, name == "grid-mirror" ? "reflect" : name);
    if (found == std::end(names))
        throw ArgumentError(
            concat("mode is one of ", tx::detail::joined(names, ", "), " and grid-mirror, not '", name, "'"));
    return static_cast<Mode>(found - names);
}

namespace detail {

Placing::Placing(std::string_view operation, const AnyArray& x, const FilterOptions& options)
    : name(operation), axes(options.axes.resolve(name, x.rank())), modes(x.rank()), origins(x.rank()),
      cval(options.cval) {
    const std::vector<Mode> own_modes = each_axis(name, "mode", options.mode, axes.size());
    const std::vector<std::int64_t> own_origins = each_axis(name, "origin", options.origin, axes.size());
    for (std::size_t i = 0; i < axes.size(); ++i) modes[axes[i]] = own_modes[i], origins[axes[i]] = own_origins[i];
}

AnyArray Placing::spread(std::string_view argument, const AnyArray& window) const {
    if (window.rank() != std::ssize(axes) || window.size() == 0)
        throw ShapeError(
            concat(name, ": ", argument, " of shape ", window.shape(), " cannot filter ", axes.size(), " axes"));
    std::vector<std::int64_t> lengths(modes.size());
    for (int axis = 0, next = 0; axis < std::ssize(lengths); ++axis)
        lengths[axis] = std::ranges::count(axes, axis) > 0 ? window.shape()[next++] : 1;
    return reshape(window, lengths);
}

Placing Placing::turned(const Shape& window) const {
    Placing other = *this;
    for (const int axis : axes) other.origins[axis] = -origins[axis] - (1 - window[axis] % 2);
    return other;
}

AnyArray Placing::with_margins(const AnyArray& x, const Shape& window) const {
    AnyArray wider = x;
    for (const int axis : axes) {
        if (window[axis] == 1) continue;
        const std::int64_t before = window[axis] / 2 + origins[axis], after = window[axis] - 1 - before;
        if (before < 0 || after < 0)
            throw ArgumentError(
                concat(name, ": the origin along axis ", axis, " is outside a window of ", window[axis]));
        wider = x.size() == 0 ? filled(x, wider.shape().with(axis, x.shape()[axis] + before + after), 0)
                              : extended(wider, axis, before, after, modes[axis], cval);
    }
    return wider;
}

Shape Placing::line(int axis, std::int64_t length) const {
    constexpr std::int64_t longest = 1 << 24;
    if (length < 1) throw ArgumentError(concat(name, ": a window cannot have the size ", length));
    if (length > longest) throw LimitError(concat(name, ": a window of ", length, " is over the limit of ", longest));
    return Shape(std::vector<std::int64_t>(modes.size(), 1)).with(axis, length);
}

DType output_type(std::string_view name, const AnyArray& x, std::optional<DType> output, bool complex) {
    if (!complex && !is_complex(x.dtype())) return output.value_or(x.dtype());
    if (output && !is_complex(*output)) throw TypeError(concat(name, ": a complex result does not fit in ", *output));
    return output.value_or(tx::detail::complex_type(x.dtype()));
}

DType working_type(const AnyArray& x, DType output) {
    if (has_doubles(floating_type(x.dtype())) || has_doubles(floating_type(output))) return DType::float64;
    return is_floating(output) ? DType::float32 : traits(output).bytes < 4 ? widest_real(x) : DType::float64;
}

AnyArray in_precision(const AnyArray& x, DType real_type) {
    return astype(x, is_complex(x.dtype()) ? tx::detail::complex_type(real_type) : real_type);
}

AnyArray stored_as(const AnyArray& values, DType dtype) {
    if (is_floating(dtype)) return astype(values, dtype);
    // A whole number must not lose 1 because its sum was rounded down, or a flat image would darken.
    const bool doubles = has_doubles(values.dtype());
    const AnyArray nearest = round(values);
    const AnyArray whole = where(
        abs(values - nearest) <= (abs(values) + (doubles ? 4096 : 0)) * (doubles ? 0x1p-48 : 0x1p-21), nearest, values);
    return astype(dtype == DType::uint64 ? whole : astype(whole, doubles ? DType::int64 : DType::int32), dtype);
}

} // namespace detail
} // namespace tx::ndimage
