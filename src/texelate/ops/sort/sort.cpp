#include <texelate/ops/sort/sort.hpp>

#include <texelate/ops/reduce/internal.hpp>
#include <texelate/ops/sort/passes.hpp>

namespace tx::dynamic {
namespace {

/// numpy's order: ascending, with NaN last.
AnyArray ascending(const AnyArray& a, const AnyArray& b) {
    if (a.dtype() != DType::float32) return apply("less", {a, b});
    const Array<float> x(a);
    const Array<float> y(b);
    return x < y || (isnan(y) && !isnan(x));
}

AnyArray descending(const AnyArray& a, const AnyArray& b) { return ascending(b, a); }

/// searchsorted where one side holds integers and the other floats, without rounding the integers.
Array<std::int32_t> search_mixed(const AnyArray& sorted, const AnyArray& values, bool right) {
    if (sorted.dtype() == DType::float32) {
        // No float lies between an integer and its rounding, so only the side can change.
        const AnyArray rounded = astype(values, DType::float32);
        const Array<float> rest = detail::rounding_of(values);
        return tx::where(right ? rest >= 0 : rest > 0, searchsorted(sorted, rounded, true),
                         searchsorted(sorted, rounded, false));
    }
    const Array<float> wanted(values);
    const bool is_signed = sorted.dtype() == DType::int32;
    const auto inside = searchsorted(sorted, astype(right ? floor(wanted) : ceil(wanted), sorted.dtype()), right);
    return tx::where(wanted < (is_signed ? -0x1p31 : 0), 0,
                     tx::where(wanted < (is_signed ? 0x1p31 : 0x1p32), inside, sorted.size()));
}

} // namespace

Ranked<AnyArray> sort(const AnyArray& x, const Binary& before) {
    const std::int64_t length = x.shape()[resolve_axis("sort", -1, x.rank())];
    detail::expect_int32_length("sort", length);
    const graph::NodePtr order = detail::trace(before ? before : ascending, x.dtype(), DType::boolean);
    if (x.size() == 0) return {x, zeros<std::int32_t>(x.context(), x.shape())};
    const plan::Nodes sorted = plan::sort(detail::target_of(x), x.node(), length, order);
    return {detail::beside(x, graph::alias(sorted[0], x.shape())),
            detail::beside<std::int32_t>(x, sorted[1], x.shape())};
}

Ranked<AnyArray> top_k(const AnyArray& x, std::int64_t k, bool largest) {
    const std::int64_t length = x.shape()[resolve_axis("top_k", -1, x.rank())];
    if (k < 0 || k > length) throw ArgumentError(concat("top_k: k is ", k, ", but the last axis has length ", length));
    const Ranked<AnyArray> sorted = sort(x, largest ? descending : ascending);
    std::vector<Slice> first(x.rank());
    first.back().stop = k;
    return {slice(sorted.values, first), Array<std::int32_t>(slice(sorted.indices, first))};
}

Array<std::int32_t> searchsorted(const AnyArray& sorted, const AnyArray& values, bool right) {
    const AnyArray wanted(detail::common_engine("searchsorted", {sorted, values}), values.node());
    if (sorted.rank() != 1)
        throw ShapeError(concat("searchsorted: needs a 1-D sorted array, not shape ", sorted.shape()));
    detail::expect_int32_length("searchsorted", sorted.size());
    if (sorted.size() == 0 || values.size() == 0) return zeros<std::int32_t>(wanted.context(), values.shape());
    const DType dtype = detail::common_type("searchsorted", {sorted, values});
    if (dtype == DType::float32 && (detail::is_integer(sorted.dtype()) || detail::is_integer(values.dtype())))
        return search_mixed(sorted, wanted, right);
    const Binary not_above = [](const AnyArray& a, const AnyArray& b) {
        return apply("logical_not", {descending(a, b)});
    };
    return {wanted.engine(),
            plan::bisect(detail::target_of(wanted), astype(sorted, dtype).node(), astype(values, dtype).node(),
                         detail::trace(right ? not_above : ascending, dtype, DType::boolean))};
}

} // namespace tx::dynamic
