// Means, variances and norms. In float32 each has a reducer that takes one read; in float64 they take two.
#include <texelate/ops/reduce/internal.hpp>

#include <cmath>
#include <limits>

namespace tx {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class R> Array<R> as(const AnyArray& x) { return Array<R>(dynamic::astype(x, dtype_of<R>)); }

bool in_doubles(const AnyArray& x) { return detail::has_doubles(detail::floating_type(x.dtype())); }

/// A part of a complex array. Where NaN is skipped, it is NaN if either part is.
AnyArray complex_part(std::string_view name, const AnyArray& z, bool skip_nan) {
    AnyArray part = dynamic::apply(name, {z});
    if (!skip_nan) return part;
    return dynamic::where(dynamic::apply("isnan", {z}), dynamic::scalar(not_a_number, part.dtype()), part);
}

/// The number of elements that count towards each result.
template <class R> Array<R> counted(std::string_view operation, const Array<R>& x, const ReduceOptions& options) {
    if (options.skip_nan) return dynamic::count_nonzero(!isnan(x), options).template astype<R>();
    return Array<R>(dynamic::scalar(detail::reduced_length(operation, x, options.axis), dtype_of<R>));
}

template <class R> Array<R> real_mean(std::string_view operation, const AnyArray& x, const ReduceOptions& options) {
    const Array<R> values = as<R>(x);
    const Array<R> count = counted(operation, values, options);
    if (detail::is_integer(x.dtype()) && !detail::is_wide(x.dtype()))
        return dynamic::sum64(x, options).astype<R>() / count;
    // A scaled-down sum shares the pass, and stands in where the plain one overflows.
    const Array<R> total(detail::sum_for(operation, values, options));
    const Array<R> scaled(detail::sum_for(operation, values * 0x1p-64, options));
    return where(isfinite(total), total, scaled) / where(isfinite(total), count, count * 0x1p-64);
}

/// The mean squared deviation of doubles. The deviations' own mean makes up for the rounding of the first mean.
Array<double> double_spread(const Array<double>& x, const ReduceOptions& options) {
    const Array<double> apart = x - real_mean<double>("var", x, {options.axis, true, options.skip_nan});
    const Array<double> kept = options.skip_nan ? where(isnan(x), 0, apart) : apart;
    const Array<double> count = counted("var", x, options);
    const auto average = [&](const Array<double>& y) { return sum(y, {options.axis, options.keepdims}) / count; };
    const Array<double> squares = average(square(kept));
    return where(isfinite(squares), maximum(squares - square(average(kept)), 0), squares);
}

template <class R> Array<R> real_variance(const AnyArray& x, const VarianceOptions& options) {
    const ReduceOptions along{options.axis, options.keepdims, options.skip_nan};
    const Array<R> values = as<R>(x);
    Array<R> spread;
    if constexpr (std::same_as<R, double>) {
        spread = double_spread(values, along);
    } else {
        const AnyArray& exact = detail::is_integer(x.dtype()) ? x : values;
        kernel::Reducer reducer = reducers::variance(exact.dtype(), options.skip_nan);
        spread = Array<R>(detail::reduce_axes("var", std::move(reducer), exact, along, not_a_number)[0]);
    }
    if (options.ddof == 0) return spread;
    const Array<R> count = counted("var", values, along);
    const Array<R> unbiased = spread * (count / maximum(count - options.ddof, 0));
    return options.skip_nan ? where(count > options.ddof, unbiased, not_a_number) : unbiased;
}

/// The largest magnitude, or for a negative order the smallest, which rules a norm.
AnyArray dominant(const AnyArray& sizes, double order, const ReduceOptions& along) {
    kernel::Reducer reducer = reducers::extremum(sizes.dtype(), order > 0, false);
    return detail::reduce_axes("norm", std::move(reducer), sizes, along, order > 0 ? 0 : infinity)[0];
}

/// The magnitudes are measured against the dominant one, so that their powers stay in range.
Array<double> double_norm(const Array<double>& x, double order, const ReduceOptions& along) {
    const Array<double> unit(dominant(abs(x), order, {along.axis, true}));
    if (order == 2) { // A power of two rounds nothing.
        const auto scale = where(unit > 0x1p450, 0x1p-600,
                                 where(unit < 0x1p-450, 0x1p600, Array<double>(dynamic::scalar(1, DType::float64))));
        const Array<double> root = sqrt(sum(square(x * scale), along));
        return root / reshape(scale, root.shape());
    }
    const Array<double> total = sum(pow(abs(x) / unit, order), along);
    const Array<double> size = reshape(unit, total.shape());
    return where(isfinite(size) && size > 0, size * pow(total, 1 / order), size);
}

} // namespace

namespace dynamic {

AnyArray mean(const AnyArray& x, const ReduceOptions& options) {
    if (detail::is_complex(x.dtype()))
        return make_complex(dynamic::mean(complex_part("real", x, options.skip_nan), options),
                            dynamic::mean(complex_part("imag", x, options.skip_nan), options));
    options.axis.resolve("mean", x.rank());
    if (in_doubles(x)) return real_mean<double>("mean", x, options);
    return real_mean<float>("mean", x, options);
}

AnyArray var(const AnyArray& x, const VarianceOptions& options) {
    if (detail::is_complex(x.dtype()))
        return apply("add", {dynamic::var(complex_part("real", x, options.skip_nan), options),
                             dynamic::var(complex_part("imag", x, options.skip_nan), options)});
    if (in_doubles(x)) return real_variance<double>(x, options);
    return real_variance<float>(x, options);
}

AnyArray stddev(const AnyArray& x, const VarianceOptions& options) { return apply("sqrt", {dynamic::var(x, options)}); }

AnyArray norm(const AnyArray& x, const NormOptions& options) {
    const double order = options.ord;
    if (std::isnan(order)) throw ArgumentError("norm: the order is NaN");
    const ReduceOptions along{options.axis, options.keepdims};
    options.axis.resolve("norm", x.rank());
    AnyArray values =
        detail::skipped(astype(x, detail::floating_type(x.dtype())), options.skip_nan, order < 0 ? infinity : 0);
    if (detail::is_complex(x.dtype())) values = apply("abs", {values});
    if (order == 0) return dynamic::count_nonzero(values, along).astype(values.dtype());
    if (order == 1) return detail::sum_for("norm", apply("abs", {values}), along);
    if (std::abs(order) >= (in_doubles(x) ? infinity : reducers::largest_order))
        return dominant(apply("abs", {values}), order, along);
    if (in_doubles(x)) return double_norm(Array<double>(values), order, along);
    kernel::Reducer reducer = order == 2 ? reducers::euclidean_norm() : reducers::p_norm(order);
    return detail::reduce_axes("norm", std::move(reducer), values, along, order > 0 ? 0 : infinity)[0];
}

} // namespace dynamic

Array<float> mean(const AnyArray& x, const ReduceOptions& options) { return as<float>(dynamic::mean(x, options)); }
Array<float> var(const AnyArray& x, const VarianceOptions& options) { return as<float>(dynamic::var(x, options)); }
Array<float> stddev(const AnyArray& x, const VarianceOptions& options) {
    return as<float>(dynamic::stddev(x, options));
}
Array<float> norm(const AnyArray& x, const NormOptions& options) { return as<float>(dynamic::norm(x, options)); }

} // namespace tx
