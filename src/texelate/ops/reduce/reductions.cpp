#include <texelate/ops/reduce/internal.hpp>

namespace tx {
namespace {

using detail::skipped;

AnyArray reduce_one(std::string_view operation, kernel::Reducer reducer, const AnyArray& x,
                    const ReduceOptions& options, std::optional<double> identity = {}) {
    return detail::reduce_axes(operation, std::move(reducer), x, options, identity)[0];
}

Int64Array halves_of(const AnyArray& x) {
    const auto half = [](const AnyArray& y) { return Array<std::uint32_t>(dynamic::astype(y, DType::uint32)); };
    return {half(x), half(dynamic::apply_with_number("bitwise_right_shift", x, 32, false)),
            !detail::is_signed(x.dtype())};
}

/// A sum or a product of integers in 64 bits.
Int64Array in_64_bits(std::string_view operation, const AnyArray& x, const ReduceOptions& options, bool product) {
    if (detail::is_floating(x.dtype())) throw TypeError(concat(operation, "64: is not defined for ", x.dtype()));
    if (detail::is_wide(x.dtype())) return halves_of(product ? dynamic::prod(x, options) : dynamic::sum(x, options));
    const auto reducer = product ? reducers::product64 : reducers::sum64;
    const auto halves = detail::reduce_axes(operation, reducer(x.dtype()), x, options, product);
    const Int64Array result = detail::wide(halves, x.dtype() == DType::boolean && !product ? x.size() : INT64_MAX);
    return {result.low(), result.high(), traits(x.dtype()).kind == TypeKind::unsigned_integer};
}

/// A wide value has no 32-bit key, so the values themselves are compared.
Int64Array wide_extreme_position(std::string_view operation, const AnyArray& x, const ReduceOptions& options,
                                 bool greatest) {
    const auto missing = [](const AnyArray& y) { return Array<bool>(dynamic::apply("isnan", {y})); };
    const dynamic::Binary before = [&](const AnyArray& a, const AnyArray& b) -> AnyArray {
        Array<bool> beats(dynamic::apply(greatest ? "greater" : "less", {a, b}));
        if (!detail::is_floating(x.dtype())) return beats;
        return where(missing(a) || missing(b), options.skip_nan ? !missing(a) : !missing(b), beats);
    };
    kernel::Reducer reducer = reducers::position_by(x.dtype(), detail::trace(before, x.dtype(), DType::boolean));
    Int64Array found = detail::wide(detail::reduce_axes(operation, std::move(reducer), x, options, {}), x.size());
    if (!options.skip_nan) return found;
    const Array<bool> none = all(missing(x), options);
    return {where(none, UINT32_MAX, found.low()), where(none, UINT32_MAX, found.high())};
}

Int64Array extreme_position(std::string_view operation, const AnyArray& x, const ReduceOptions& options,
                            bool greatest) {
    if (detail::is_wide(x.dtype())) return wide_extreme_position(operation, x, options, greatest);
    kernel::Reducer reducer = reducers::position(x.dtype(), greatest, options.skip_nan, x.size());
    const auto halves = detail::reduce_axes(operation, std::move(reducer), x, options, {});
    return detail::wide(halves, options.skip_nan ? INT64_MAX : x.size());
}

AnyArray extremum(std::string_view operation, const AnyArray& x, const ReduceOptions& options, bool greatest) {
    if (options.skip_nan && detail::is_complex(x.dtype()))
        throw TypeError(concat("nan", operation, ": is not defined for ", x.dtype()));
    return reduce_one(operation, reducers::extremum(x.dtype(), greatest, options.skip_nan), x, options);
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

std::int64_t detail::reduced_length(std::string_view operation, const AnyArray& x, const Axes& axes) {
    std::int64_t length = 1;
    for (int axis : axes.resolve(operation, x.rank())) length *= x.shape()[axis];
    return length;
}

AnyArray detail::skipped(const AnyArray& x, bool skip_nan, double neutral) {
    if (!skip_nan || !is_floating(x.dtype())) return x;
    return dynamic::where(dynamic::apply("isnan", {x}), dynamic::scalar(neutral, x.dtype()), x);
}

AnyArray detail::sum_for(std::string_view operation, const AnyArray& x, const ReduceOptions& options) {
    const AnyArray terms = skipped(x, options.skip_nan, 0);
    const auto total = [&](const AnyArray& y) {
        return reduce_one(operation, reducers::sum(y.dtype()), y, options, 0);
    };
    if (!is_complex(x.dtype())) return total(terms);
    return dynamic::make_complex(total(dynamic::apply("real", {terms})), total(dynamic::apply("imag", {terms})));
}

Int64Array detail::known_position(const char* operation, const AnyArray& x, const ReduceOptions& options,
                                  bool greatest) {
    Int64Array position = extreme_position(operation, x, skipping(options), greatest);
    if (any(position.high() == UINT32_MAX).item()) throw ArgumentError(concat(operation, ": a slice is all NaN"));
    return position;
}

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
    if (is_call(body, "multiply") && traits(dtype).kind == TypeKind::real) return reducers::product(dtype);
    return reducers::by_operator(dtype, std::move(body));
}

std::vector<Number> detail::index_range(const AnyArray& indices) {
    const AnyArray ends = dynamic::stack({dynamic::min(indices), dynamic::max(indices)});
    const auto read = [&]<class T>(T) {
        const std::vector<T> values = Array<T>(dynamic::astype(ends, dtype_of<T>)).to_vector();
        return std::vector<Number>(values.begin(), values.end());
    };
    if (ends.dtype() == DType::int32) return read(std::int32_t{});
    return is_signed(ends.dtype()) ? read(std::int64_t{}) : read(std::uint64_t{});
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
    return detail::sum_for("sum", astype(x, detail::sum_type(x.dtype())), options);
}

AnyArray prod(const AnyArray& x, const ReduceOptions& options) {
    if (!detail::is_floating(x.dtype()) && !detail::is_wide(x.dtype()))
        return prod64(x, options).astype(detail::sum_type(x.dtype()));
    const Binary times = [](const AnyArray& a, const AnyArray& b) { return apply("multiply", {a, b}); };
    return reduce_one("prod", detail::reducer_for(times, x.dtype()), skipped(x, options.skip_nan, 1), options, 1);
}

Int64Array sum64(const AnyArray& x, const ReduceOptions& options) { return in_64_bits("sum", x, options, false); }
Int64Array prod64(const AnyArray& x, const ReduceOptions& options) { return in_64_bits("prod", x, options, true); }

AnyArray min(const AnyArray& x, const ReduceOptions& options) { return extremum("min", x, options, false); }
AnyArray max(const AnyArray& x, const ReduceOptions& options) { return extremum("max", x, options, true); }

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
    detail::expect_int32_length(operation, detail::reduced_length(operation, x, axes));
    return result.astype<std::int32_t>();
}

} // namespace dynamic

Array<bool> any(const AnyArray& x, const ReduceOptions& options) {
    const AnyArray set = dynamic::astype(skipped(x, options.skip_nan, 0), DType::boolean);
    return Array<bool>(reduce_one("any", reducers::extremum(DType::boolean, true, false), set, options, 0));
}

Array<bool> all(const AnyArray& x, const ReduceOptions& options) {
    const AnyArray set = dynamic::astype(x, DType::boolean);
    return Array<bool>(reduce_one("all", reducers::extremum(DType::boolean, false, false), set, options, 1));
}

} // namespace tx
