// Principal axes for a pruned search, by two steps of subspace iteration on a sample of the rows. The products run on
// the GPU. Matrices of the axes' own size are factored there too on the compute back end, and else by the host.
#include <texelate/ops/nearest/pruning.hpp>

#include <texelate/array/compile.hpp>
#include <texelate/ops/factor/factor.hpp>
#include <texelate/ops/reduce/internal.hpp>

#include <Eigen/Cholesky>

#include <cmath>

namespace tx::detail {
namespace {

Eigen::MatrixXf square_matrix(const Array<float>& x) {
    return Eigen::MatrixXf::Map(x.to_vector().data(), x.shape()[0], x.shape()[0]);
}

/// Gram and Schmidt's basis of the rows, roughly, from Cholesky's factor of their products. It keeps their order, so
/// the first few become the leading axes. A heavier diagonal lets rows that depend on others come out short.
std::optional<Array<float>> orthonormal(const Array<float>& rows) {
    const std::int64_t count = rows.shape()[0];
    const Array<float> plain = pairwise(rows, rows);
    if (const Array<float> stack = expand_dims(rows, 0);
        factor::takes(stack) && factor::takes(stack, {1, count, count})) {
        // A pivot that fails leaves NaN, which greatest_gain() refuses.
        const Array<float> heavier = plain + eye(rows.context(), count) * (2e-5f * plain + 1e-12f * max(plain));
        const Array<float> lower(factor::cholesky(expand_dims(heavier, 0), [](const AnyArray&) {}));
        const Array<float> pivots = diagonal(lower).evaluate();
        const Array<float> solved(factor::substitute(lower / pivots, stack, [](const AnyArray&) {}));
        return reshape(solved / expand_dims(pivots, 2), rows.shape()).evaluate();
    }
    Eigen::MatrixXf products = square_matrix(plain);
    products.diagonal() = products.diagonal().array() * (1 + 2e-5f) + 1e-12f * products.diagonal().maxCoeff();
    const Eigen::LLT<Eigen::MatrixXf> factor(products);
    // Its columns are the rows of the inverse of the lower factor.
    const Eigen::MatrixXf inverse = factor.matrixU().solve(Eigen::MatrixXf::Identity(count, count));
    if (factor.info() != Eigen::Success || !inverse.allFinite()) return std::nullopt;
    return pairwise(rows.context().upload(std::span(inverse.data(), inverse.size()), {count, count}), transpose(rows))
        .evaluate();
}

/// The norm of an excess that is no more than rounding leaves.
constexpr double settled = 1.6e-5;

/// By how much the products of nearly orthonormal rows exceed the identity.
Array<float> excess_of(const Array<float>& rows) {
    // Multiples of 2^-11 have exact products and sums, and the rest is so small that its rounding hardly counts.
    const Array<float> coarse = (round(rows * 2048) / 2048).evaluate(), fine = (rows - coarse).evaluate();
    const Array<float> identity = eye(rows.context(), rows.shape()[0]);
    const Array<float> rest = pairwise(coarse, fine) + pairwise(fine, rows);
    return ((pairwise(coarse, coarse) - identity) + rest).evaluate();
}

/// A bound on the factor by which rows of that excess, whose norm is `size`, can multiply a squared length, if it is
/// close to 1.
std::optional<double> greatest_gain(const Array<float>& excess, double size, std::int64_t width) {
    if (!std::isfinite(size)) return std::nullopt;
    const auto count = static_cast<double>(excess.shape()[0]);
    const double rounding = 2.1e-6 * count * std::sqrt(width) / 4096 + 0x1p-23 * size;
    // No eigenvalue passes the norm, but that is large if any row is still short.
    if (size < settled) return 1 + 1.001 * size + 2 * rounding;
    const Eigen::MatrixXd shortfall = -square_matrix(excess).cast<double>();
    // Cholesky's factorisation succeeds only if all the eigenvalues of the excess are less.
    for (double most = 1e-6; most < 1e-2; most *= 4) {
        Eigen::MatrixXd gap = shortfall;
        gap.diagonal().array() += most;
        if (gap.llt().info() == Eigen::Success) return 1 + most + 2 * rounding;
    }
    return std::nullopt;
}

} // namespace

Array<float> spread_rows(const Array<float>& rows, std::int64_t most) {
    return slice(rows, {{.step = ceil_div(rows.shape()[0], most)}}).evaluate();
}

std::optional<SketchAxes> principal_axes(const Array<float>& samples, const Array<float>& mean, std::int64_t nodes,
                                         Metric metric, bool gaps) {
    const Context gpu = samples.context();
    const std::int64_t width = samples.shape()[1], each = SketchAxes::stage - 1;
    // Each stage makes the setting up dearer, which only many features and many nodes pay for.
    const std::int64_t stages = std::min({std::min(width, nodes) / 96, samples.shape()[0] / 64, std::int64_t{8}});
    if (stages == 0) return std::nullopt;
    const std::int64_t count = stages * each;

    const std::int64_t sampled = std::clamp(samples.shape()[0] / 8, 256 * stages, 1024 * stages);
    const Array<float> points = points_of(spread_rows(samples, sampled), metric).points;
    // The nodes of a map in its early epochs are all close to the mean, so little of them is left out.
    SketchAxes axes{metric, gaps, points_of(reshape(mean, {1, width}), metric).points.evaluate()};
    const Array<float> centred = where(isnan(points), 0, points - axes.centre);
    const double radius = norm(centred).item() / std::sqrt(points.shape()[0]);
    if (!(radius > 0x1p-80 && radius < 0x1p80)) return std::nullopt;
    axes.unit = std::ldexp(1.0f, -std::ilogb(radius));
    Array<float> rows = (centred * axes.unit).evaluate();
    // Short rows point every way, and move the nodes least. With each row as far from the centre as any other, the axes
    // leave a fifth fewer survivors on Fashion-MNIST.
    if (metric == Metric::cosine)
        rows = (rows * (radius * axes.unit / maximum(norm(rows, {.axis = 1, .keepdims = true}), 1e-3f))).evaluate();
    // The compute back end's product reads a transposition as it is stored.
    const Array<float> columns = target_of(rows).compute ? transpose(rows) : transpose(rows).evaluate();

    std::optional<Array<float>> basis = take(rows, arange(gpu, count) * (rows.shape()[0] / count), {0, Bounds::clip});
    for (int step = 0; step < 2; ++step) {
        const Array<float> coordinates = pairwise(*basis, rows).evaluate();
        // If the first stage holds little of the variance, as with noise, its bounds rule nothing out.
        const double whole = radius * axes.unit * std::sqrt(rows.shape()[0]);
        if (step > 0 && norm(rows_of(coordinates, {0, each})).item() < std::sqrt(0.4) * whole) return std::nullopt;
        basis = orthonormal(pairwise(coordinates, columns).evaluate());
        if (!basis) return std::nullopt;
    }
    // Each step of Newton and Schulz lengthens a short row by half, and in the end squares what is left of the error.
    const auto improved =
        compile([](const Array<float>& x) { return 1.5 * x - 0.5 * pairwise(pairwise(x, x), transpose(x)); });
    Array<float> excess;
    double size = settled;
    for (int round = 0; round < 3 && size >= settled; ++round) {
        for (int step = 0; step < 4; ++step) basis = improved(*basis);
        // That some row is still short is much quicker to find than the excess is.
        if (round < 2 && std::pow(norm(*basis).item(), 2) < static_cast<double>(count) - 0.01) continue;
        excess = excess_of(*basis);
        size = norm(excess).item();
    }
    const std::optional<double> gain = greatest_gain(excess, size, width);
    if (!gain) return std::nullopt;
    // The last place of a stage is overwritten, so any axis will do there. Rounding may lengthen by 2^-24 sqrt(count).
    const Array<std::int32_t> places = arange(gpu, stages * SketchAxes::stage);
    const Array<float> placed = take(*basis, places - floor_divide(places, SketchAxes::stage), {0, Bounds::clip});
    axes.directions = (placed * ((1 - 1.2e-6) / std::sqrt(*gain))).evaluate();
    axes.stand_in = gpu.upload({0});
    return axes;
}

} // namespace tx::detail
