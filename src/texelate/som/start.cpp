// The nodes that training starts from.
#include <texelate/som/detail/survey.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/array/reductions.hpp>

#include <cmath>
#include <numeric>
#include <random>
#include <unordered_map>

namespace tx::som::detail {
namespace {

using Doubles = std::vector<double>;

double inner(const Doubles& a, const Doubles& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

/// Diagonalises a small symmetric matrix by Jacobi rotations, and applies the same rotations to `vectors`.
void diagonalise(std::vector<Doubles>& a, std::vector<Doubles>& vectors) {
    bool turned = true;
    for (int sweep = 0; turned && sweep < 30; ++sweep) {
        turned = false;
        for (std::size_t p = 0; p < a.size(); ++p) {
            for (std::size_t q = 0; q < p; ++q) {
                if (std::abs(a[p][q]) <= 1e-12 * (std::abs(a[p][p]) + std::abs(a[q][q]))) continue;
                turned = true;
                const double angle = std::atan(2 * a[p][q] / (a[p][p] - a[q][q])) / 2;
                const auto turn = [c = std::cos(angle), s = std::sin(angle)](double& x, double& y) {
                    std::tie(x, y) = std::pair(c * x + s * y, c * y - s * x);
                };
                for (std::size_t i = 0; i < a.size(); ++i) turn(a[p][i], a[q][i]);
                for (Doubles& row : a) turn(row[p], row[q]);
                for (std::size_t i = 0; i < vectors[p].size(); ++i) turn(vectors[p][i], vectors[q][i]);
            }
        }
    }
}

/// The two greatest eigenvalues of a symmetric matrix, with their vectors. They are sought in a Krylov space of 64
/// dimensions, which is the whole space for a matrix that small.
std::vector<std::pair<double, Doubles>> leading_pairs(const Doubles& matrix, std::size_t side) {
    std::mt19937 random(1);
    std::vector<Doubles> basis;
    std::vector<Doubles> images;
    Doubles next(side);
    while (basis.size() < std::min<std::size_t>(side, 64)) {
        const double before = inner(next, next);
        for (int round = 0; round < 2; ++round) {
            for (const Doubles& earlier : basis) {
                const double along = inner(next, earlier);
                for (std::size_t i = 0; i < side; ++i) next[i] -= along * earlier[i];
            }
        }
        const double after = inner(next, next);
        if (after <= 1e-16 * before) { // Nothing new is left in this direction.
            for (double& value : next) value = random() * 0x1p-32 - 0.5;
            continue;
        }
        for (double& value : next) value /= std::sqrt(after);
        basis.push_back(next);
        for (std::size_t i = 0; i < side; ++i)
            next[i] = std::inner_product(basis.back().begin(), basis.back().end(), &matrix[i * side], 0.0);
        images.push_back(next);
    }
    std::vector<Doubles> small(basis.size(), Doubles(basis.size()));
    for (std::size_t i = 0; i < basis.size(); ++i)
        for (std::size_t j = 0; j <= i; ++j) small[i][j] = small[j][i] = inner(basis[i], images[j]);
    diagonalise(small, basis);
    std::vector<std::pair<double, Doubles>> pairs;
    for (std::size_t i = 0; i < basis.size(); ++i) pairs.emplace_back(std::max(small[i][i], 0.0), basis[i]);
    std::sort(pairs.rbegin(), pairs.rend());
    pairs.resize(2, {0, Doubles(side)});
    return pairs;
}

/// The picked rows in parts that any memory limit allows, weighted so that their outer products sum to the covariance.
class Deviations {
public:
    Deviations(const Survey& survey, const Scaler& scaler, const Array<float>& centre, Pacer& pacer)
        : rows(std::ssize(survey.picked_weights)), width(centre.size()),
          room(centre.context().limits().memory_bytes / 64),
          step(std::max<std::int64_t>(std::min<std::int64_t>(room, 1 << 16) / width, 1)), survey_(survey),
          scaler_(scaler), centre_(centre), pacer_(pacer),
          total_(std::accumulate(survey.picked_weights.begin(), survey.picked_weights.end(), 0.0)) {}

    /// Up to `step` rows. A missing value stands at the mean.
    Array<float> part(std::int64_t first) const {
        const Context gpu = centre_.context();
        const std::int64_t count = std::min(step, rows - first);
        const Array<float> x =
            gpu.upload(std::span(survey_.picked).subspan(first * width, count * width), {count, width});
        std::vector<double> shares(&survey_.picked_weights[first], &survey_.picked_weights[first] + count);
        for (double& share : shares) share = share > 0 ? std::sqrt(share / total_) : 0;
        const Array<float> w = gpu.upload(shares, {count, 1});
        // Each part is multiplied by as many rows or features as it has, or by all, and the products come to the host.
        pacer_.before(1.0 * width * std::min(rows, width) * (count + 64));
        return where(isnan(x) || w == 0, 0.0f, (scaler_.apply(x) - centre_) * w).evaluate();
    }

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
        const Array<float> columns = transpose(z.part(first)).evaluate();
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
        const Array<float> rows = z.part(first);
        Doubles shares;
        for (const auto& pair : pairs) std::copy_n(&pair.second[first], rows.shape()[0], std::back_inserter(shares));
        add_products(axes.data(), z.width, rows.context().upload(shares, {2, rows.shape()[0]}), transpose(rows),
                     z.room);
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
        // The sign is arbitrary, so fix it by the first large entry: with the largest, rounding would settle a tie.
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
    const Doubles first(axes.begin(), axes.begin() + width);
    const Doubles second(axes.begin() + width, axes.end());
    if (inner(second, second) < 1e-6 * inner(first, first))
        for (std::int64_t i = 0; i < width; ++i) axes[width + i] = axes[i] / std::max(grid.rows, grid.cols);

    // Each node's place from -1 to 1 along the longer side, and along the shorter.
    const std::array<double, 2> extent{grid.position(std::min(2, grid.rows) * grid.cols - 1)[0],
                                       grid.position(grid.nodes() - 1)[1]};
    const int longer = extent[1] > extent[0] ? 1 : 0;
    std::vector<float> places;
    for (int node = 0; node < grid.nodes(); ++node)
        for (const int side : {longer, 1 - longer})
            places.push_back(extent[side] > 0 ? 2 * grid.position(node)[side] / extent[side] - 1 : 0);
    return centre + pairwise(gpu.upload(places, {grid.nodes(), 2}), transpose(gpu.upload(axes, {2, width})));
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

Array<float> start_nodes(const Context& gpu, Start start, const Grid& grid, const Survey& survey, const Scaler& scaler,
                         Pacer& pacer) {
    const Array<float> centre = scaler.apply(means(gpu, survey)).evaluate();
    if (start == Start::pca) return principal_plane(gpu, grid, survey, scaler, centre, pacer).evaluate();
    const Array<float> rows = gpu.upload(survey.picked, {grid.nodes(), centre.size()});
    return where(isnan(rows), centre, scaler.apply(rows)).evaluate();
}

} // namespace tx::som::detail
