#include <texelate/ops/reduce/internal.hpp>

#include <cmath>
#include <limits>

namespace tx {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

Array<float> as_float(const AnyArray& x) { return Array<float>(dynamic::astype(x, DType::float32)); }

/// x with NaN replaced, if it is to be skipped.
AnyArray skipped(const AnyArray& x, bool skip_nan, double neutral) {
    if (!skip_nan || x.dtype() != DType::float32) return x;
    const Array<float> values(x);
    return where(isnan(values), neutral, values);
}

/// The number of elements that each result stands for.
std::int64_t reduced_length(std::string_view operation, const AnyArray& x, const Axes& axes) {
    std::int64_t length = 1;
    for (int axis : axes.resolve(operation, x.rank())) length *= x.shape()[axis];
    return length;
}

/// The number of those that count.
Array<float> counted(std::string_view operation, const Array<float>& x, const ReduceOptions& options) {
    if (options.skip_nan) return dynamic::count_nonzero(!isnan(x), options).astype<float>();
    return Array<float>(
        dynamic::scalar(static_cast<double>(reduced_length(operation, x, options.axis)), DType::float32));
}

AnyArray reduce_one(std::string_view operation, kernel::Reducer reducer, const AnyArray& x,
                    const ReduceOptions& options, std::optional<double> identity = {}) {
    return detail::reduce_axes(operation, std::move(reducer), x, options, identity)[0];
}

Array<float> float_sum(std::string_view operation, const AnyArray& x, const ReduceOptions& options) {
    return Array<float>(
        reduce_one(operation, reducers::sum(DType::float32), skipped(x, options.skip_nan, 0), options, 0));
}

Int64Array wide_sum(std::string_view operation, const AnyArray& x, const ReduceOptions& options) {
    const auto halves = detail::reduce_axes(operation, reducers::sum64(x.dtype()), x, options, 0);
    const Int64Array total = detail::wide(halves, x.dtype() == DType::boolean ? x.size() : INT64_MAX);
    return {total.low(), total.high(), x.dtype() == DType::uint32};
}

Int64Array extreme_position(std::string_view operation, const AnyArray& x, const ReduceOptions& options,
                            bool greatest) {
    kernel::Reducer reducer = reducers::position(x.dtype(), greatest, options.skip_nan, x.size());
    const auto halves = detail::reduce_axes(operation, std::move(reducer), x, options, {});
    return detail::wide(halves, options.skip_nan ? INT64_MAX : x.size());
}

Int64Array known_position(const char* operation, const Array<float>& x, const ReduceOptions& options, bool greatest) {
    Int64Array position = extreme_position(operation, x, detail::skipping(options), greatest);
    if (any(position.high() == UINT32_MAX).item()) throw ArgumentError(concat(operation, ": a slice is all NaN"));
    return position;
}

const AnyArray& integers(std::string_view operation, const AnyArray& x) {
    if (x.dtype() == DType::float32) throw TypeError(concat(operation, ": is not defined for float32"));
    return x;
}

Shape reduced_shape(const Shape& shape, const std::vector<int>& axes, bool keepdims) {
    std::vector<std::int64_t> lengths;
    for (int axis = 0; axis < shape.rank(); ++axis) {
        const bool reduced = std::find(axes.begin(), axes.end(), axis) != axes.end();
        if (!reduced || keepdims) lengths.push_back(reduced ? 1 : shape[axis]);
    }
    return lengths;
}

} // namespace

std::vector<AnyArray> detail::reduce_axes(std::string_view operation, kernel::Reducer reducer, const AnyArray& x,
                                          const ReduceOptions& options, std::optional<double> identity,
                                          const std::vector<AnyArray>& others) {
    std::vector<int> axes = options.axis.resolve(operation, x.rank());
    std::sort(axes.begin(), axes.end());
    const Shape shape = reduced_shape(x.shape(), axes, options.keepdims);
    std::vector<AnyArray> results;
    if (x.size() == 0) {
        if (!identity && reduced_length(operation, x, options.axis) == 0)
            throw ShapeError(concat(operation, ": there are no elements to reduce in shape ", x.shape()));
        for (DType dtype : reducer.results)
            results.push_back(beside(x, graph::constant(results.empty() ? identity.value_or(0) : 0, dtype, shape)));
        return results;
    }
    // A fold reduces one axis, so the reduced axes are brought together at the place of the last.
    std::vector<int> order;
    std::int64_t inner = 1;
    for (int axis = 0; axis < x.rank(); ++axis) {
        if (!std::binary_search(axes.begin(), axes.end(), axis)) order.push_back(axis);
        if (!axes.empty() && axis == axes.back()) order.insert(order.end(), axes.begin(), axes.end());
        if (!axes.empty() && axis > axes.back()) inner *= x.shape()[axis];
    }
    if (reducer.indexed) expect_int32_length(operation, x.size() / shape.size());
    const bool in_order = std::is_sorted(order.begin(), order.end());
    const auto arranged = [&](const AnyArray& y) { return (in_order ? y : dynamic::transpose(y, order)).node(); };
    plan::Nodes inputs{arranged(x)};
    for (const AnyArray& other : others) inputs.push_back(arranged(other));
    for (const auto& node : graph::fold(std::move(reducer), std::move(inputs), shape.size() / inner, inner, shape))
        results.push_back(beside(x, node));
    return results;
}

kernel::Reducer detail::reducer_for(const dynamic::Binary& op, DType dtype) {
    graph::NodePtr body = trace(op, dtype, dtype);
    if (is_call(body, "add") && dtype != DType::boolean) return reducers::sum(dtype);
    if (is_call(body, "multiply") && dtype == DType::float32) return reducers::product();
    return reducers::by_operator(dtype, std::move(body));
}

std::vector<std::int32_t> detail::index_range(const Array<std::int32_t>& indices) {
    return stack({min(indices), max(indices)}).to_vector();
}

Axes detail::listed(AxisList axes) {
    std::vector<int> numbers;
    for (const AxisNumber& axis : axes)
        numbers.push_back(static_cast<int>(std::clamp<std::int64_t>(axis.index.value, INT32_MIN, INT32_MAX)));
    return numbers.empty() ? Axes() : Axes(numbers);
}

Int64Array detail::wide(const std::vector<AnyArray>& halves, std::int64_t bound) {
    const AnyArray high =
        bound <= UINT32_MAX ? beside(halves[0], graph::constant(0, DType::uint32, halves[0].shape())) : halves[1];
    return {Array<std::uint32_t>(halves[0]), Array<std::uint32_t>(high)};
}

namespace dynamic {

AnyArray sum(const AnyArray& x, const ReduceOptions& options) {
    if (x.dtype() == DType::float32) return float_sum("sum", x, options);
    const DType dtype = promote(x.dtype(), DType::int32);
    return reduce_one("sum", reducers::sum(dtype), astype(x, dtype), options, 0);
}

AnyArray prod(const AnyArray& x, const ReduceOptions& options) {
    if (x.dtype() == DType::float32)
        return reduce_one("prod", reducers::product(), skipped(x, options.skip_nan, 1), options, 1);
    return prod64(x, options).astype(promote(x.dtype(), DType::int32));
}

Int64Array sum64(const AnyArray& x, const ReduceOptions& options) {
    return wide_sum("sum", integers("sum64", x), options);
}

Int64Array prod64(const AnyArray& x, const ReduceOptions& options) {
    const Int64Array product =
        detail::wide(detail::reduce_axes("prod", reducers::product64(x.dtype()), integers("prod64", x), options, 1));
    return {product.low(), product.high(), x.dtype() == DType::uint32};
}

AnyArray min(const AnyArray& x, const ReduceOptions& options) {
    return reduce_one("min", reducers::extremum(x.dtype(), false, options.skip_nan), x, options);
}

AnyArray max(const AnyArray& x, const ReduceOptions& options) {
    return reduce_one("max", reducers::extremum(x.dtype(), true, options.skip_nan), x, options);
}

Int64Array argmin(const AnyArray& x, const ReduceOptions& options) {
    return extreme_position("argmin", x, options, false);
}
Int64Array argmax(const AnyArray& x, const ReduceOptions& options) {
    return extreme_position("argmax", x, options, true);
}

Int64Array count_nonzero(const AnyArray& x, const ReduceOptions& options) {
    const AnyArray set = astype(skipped(x, options.skip_nan, 0), DType::boolean);
    if (x.size() > UINT32_MAX)
        return detail::wide(detail::reduce_axes("count_nonzero", reducers::sum64(DType::boolean), set, options, 0));
    return detail::wide(
        {reduce_one("count_nonzero", reducers::sum(DType::uint32), astype(set, DType::uint32), options, 0)}, x.size());
}

AnyArray dot(const AnyArray& a, const AnyArray& b, const ReduceOptions& options) {
    detail::common_engine("dot", {a, b});
    const int rank = broadcast_shapes("dot", a.shape(), b.shape()).rank();
    for (int axis : options.axis.resolve("dot", rank)) {
        auto length = [&](const AnyArray& x) { return rank - axis <= x.rank() ? x.shape()[axis - rank] : 1; };
        if (length(a) != length(b))
            throw ShapeError(
                concat("dot: shapes ", a.shape(), " and ", b.shape(), " differ along the reduced axis ", axis));
    }
    return sum(apply("multiply", {a, b}), options);
}

Array<std::int32_t> along_axes(const char* operation, const Int64Array& result, const AnyArray& x, const Axes& axes) {
    detail::expect_int32_length(operation, reduced_length(operation, x, axes));
    return result.astype<std::int32_t>();
}

} // namespace dynamic

Array<float> mean(const AnyArray& x, const ReduceOptions& options) {
    const Array<float> values = as_float(x);
    const Array<float> count = counted("mean", values, options);
    if (detail::is_integer(x.dtype())) return wide_sum("mean", x, options).astype<float>() / count;
    // A scaled-down sum shares the pass, and stands in where the plain one overflows.
    const Array<float> total = float_sum("mean", values, options);
    const Array<float> scaled = float_sum("mean", values * 0x1p-64, options);
    return where(isfinite(total), total, scaled) / where(isfinite(total), count, count * 0x1p-64);
}

Array<float> var(const AnyArray& x, const VarianceOptions& options) {
    const ReduceOptions along{options.axis, options.keepdims, options.skip_nan};
    const Array<float> values = as_float(x);
    const AnyArray& exact = detail::is_integer(x.dtype()) ? x : values;
    Array<float> spread(
        reduce_one("var", reducers::variance(exact.dtype(), options.skip_nan), exact, along, not_a_number));
    if (options.ddof == 0) return spread;
    const Array<float> count = counted("var", values, along);
    const Array<float> unbiased = spread * (count / maximum(count - options.ddof, 0));
    return options.skip_nan ? where(count > options.ddof, unbiased, not_a_number) : unbiased;
}

Array<float> stddev(const AnyArray& x, const VarianceOptions& options) { return sqrt(var(x, options)); }

Array<float> norm(const AnyArray& x, const NormOptions& options) {
    if (std::isnan(options.ord)) throw ArgumentError("norm: the order is NaN");
    const ReduceOptions along{options.axis, options.keepdims};
    options.axis.resolve("norm", x.rank());
    const Array<float> values(skipped(as_float(x), options.skip_nan, options.ord < 0 ? infinity : 0));
    if (options.ord == 0) return dynamic::count_nonzero(values, along).astype<float>();
    if (options.ord == 1) return float_sum("norm", abs(values), along);
    if (options.ord == 2) return Array<float>(reduce_one("norm", reducers::euclidean_norm(), values, along, 0));
    const bool positive = options.ord > 0;
    const double empty = positive ? 0 : infinity;
    if (std::abs(options.ord) < reducers::largest_order)
        return Array<float>(reduce_one("norm", reducers::p_norm(options.ord), values, along, empty));
    const kernel::Reducer dominant = reducers::extremum(DType::float32, positive, false);
    return Array<float>(reduce_one("norm", dominant, abs(values), along, empty));
}

Array<bool> any(const AnyArray& x, const ReduceOptions& options) {
    const AnyArray set = dynamic::astype(skipped(x, options.skip_nan, 0), DType::boolean);
    return Array<bool>(reduce_one("any", reducers::extremum(DType::boolean, true, false), set, options, 0));
}

Array<bool> all(const AnyArray& x, const ReduceOptions& options) {
    const AnyArray set = dynamic::astype(x, DType::boolean);
    return Array<bool>(reduce_one("all", reducers::extremum(DType::boolean, false, false), set, options, 1));
}

Int64Array nanargmin(const Array<float>& x) { return known_position("nanargmin", x, {}, false); }
Int64Array nanargmax(const Array<float>& x) { return known_position("nanargmax", x, {}, true); }

Array<std::int32_t> nanargmin(const Array<float>& x, const ReduceOptions& options) {
    return dynamic::along_axes("nanargmin", known_position("nanargmin", x, options, false), x, options.axis);
}

Array<std::int32_t> nanargmax(const Array<float>& x, const ReduceOptions& options) {
    return dynamic::along_axes("nanargmax", known_position("nanargmax", x, options, true), x, options.axis);
}

} // namespace tx
