// The nodes that training starts from.
#include <texelate/som/detail/survey.hpp>

#include <texelate/array/manipulation.hpp>
#include <texelate/som/detail/kernels.hpp>

#include <Eigen/Eigenvalues>

#include <cmath>
#include <numeric>
#include <random>
#include <unordered_map>

namespace tx::som::detail {
namespace {

using Doubles = std::vector<double>;

/// The two greatest eigenvalues of a symmetric matrix, with their vectors. Lanczos's method seeks them in a space of 64
/// dimensions, which is the whole space for a matrix that small.
std::array<std::pair<double, Eigen::VectorXd>, 2> leading_pairs(const Doubles& values, std::int64_t side) {
    const Eigen::Map<const Eigen::MatrixXd> matrix(values.data(), side, side);
    const std::int64_t size = std::min<std::int64_t>(side, 64);
    std::mt19937 random(1);
    // In this basis the matrix has only a diagonal and the entries beside it.
    Eigen::MatrixXd basis = Eigen::MatrixXd::Zero(side, size);
    Eigen::VectorXd diagonal(size), beside(size - 1), next = Eigen::VectorXd::Zero(side);
    for (std::int64_t k = 0; k < size;) {
        const double before = next.squaredNorm();
        for (int round = 0; round < 2; ++round)
            for (std::int64_t i = 0; i < k; ++i) next -= next.dot(basis.col(i)) * basis.col(i);
        if (next.squaredNorm() <= 1e-16 * before) { // Nothing new is left in this direction.
            for (double& value : next) value = random() * 0x1p-32 - 0.5;
            continue;
        }
        basis.col(k) = next / next.norm();
        next = matrix * basis.col(k);
        if (k > 0) beside[k - 1] = next.dot(basis.col(k - 1));
        diagonal[k] = next.dot(basis.col(k));
        ++k;
    }
    const double unit = std::max(diagonal.maxCoeff(), 1e-300); // The solver's tolerance suits entries of about 1.
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(diagonal / unit, beside / unit);
    const auto pair = [&](std::int64_t i) -> std::pair<double, Eigen::VectorXd> {
        if (i < 0) return {0, Eigen::VectorXd::Zero(side)};
        return {std::max(solver.eigenvalues()[i] * unit, 0.0), basis * solver.eigenvectors().col(i)};
    };
    return {pair(size - 1), pair(size - 2)};
}

/// The picked rows in parts that any memory limit allows, weighted so that their outer products sum to the covariance.
class Deviations {
public:
    Deviations(const Survey& survey, const Scaler& scaler, const Array<float>& centre, Pacer& pacer)
        : rows(std::ssize(survey.picked_weights)), width(centre.size()),
          room(centre.context().limits().memory_bytes / 64),
          step(std::max<std::int64_t>(
              std::min({room, 4 * centre.context().limits().page_elements(), std::int64_t{1} << 16}) / width, 1)),
          survey_(survey), scaler_(scaler), centre_(centre), pacer_(pacer),
          total_(std::accumulate(survey.picked_weights.begin(), survey.picked_weights.end(), 0.0)) {}

    /// Up to `step` rows, as columns. Columns of zeros make their number a multiple of `multiple`.
    Array<float> columns(std::int64_t first, std::int64_t multiple = 1) const {
        const Context gpu = centre_.context();
        const std::int64_t count = std::min(step, rows - first);
        const Array<float> x =
            gpu.upload(std::span(survey_.picked).subspan(first * width, count * width), {count, width});
        std::vector<double> shares(&survey_.picked_weights[first], &survey_.picked_weights[first] + count);
        for (double& share : shares) share = share > 0 ? std::sqrt(share / total_) : 0;
        // Each part is multiplied by as many rows or features as it has, or by all, and the products come to the host.
        pacer_.before(1.0 * width * std::min(rows, width) * (count + 64));
        const auto deviations = som_kernel<float>("deviations", 10, Edge::zero);
        return deviations({width, round_up(count, multiple)},
                          {{"x", scaler_.apply(x)}, {"centre", centre_}, {"shares", gpu.upload(shares)}})
            .evaluate();
    }

    Array<float> part(std::int64_t first) const { return transpose(columns(first)).evaluate(); }

    const std::int64_t rows;
    const std::int64_t width;
    /// The elements that one array may have.
    const std::int64_t room;
    const std::int64_t step;

private:
    const Survey& survey_;
    const Scaler& scaler_;
    const Array<float>& centre_;
    Pacer& pacer_;
    double total_;
};

/// Adds the products of the rows of a and b to a block of a host matrix, which starts at `corner`.
void add_products(double* corner, std::int64_t stride, const Array<float>& a, const Array<float>& b,
                  std::int64_t room) {
    const std::int64_t columns = b.shape()[0];
    const std::int64_t step = std::clamp<std::int64_t>(room / columns, 1, a.shape()[0]);
    for (std::int64_t first = 0; first < a.shape()[0]; first += step) {
        const std::vector<float> strip = pairwise(slice(a, {{first, first + step}}), b).to_vector();
        for (std::int64_t i = 0; i * columns < std::ssize(strip); ++i)
            for (std::int64_t j = 0; j < columns; ++j) corner[(first + i) * stride + j] += strip[i * columns + j];
    }
}

Doubles axes_by_covariance(const Deviations& z) {
    Doubles covariance(z.width * z.width);
    for (std::int64_t first = 0; first < z.rows; first += z.step) {
        const Array<float> columns = z.columns(first, 4); // Whole texels spare the product a copy.
        add_products(covariance.data(), z.width, columns, columns, z.room);
    }
    Doubles axes;
    for (const auto& pair : leading_pairs(covariance, z.width))
        for (const double value : pair.second) axes.push_back(value * std::sqrt(pair.first));
    return axes;
}

/// With fewer rows than features, the rows' own products make the smaller matrix. Its eigenvectors say how much of
/// each row goes into an axis.
Doubles axes_by_rows(const Deviations& z) {
    Doubles gram(z.rows * z.rows);
    for (std::int64_t i = 0; i < z.rows; i += z.step) {
        const Array<float> rows = z.part(i);
        for (std::int64_t j = 0; j <= i; j += z.step)
            add_products(&gram[i * z.rows + j], z.rows, rows, z.part(j), z.room);
    }
    for (std::int64_t i = 0; i < z.rows; ++i)
        for (std::int64_t j = 0; j < i; ++j) gram[j * z.rows + i] = gram[i * z.rows + j];
    const auto pairs = leading_pairs(gram, z.rows);
    Doubles axes(2 * z.width);
    for (std::int64_t first = 0; first < z.rows; first += z.step) {
        const Array<float> columns = z.columns(first);
        const std::int64_t count = columns.shape()[1];
        Doubles shares;
        for (const auto& pair : pairs) std::copy_n(pair.second.data() + first, count, std::back_inserter(shares));
        add_products(axes.data(), z.width, columns.context().upload(shares, {2, count}), columns, z.room);
    }
    return axes;
}

/// The first two principal axes of the picked rows, each as long as the standard deviation along it.
Doubles principal_axes(const Survey& survey, const Scaler& scaler, const Array<float>& centre, Pacer& pacer) {
    const Deviations z(survey, scaler, centre, pacer);
    const std::int64_t width = z.width;
    Doubles axes = width <= std::max<std::int64_t>(z.rows, 64) ? axes_by_covariance(z) : axes_by_rows(z);
    const std::optional<Outlier> outlier = find_outlier(survey);
    for (const std::span<double> axis : {std::span(axes).first(width), std::span(axes).last(width)}) {
        // The sign is arbitrary, so fix it by the first large entry: with the largest, rounding would break a tie.
        const double largest = std::abs(std::ranges::max(axis, {}, [](double v) { return std::abs(v); }));
        double sign = *std::ranges::find_if(axis, [&](double v) { return !(std::abs(v) < 0.9 * largest); });
        // The nodes around equal outliers round to one value, and the lowest wins the tie. So the outliers start at the
        // first node: from any other they would wander over the map, and crowd out the other rows.
        if (outlier && axis[outlier->feature] != 0) sign = axis[outlier->feature] * (outlier->low - outlier->value);
        for (double& value : axis) value = sign < 0 ? -value : value;
        std::fill(axis.begin() + std::ssize(survey.features), axis.end(), 0.0);
    }
    return axes;
}

Array<float> principal_plane(const Context& gpu, const Grid& grid, const Survey& survey, const Scaler& scaler,
                             const Array<float>& centre, Pacer& pacer) {
    const std::int64_t width = centre.size();
    Doubles axes = principal_axes(survey, scaler, centre, pacer);
    // Data on a line would start whole rows of the map at one point, and equal nodes never part.
    const auto squared_length = [&](const double* axis) { return std::inner_product(axis, axis + width, axis, 0.0); };
    if (squared_length(&axes[width]) < 1e-6 * squared_length(&axes[0]))
        for (std::int64_t i = 0; i < width; ++i) axes[width + i] = axes[i] / std::max(grid.rows, grid.cols);

    // The first axis goes along the longer side.
    if (grid.position(grid.nodes() - 1)[1] > grid.position(std::min(2, grid.rows) * grid.cols - 1)[0])
        std::rotate(axes.begin(), axes.begin() + width, axes.end());
    return on_grid(gpu, grid, "plane", 40, {grid.nodes(), width},
                   {{"centre", centre}, {"axes", gpu.upload(axes, {2, width})}});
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

Array<float> start_nodes(const Array<float>& centre, Start start, const Grid& grid, const Survey& survey,
                         const Scaler& scaler, Pacer& pacer) {
    const Context gpu = centre.context();
    if (start == Start::pca) return principal_plane(gpu, grid, survey, scaler, centre, pacer).evaluate();
    const Array<float> rows = gpu.upload(survey.picked, {grid.nodes(), centre.size()});
    return where(isnan(rows), centre, scaler.apply(rows)).evaluate();
}

} // namespace tx::som::detail
