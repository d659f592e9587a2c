// Statistics with numpy's names, arguments, defaults and results; random permutations and integers; and the k nearest
// neighbours. A result is in double precision if an operand is a 64-bit array, and else in single.
#pragma once

#include <texelate/array/manipulation.hpp>
#include <texelate/ops/nearest/nearest.hpp>
#include <texelate/ops/reduce/reductions.hpp>

namespace tx {

/// numpy's ways to estimate a quantile.
enum class QuantileMethod {
    linear,
    lower,
    higher,
    nearest,
    midpoint,
    inverted_cdf,
    averaged_inverted_cdf,
    closest_observation,
    interpolated_inverted_cdf,
    hazen,
    weibull,
    median_unbiased,
    normal_unbiased
};

/// The method with the given name; throws an ArgumentError for any other name.
QuantileMethod parse_quantile_method(std::string_view name);

struct QuantileOptions {
    Axes axis{};
    bool keepdims = false;
    bool skip_nan = false;
    QuantileMethod method = QuantileMethod::linear;
};

struct CovarianceOptions {
    /// More variables, laid out as the first are.
    AnyArray y{};
    /// Whether each row is a variable, rather than each column.
    bool rowvar = true;
    double ddof = 1;
    /// For each observation: how often it occurs, and how much it counts. These are checked, which waits for the GPU.
    AnyArray fweights{};
    AnyArray aweights{};
};

struct InterpOptions {
    /// The values before the first point and after the last; by default those points' own.
    std::optional<Number> left{};
    std::optional<Number> right{};
    /// Takes the places modulo this, so that they need no order.
    std::optional<double> period{};
};

struct Histogram2dOptions {
    AnyArray weights{};
    /// Divides by the total and by the areas of the bins.
    bool density = false;
};

namespace dynamic {
/// Quantiles from 0 to 1, along a new first axis. A slice with NaN, or with nothing else, gives NaN. The five methods
/// that only pick an element keep the type of integers.
AnyArray quantile(const AnyArray& x, const std::vector<double>& q, const QuantileOptions& options = {});
/// The weighted mean, and the sum of the weights. Those have the shape of x, or of its reduced axes. A sum of 0 throws
/// an ArgumentError, so this waits for the GPU.
std::pair<AnyArray, AnyArray> average(const AnyArray& x, const AnyArray& weights, const ReduceOptions& options = {});
/// The matrix of covariances, or the one number for one variable.
AnyArray cov(const AnyArray& m, const CovarianceOptions& options = {});
AnyArray corrcoef(const AnyArray& m, const CovarianceOptions& options = {});
/// The line through the points (xp, fp) at each x. xp must not decrease.
AnyArray interp(const AnyArray& x, const AnyArray& xp, const AnyArray& fp, const InterpOptions& options = {});
/// Integers from low up to but not including high, which the type must hold.
AnyArray random_integers(const Context& gpu, std::int64_t low, std::int64_t high, const Shape& shape,
                         std::uint64_t seed, DType dtype);
} // namespace dynamic

/// The edges of equal bins over a range, or by default over the data's. That waits for the GPU.
AnyArray histogram_edges(const AnyArray& x, Index bins, std::optional<std::pair<double, double>> range = {});
/// The points (x, y) in each bin between the edges, as int32; with weights or as a density, in a floating type. Only
/// the last bin of an axis includes its upper edge.
AnyArray histogram2d(const AnyArray& x, const AnyArray& y, const AnyArray& x_edges, const AnyArray& y_edges,
                     const Histogram2dOptions& options = {});

/// The numbers below `count` in a random order, which depends only on the seed and the count.
Array<std::int32_t> random_permutation(const Context& gpu, Index count, std::uint64_t seed);
/// An element depends only on the seed, the range and its position.
template <std::integral T = std::int32_t>
Array<T> random_integers(const Context& gpu, Index low, Index high, const Shape& shape, std::uint64_t seed) {
    return Array<T>(dynamic::random_integers(gpu, low.value, high.value, shape, seed, dtype_of<T>));
}

/// For queries (N, D) and points (M, D), the (N, k) nearest points and their distances, the nearest first and the
/// lowest index on a tie. A distance with NaN is NaN, and comes last. Memory does not grow with N x M.
Nearest k_nearest(const Array<float>& queries, const Array<float>& points, Index k, Metric metric = Metric::euclidean);

namespace detail {
/// The floating array in which operands of these types meet.
template <Element A, Element B = A>
using Floats = Array<ElementOf<promote(floating_type(dtype_of<A>), floating_type(dtype_of<B>)), A, B>>;

template <Element T>
Floats<T> quantiles(const Array<T>& x, std::vector<double> q, double whole, QuantileOptions options, bool skip_nan) {
    for (double& each : q) each /= whole;
    options.skip_nan |= skip_nan;
    return Floats<T>(dynamic::astype(dynamic::quantile(x, q, options), floating_type(dtype_of<T>)));
}
} // namespace detail

// Each takes one q, or a list that adds a first axis.
#define TEXELATE_QUANTILE(name, whole, skip_nan)                                                                       \
    template <Element T> auto name(const Array<T>& x, const std::vector<double>& q, const QuantileOptions& o = {}) {   \
        return detail::quantiles(x, q, whole, o, skip_nan);                                                            \
    }                                                                                                                  \
    template <Element T> auto name(const Array<T>& x, double q, const QuantileOptions& o = {}) {                       \
        return at(detail::quantiles(x, {q}, whole, o, skip_nan), 0);                                                   \
    }
TEXELATE_QUANTILE(quantile, 1, false)
TEXELATE_QUANTILE(nanquantile, 1, true)
TEXELATE_QUANTILE(percentile, 100, false)
TEXELATE_QUANTILE(nanpercentile, 100, true)
#undef TEXELATE_QUANTILE

template <Element T> auto median(const Array<T>& x, const ReduceOptions& o = {}) {
    return quantile(x, 0.5, {o.axis, o.keepdims, o.skip_nan});
}
template <Element T> auto nanmedian(const Array<T>& x, const ReduceOptions& o = {}) {
    return nanquantile(x, 0.5, {o.axis, o.keepdims});
}
template <Element T, Element W> auto average(const Array<T>& x, const Array<W>& weights, const ReduceOptions& o = {}) {
    return detail::Floats<T, W>(dynamic::average(x, weights, o).first);
}
template <Element T> auto cov(const Array<T>& m, const CovarianceOptions& options = {}) {
    return detail::Floats<T>(dynamic::cov(m, options));
}
template <Element T> auto corrcoef(const Array<T>& m, const CovarianceOptions& options = {}) {
    return detail::Floats<T>(dynamic::corrcoef(m, options));
}
template <Element T, Element F>
auto interp(const Array<T>& x, const Array<T>& xp, const Array<F>& fp, const InterpOptions& options = {}) {
    return detail::Floats<T, F>(dynamic::interp(x, xp, fp, options));
}

} // namespace tx
