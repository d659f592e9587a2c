// A gaussian kernel that spans many nodes is close to a matrix of low rank. So the smoothed sums at all the nodes
// follow from those on a coarse subgrid, by interpolating along each axis.
#include <texelate/som/detail/batch.hpp>

#include <texelate/ops/reduce/reductions.hpp>

#include <Eigen/Core>

namespace tx::som::detail {
namespace {

/// Newton's form of interpolation along one axis: the k-th curve is zero at the knots before the k-th.
struct Curves {
    std::vector<std::int32_t> knots;
    /// A row for each curve and a column for each place. Rows of zeros pad it.
    Eigen::MatrixXd values;

    std::int64_t size() const { return std::ssize(knots); }
};

/// Cholesky's factorisation of the kernel, each step at the place that is worst served so far, until the rest is too
/// small to matter and the curves are a multiple of `step`. It gives none if that takes too many.
Curves curves_for(int places, double sigma, std::int64_t step) {
    std::vector<std::int32_t> knots;
    Eigen::MatrixXd values = Eigen::MatrixXd::Zero(SmoothNodes::most_terms, places);
    Eigen::ArrayXd rest = Eigen::ArrayXd::Ones(places);
    for (std::int64_t k = 0;; ++k) {
        const auto knot = static_cast<int>(std::max_element(rest.begin(), rest.end()) - rest.begin());
        if (rest[knot] <= 1e-4 && k % step == 0) return {knots, values.topRows(padded_width(k))};
        if (k == SmoothNodes::most_terms) return {};
        knots.push_back(knot);
        // Past rounding error there is nothing left to learn, and curves of zeros fill up the multiple.
        if (rest[knot] <= 1e-9) continue;
        const Eigen::ArrayXd sigmas = Eigen::ArrayXd::LinSpaced(places, -knot, places - 1 - knot) / sigma;
        const Eigen::ArrayXd served = values.transpose() * values.col(knot);
        values.row(k) = ((-0.5 * sigmas.square()).exp() - served) / std::sqrt(rest[knot]);
        rest -= values.row(k).transpose().array().square();
    }
}

/// The padded matrix that turns values at the knots into the curves' coefficients.
Array<float> solver_for(const Context& gpu, const Curves& curves) {
    const Eigen::MatrixXd at_knots = curves.values(Eigen::seqN(0, curves.size()), curves.knots);
    const std::int64_t used = (at_knots.diagonal().array() > 0).count();
    Eigen::MatrixXd inverse = Eigen::MatrixXd::Zero(curves.values.rows(), curves.size());
    inverse.topLeftCorner(used, used) =
        at_knots.topLeftCorner(used, used).triangularView<Eigen::Upper>().solve(Eigen::MatrixXd::Identity(used, used));
    return upload_columns(gpu, inverse);
}

} // namespace

SmoothNodes as_blends(const Net& net, const Array<float>& down, const Array<float>& across, const Array<float>& terms,
                      const Array<float>& weights, double tolerance) {
    const std::int64_t width = terms.shape()[1], n = across.shape()[1], m = terms.shape()[0] / n;
    const auto columns = [&](const Array<float>& x, const Shape& shape) {
        return net.call("columns").with("x", x).run(shape).evaluate();
    };
    Call lengths = net.call("lengths").with_rows("x", terms);
    Call measure = net.call("drift").with("down", down).with("across", across);
    measure.with("sizes", reshape(lengths.run({m * n}, 10 * width), {m, n, 4}));
    lengths.with_rows("x", net.nodes).with_rows("from", net.centre);
    measure.with("radii", lengths.run({net.grid.nodes()}, 10 * width));
    lengths.with_rows("blend", blend(down, across, columns(terms, {width, down.shape()[1] * n})));
    measure.with("misses", lengths.with("weights", weights).run({net.grid.nodes()}, 10 * width));
    // The products, the blend above and the screen's two sums each round in proportion to the sizes of what they add.
    measure.with("rounding", static_cast<double>(SmoothNodes::plain_run + 52 + m + n) * 0x1p-24);
    const Array<float> measures = measure.run({net.grid.cols, padded_width(net.grid.rows)}, 10 * m * n);
    const auto part = [&](int i) { return at(measures, i, 2).evaluate(); };

    SmoothNodes found{net.nodes, net.centre, terms, columns(down, {m, measures.shape()[1]}), across, part(0), part(1)};
    const Array<float> drift = found.drift = max(part(2)).evaluate(), reach = found.reach = max(found.bias).evaluate();
    // Beyond this range of sizes, a product could leave float32's.
    found.close = (square(drift / tolerance) <= reach && reach > 1e-12 && reach < 1e30).astype<std::int32_t>();
    return found;
}

std::optional<SmoothNodes> shortcut(const Net& net, std::int64_t rows) {
    const Grid& grid = net.grid;
    const Context& gpu = net.gpu;
    const auto direct = static_cast<double>(net.nodes.size());
    const auto large = static_cast<double>(gpu.limits().large_work);
    if (!net.last_weights.has_value() || net.gaps || net.metric != Metric::euclidean ||
        net.kernel != Kernel::gaussian || grid.lattice != Lattice::rect || grid.toroid ||
        direct * static_cast<double>(rows) < large)
        return std::nullopt;

    // Each row of the grid may add a direct distance to a search, and the loop limit has room for one in twelve.
    if (grid.cols < 12) return std::nullopt;

    const Curves down = curves_for(grid.rows, net.last_sigma, 1);
    const Curves across = curves_for(grid.cols, net.last_sigma, 4);
    const std::int64_t terms = down.size() * across.size();
    const std::int64_t width = net.nodes.shape()[1];
    // In multiply-adds a row, weighted by how each kernel's speed compares with the direct screen's.
    const std::int64_t cost = round_up(terms, gpu.backend() == Backend::compute ? 128 : 4) * width * 3 / 2 +
                              3 * (grid.rows * terms + grid.nodes() * (across.size() + 8));
    if (terms == 0 || (direct - static_cast<double>(cost)) * static_cast<double>(rows) < large ||
        !SmoothNodes::fits(net.nodes, terms))
        return std::nullopt;

    std::vector<std::int32_t> subgrid;
    for (const int row : down.knots)
        for (const int column : across.knots) subgrid.push_back(row * grid.cols + column);
    subgrid.resize(down.values.rows() * across.size(), -1);
    const Array<float> smoothed = net.last_weights.evaluate();
    const Array<float> weights = maximum(smoothed / max(smoothed).evaluate(), 1e-8f).evaluate();
    Call knots = net.call("columns").with("x", net.nodes).with("order", gpu.upload(subgrid));
    const Array<float> sums = knots.with("centre", net.centre).with("weights", weights).run({width, subgrid.size()});
    // With a looser blend there are so many near ties that the direct screen is quicker.
    return as_blends(net, upload_columns(gpu, down.values), upload_columns(gpu, across.values),
                     blend(solver_for(gpu, down), solver_for(gpu, across), sums).evaluate(), weights, 2e-4);
}

} // namespace tx::som::detail
