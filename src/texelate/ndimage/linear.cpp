// Filters that are sums of products.
#include <texelate/ndimage/windows.hpp>

#include <utility>

namespace tx::ndimage {
namespace {

AnyArray weighted(std::string_view name, const AnyArray& x, const AnyArray& weights, const FilterOptions& options) {
    const DType output = output_type(name, x, options.output, is_complex(weights.dtype()));
    const DType working = working_type(x, output);
    Placing placing(name, x, options);
    AnyArray taps = placing.spread("weights", in_precision(weights, working));
    if (name == "convolve") placing = placing.turned(taps.shape());
    taps = name == "convolve" ? reversed(taps) : conj(taps);
    return stored_as(slide_products(placing.with_margins(in_precision(x, working), taps.shape()), taps, true), output);
}

/// Correlates with each axis's weights in turn, where it has any. As in scipy, each result takes the output's type.
/// With `means` the weights are ones, and a sum is divided by their number.
AnyArray separable(const AnyArray& x, const Placing& placing, std::optional<DType> wanted,
                   const std::vector<std::vector<double>>& weights, bool means = false) {
    const DType output = output_type(placing.name, x, wanted), working = working_type(x, output);
    std::optional<AnyArray> y;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        if (weights[i].empty()) continue;
        const Shape shape = placing.line(placing.axes[i], std::ssize(weights[i]));
        const AnyArray taps = from_host(x.context(), {weights[i].begin(), weights[i].end()}, shape, working);
        const AnyArray wider = placing.with_margins(in_precision(y.value_or(x), working), shape);
        // Sums of integers are exact if they are divided afterwards, and those of floats could then overflow.
        y = stored_as(!means                ? slide_products(wider, taps)
                      : is_floating(output) ? slide_products(wider, taps / taps.size())
                                            : slide_products(wider, taps) / taps.size(),
                      output);
    }
    return y ? *y : astype(x, output);
}

/// A derivative of the Gaussian whose samples sum to 1, reversed.
std::vector<double> gaussian(double sigma, std::int64_t order, std::int64_t radius) {
    std::vector<double> weights;
    double total = 0;
    for (std::int64_t i = radius; i >= -radius; --i) {
        const auto x = static_cast<double>(i);
        double lower = 0, value = std::exp(-0.5 * x * x / (sigma * sigma));
        total += value;
        for (std::int64_t n = 0; n < order; ++n) // Hermite's recurrence.
            lower = std::exchange(value, -(x * value + static_cast<double>(n) * lower) / (sigma * sigma));
        weights.push_back(value);
    }
    for (double& weight : weights) weight /= total;
    return weights;
}

} // namespace

AnyArray correlate(const AnyArray& x, const AnyArray& weights, const FilterOptions& options) {
    return weighted("correlate", x, weights, options);
}

AnyArray convolve(const AnyArray& x, const AnyArray& weights, const FilterOptions& options) {
    return weighted("convolve", x, weights, options);
}

AnyArray gaussian_filter(const AnyArray& x, const PerAxis<double>& sigma, const GaussianOptions& options) {
    constexpr std::string_view name = "gaussian_filter";
    const Placing placing(name, x, {.mode = options.mode, .cval = options.cval, .axes = options.axes});
    const std::size_t count = placing.axes.size();
    const auto sigmas = each_axis(name, "sigma", sigma, count);
    const auto orders = each_axis(name, "order", options.order, count),
               radii = each_axis(name, "radius", options.radius, count);
    std::vector<std::vector<double>> weights(count);
    for (std::size_t i = 0; i < count; ++i) {
        const double reach = radii[i] == -1 ? options.truncate * sigmas[i] + 0.5 : static_cast<double>(radii[i]);
        if (!(sigmas[i] >= 0) || !(reach >= 0) || orders[i] < 0 || orders[i] > 64)
            throw ArgumentError(concat(name,
                                       ": needs a sigma and a radius of at least 0 and an order from 0 to 64, not ",
                                       sigmas[i], ", ", std::floor(reach), " and ", orders[i]));
        const auto radius = static_cast<std::int64_t>(std::min(reach, 1e15));
        placing.line(placing.axes[i], 2 * radius + 1);
        if (sigmas[i] > 1e-15) weights[i] = gaussian(sigmas[i], orders[i], radius);
    }
    return separable(x, placing, options.output, weights);
}

AnyArray uniform_filter(const AnyArray& x, const PerAxis<std::int64_t>& size, const FilterOptions& options) {
    const Placing placing("uniform_filter", x, options);
    std::vector<std::vector<double>> weights;
    for (const std::int64_t length : each_axis(placing.name, "size", size, placing.axes.size())) {
        if (length != 0) placing.line(0, length);
        weights.emplace_back(length > 1 ? length : 0, 1.0);
    }
    return separable(x, placing, options.output, weights, true);
}

AnyArray sobel(const AnyArray& x, int axis, const FilterOptions& options) {
    Placing placing("sobel", x, options);
    const auto own = std::ranges::find(placing.axes, resolve_axis("sobel", axis, x.rank()));
    if (own == placing.axes.end())
        throw ShapeError(concat("sobel: axis ", axis, " is not among those that are filtered"));
    std::rotate(placing.axes.begin(), own, own + 1);
    std::vector<std::vector<double>> weights(placing.axes.size(), {1, 2, 1});
    weights[0] = {-1, 0, 1};
    return separable(x, placing, options.output, weights);
}

} // namespace tx::ndimage
