// Weighted means, covariances and correlations.
#include <texelate/ops/matmul/product.hpp>
#include <texelate/stats/notation.hpp>

namespace tx::stats {
namespace {

/// Weights for the reduced axes, in a shape that broadcasts against x.
AnyArray weights_along(const AnyArray& x, const AnyArray& weights, const Axes& axes) {
    if (weights.shape() == x.shape()) return weights;
    const std::vector<int> reduced = axes.resolve("average", x.rank());
    std::vector<std::int64_t> wanted, lengths(x.rank(), 1);
    std::vector<int> order;
    for (const int axis : reduced) wanted.push_back(lengths[axis] = x.shape()[axis]);
    if (weights.shape() != Shape(wanted))
        throw ShapeError(concat("average: weights of shape ", weights.shape(), " fit neither shape ", x.shape(),
                                " nor its reduced axes"));
    for (int axis = 0; axis < x.rank(); ++axis)
        if (const auto own = std::ranges::find(reduced, axis); own != reduced.end())
            order.push_back(static_cast<int>(own - reduced.begin()));
    return reshape(transpose(weights, order), lengths);
}

std::pair<AnyArray, AnyArray> weighted_mean(const AnyArray& x, const AnyArray& given, const ReduceOptions& options) {
    const DType dtype = promote(floating_type(x.dtype()), floating_type(given.dtype()));
    AnyArray weights = astype(weights_along(x, given, options.axis), dtype);
    if (options.skip_nan) weights = where(isnan(x), 0, weights);
    const ReduceOptions summing{options.axis, options.keepdims};
    const AnyArray total = sum(weights, summing), values = astype(options.skip_nan ? where(isnan(x), 0, x) : x, dtype);
    if (holds_any(total == 0)) throw ArgumentError("average: the weights sum to 0");
    const AnyArray mean = sum(values * weights, summing) / total;
    return {mean, broadcast_to(total, mean.shape())};
}

/// A matrix with a row for each variable.
AnyArray variables_of(std::string_view name, const AnyArray& m, bool rowvar) {
    if (m.rank() > 2) throw ShapeError(concat(name, ": needs a vector or a matrix, not shape ", m.shape()));
    const AnyArray floats = astype(m, floating_type(m.dtype()));
    return m.rank() < 2 ? reshape(floats, {1, m.size()}) : rowvar ? floats : transpose(floats);
}

AnyArray checked_weights(std::string_view argument, const AnyArray& weights, const AnyArray& x) {
    const Shape shape{x.shape()[1]};
    if (!weights.has_value()) return dynamic::full(x.context(), shape, 1, part_type(x.dtype()));
    expect_real("cov", weights);
    if (weights.shape() != shape)
        throw ShapeError(concat("cov: ", argument, " need shape ", shape, ", not ", weights.shape()));
    const AnyArray own = astype(weights, part_type(x.dtype()));
    if (holds_any(own < 0)) throw ArgumentError(concat("cov: ", argument, " cannot be negative"));
    if (argument == "fweights" && holds_any(own != round(own))) throw TypeError("cov: fweights must be whole numbers");
    return own;
}

AnyArray covariances(std::string_view name, const AnyArray& m, const CovarianceOptions& options) {
    AnyArray x = variables_of(name, m, options.rowvar);
    if (options.y.has_value()) {
        // As in numpy, a single row stays one variable.
        const AnyArray y =
            variables_of(name, options.y, options.rowvar || (options.y.rank() == 2 && options.y.shape()[0] == 1));
        if (y.shape()[1] != x.shape()[1])
            throw ShapeError(concat(name, ": ", x.shape()[1], " observations do not go with ", y.shape()[1]));
        x = concatenate({x, y});
    }
    const AnyArray importance = checked_weights("aweights", options.aweights, x);
    const AnyArray weights = checked_weights("fweights", options.fweights, x) * importance, total = sum(weights);
    // Measuring from the first observation keeps a large offset out of the mean's rounding.
    if (x.size() > 0) x = x - where(isfinite(resized(x, 1, 1)), resized(x, 1, 1), 0);
    const AnyArray centred = (x - sum(x * weights, along(1)) / total) * sqrt(weights);
    const AnyArray freedom =
        options.aweights.has_value() ? total - options.ddof * sum(weights * importance) / total : total - options.ddof;
    return dynamic::matrix_product(centred, transpose(conj(centred))) / maximum(freedom, 0);
}

AnyArray correlations(const AnyArray& c) {
    const AnyArray spreads = sqrt(real(diagonal(c))), r = c / expand_dims(spreads, 1) / spreads;
    const auto clipped = [](const AnyArray& x) { return minimum(maximum(x, -1), 1); };
    return is_complex(r.dtype()) ? dynamic::make_complex(clipped(real(r)), clipped(imag(r))) : clipped(r);
}

AnyArray squeezed(const AnyArray& matrix) { return matrix.size() == 1 ? reshape(matrix, Shape{}) : matrix; }

} // namespace
} // namespace tx::stats

namespace tx::dynamic {

std::pair<AnyArray, AnyArray> average(const AnyArray& x, const AnyArray& weights, const ReduceOptions& options) {
    return stats::weighted_mean(x, weights, options);
}

AnyArray cov(const AnyArray& m, const CovarianceOptions& options) {
    return stats::squeezed(stats::covariances("cov", m, options));
}

AnyArray corrcoef(const AnyArray& m, const CovarianceOptions& options) {
    return stats::squeezed(stats::correlations(stats::covariances("corrcoef", m, options)));
}

} // namespace tx::dynamic
