// The nodes that training starts from.
#include <texelate/som/detail/survey.hpp>

#include <texelate/array/elementwise.hpp>

#include <Eigen/Eigenvalues>

#include <cmath>
#include <numeric>
#include <random>
#include <unordered_map>

namespace tx::som::detail {
namespace {

/// The two greatest eigenvalues of a symmetric matrix, of which the upper half is given, and their vectors. Lanczos's
/// method seeks them in a space of up to 64 dimensions, which is the whole space for a matrix that small.
std::pair<Eigen::Vector2d, Eigen::MatrixXd> leading_pairs(const Eigen::MatrixXd& matrix) {
    const std::int64_t side = matrix.rows();
    std::int64_t size = std::min<std::int64_t>(side, 64);
    std::mt19937 random(1);
    // In this basis the matrix has only a diagonal and the entries beside it.
    Eigen::MatrixXd basis = Eigen::MatrixXd::Zero(side, size);
    Eigen::VectorXd diagonal(size), beside(size - 1), next = Eigen::VectorXd::Zero(side);
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    double unit = 1;
    const auto solve = [&](std::int64_t k) {
        unit = std::max(diagonal.head(k).maxCoeff(), 1e-300); // The solver's tolerance suits entries of about 1.
        solver.computeFromTridiagonal(diagonal.head(k) / unit, beside.head(k - 1) / unit);
    };
    // The space may stop growing once both residuals are tiny. That proves nothing if it has ever run dry, as it does
    // when an eigenvalue is repeated.
    const auto converged = [&](std::int64_t k) {
        solve(k);
        return side > 64 && std::min(beside.head(k - 1).minCoeff(), next.norm()) > 1e-4 * unit &&
               next.norm() * solver.eigenvectors().bottomRightCorner(1, 2).norm() < 1e-10 * unit;
    };
    for (std::int64_t k = 0; k < size;) {
        const double before = next.squaredNorm();
        for (int round = 0; round < 2; ++round)
            for (std::int64_t i = 0; i < k; ++i) next -= next.dot(basis.col(i)) * basis.col(i);
        if (next.squaredNorm() <= 1e-16 * before) { // Nothing new is left in this direction.
            for (double& value : next) value = random() * 0x1p-32 - 0.5;
            continue;
        }
        if (k > 0 && k % 4 == 0 && converged(k)) {
            size = k;
            break;
        }
        basis.col(k) = next / next.norm();
        next = matrix.selfadjointView<Eigen::Upper>() * basis.col(k);
        if (k > 0) beside[k - 1] = next.dot(basis.col(k - 1));
        diagonal[k] = next.dot(basis.col(k));
        ++k;
    }
    solve(size);
    Eigen::Vector2d values = Eigen::Vector2d::Zero();
    Eigen::MatrixXd vectors = Eigen::MatrixXd::Zero(side, 2);
    for (std::int64_t i = 0; i < std::min<std::int64_t>(size, 2); ++i) {
        values[i] = std::max(solver.eigenvalues()[size - 1 - i] * unit, 0.0);
        vectors.col(i) = basis.leftCols(size) * solver.eigenvectors().col(size - 1 - i);
    }
    return {values, vectors};
}

/// The first two principal axes of the picked rows, as columns, each as long as the standard deviation along it.
Eigen::MatrixXd principal_axes(Net& net, const Survey& survey) {
    const std::int64_t rows = std::ssize(survey.picked_weights), width = net.centre.size();
    const double total = std::accumulate(survey.picked_weights.begin(), survey.picked_weights.end(), 0.0);
    const std::int64_t step =
        std::max<std::int64_t>(std::min(net.room(), 4 * net.gpu.limits().page_elements()) / width, 1);
    // Up to `step` rows as columns, weighted so that their outer products sum to the covariance. A missing value stands
    // at the centre. Columns of zeros make their number a multiple of `multiple`.
    const auto deviations = [&](std::int64_t first, std::int64_t multiple = 1) {
        const std::int64_t count = std::min(step, rows - first);
        const Array<float> x = survey.picked.part(net.gpu, first, count);
        std::vector<double> shares(&survey.picked_weights[first], &survey.picked_weights[first] + count);
        for (double& share : shares) share = share > 0 ? std::sqrt(share / total) : 0;
        Call call = net.call("columns").with("x", net.scaler.apply(x)).with("centre", net.centre).with("gaps", true);
        return call.with("weights", net.gpu.upload(shares, {count, 1})).run({width, round_up(count, multiple)});
    };
    // Adds a[i] . b[j] to sums(j, i), a strip at a time.
    const auto add_products = [&](Eigen::Ref<Eigen::MatrixXd> sums, const Array<float>& a, const Array<float>& b) {
        const std::int64_t strip = std::max<std::int64_t>(net.room() / sums.rows(), 1);
        evaluate(a, b);
        for (std::int64_t first = 0; first < sums.cols(); first += strip) {
            const std::int64_t count = std::min<std::int64_t>(strip, sums.cols() - first);
            net.before(1.0 * count * sums.rows() * (a.shape()[1] + 64));
            const std::vector<float> products = pairwise(slice(a, {{first, first + count}}), b).to_vector();
            sums.middleCols(first, count) += Eigen::MatrixXf::Map(products.data(), sums.rows(), count).cast<double>();
        }
    };

    if (width <= std::max<std::int64_t>(rows, 64)) {
        Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(width, width);
        for (std::int64_t first = 0; first < rows; first += step) {
            const Array<float> columns = deviations(first, 4); // Whole texels spare the product a copy.
            add_products(covariance, columns, columns);
        }
        const auto [variances, directions] = leading_pairs(covariance);
        return directions * variances.cwiseSqrt().asDiagonal();
    }

    // With fewer rows than features, the rows' own products make the smaller matrix. Its eigenvectors say how much of
    // each row goes into an axis.
    Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(rows, rows), axes = Eigen::MatrixXd::Zero(width, 2);
    for (std::int64_t i = 0; i < rows; i += step) {
        const Array<float> a = transpose(deviations(i));
        for (std::int64_t j = 0; j <= i; j += step) {
            const Array<float> b = j == i ? a : transpose(deviations(j));
            add_products(gram.block(j, i, b.shape()[0], a.shape()[0]), a, b);
        }
    }
    const Eigen::MatrixXd vectors = leading_pairs(gram).second;
    for (std::int64_t first = 0; first < rows; first += step) {
        const Eigen::MatrixXd shares = vectors.middleRows(first, std::min(step, rows - first));
        add_products(axes, upload_columns(net.gpu, shares), deviations(first));
    }
    return axes;
}

Array<float> principal_plane(Net& net, const Survey& survey) {
    const Grid& grid = net.grid;
    const std::optional<Outlier>& outlier = survey.outlier;
    Eigen::MatrixXd axes = principal_axes(net, survey);
    for (auto axis : axes.colwise()) {
        // The sign is arbitrary, so fix it by the first large entry: with the largest, rounding would break a tie.
        const double largest = axis.cwiseAbs().maxCoeff();
        double sign = *std::find_if(axis.begin(), axis.end(), [&](double v) { return !(std::abs(v) < 0.9 * largest); });
        // The nodes around equal outliers round to one value, and the lowest wins the tie. So the outliers start at the
        // first node: from any other they would wander over the map, and crowd out the other rows.
        if (outlier && axis(outlier->feature) != 0) sign = axis(outlier->feature) * (outlier->low - outlier->value);
        if (sign < 0) axis = -axis;
    }
    axes.bottomRows(axes.rows() - net.features).setZero();
    // Data on a line would start whole rows of the map at one point, and equal nodes never part.
    if (axes.col(1).norm() < 1e-3 * axes.col(0).norm()) axes.col(1) = axes.col(0) / std::max(grid.rows, grid.cols);

    // The first axis goes along the longer side.
    if (grid.position(grid.nodes() - 1)[1] > grid.position(std::min(2, grid.rows) * grid.cols - 1)[0])
        axes.col(0).swap(axes.col(1));
    const Call plane = net.call("plane").with("centre", net.centre).with("axes", upload_columns(net.gpu, axes));
    return plane.run({grid.nodes(), axes.rows()}, 40);
}

} // namespace

std::vector<std::int64_t> rows_for_start(Start start, std::int64_t rows, std::int64_t features, std::int64_t nodes,
                                         std::uint64_t seed) {
    // Raw draws from this generator are the same in every standard library, unlike its distributions.
    std::mt19937_64 random(start == Start::sample ? seed : 0);
    std::vector<std::int64_t> wanted;
    if (start == Start::sample) {
        std::unordered_map<std::int64_t, std::int64_t> moved; // The first steps of a shuffle, without the whole list.
        const auto row_at = [&](std::int64_t place) { return moved.try_emplace(place, place).first->second; };
        for (std::int64_t i = 0; i < std::min(nodes, rows); ++i) {
            const std::int64_t place = i + static_cast<std::int64_t>(random() % (rows - i));
            wanted.push_back(row_at(place));
            moved[place] = row_at(i);
        }
        for (std::int64_t i = rows; i < nodes; ++i) wanted.push_back(wanted[i - rows]);
    } else {
        // One row from each of many equal stretches is plenty for a start, and its cost does not grow with the data.
        const std::int64_t most = start == Start::pca ? 1 << 16 : 256;
        const std::int64_t count = std::min(rows, std::clamp<std::int64_t>((1 << 22) / features, 64, most));
        for (std::int64_t i = 0; i < count; ++i) {
            const std::int64_t first = i * rows / count;
            wanted.push_back(first + static_cast<std::int64_t>(random() % ((i + 1) * rows / count - first)));
        }
    }
    return wanted;
}

void start_nodes(Net& net, Start start, const Survey& survey) {
    if (start == Start::pca) {
        net.nodes = principal_plane(net, survey).evaluate();
    } else {
        const Array<float> rows = survey.picked.part(net.gpu, 0, net.grid.nodes());
        net.nodes = where(isnan(rows), net.centre, net.scaler.apply(rows)).evaluate();
    }
}

} // namespace tx::som::detail
