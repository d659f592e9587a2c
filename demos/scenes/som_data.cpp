#include "scenes/som_data.hpp"

#include <texelate/core/assets.hpp>
#include <texelate/core/text.hpp>
#include <texelate/io/read.hpp>
#include <texelate/texelate.hpp>

#include <cmath>
#include <random>

namespace demo {
namespace {

// The three directions of greatest spread, by power iteration, scaled so that most samples fall within the unit cube.
tx::Array<float> viewing_axes(const tx::Array<float>& samples) {
    const tx::Context gpu = samples.context();
    const auto scope = gpu.scope();
    const std::int64_t features = samples.shape()[1];
    const auto known = tx::where(tx::isnan(samples), 0.f, samples).evaluate();
    tx::Array<float> axes = tx::eye(gpu, 3, features);
    if (features > 3) {
        auto spread = (tx::pairwise(tx::transpose(known), tx::transpose(known)) / samples.shape()[0]).evaluate();
        std::vector<tx::Array<float>> found;
        for (int axis = 0; axis < 3; ++axis) {
            auto direction = tx::random_uniform(gpu, {features}, axis).evaluate();
            tx::Array<float> length;
            for (int i = 0; i < 24; ++i) {
                direction.assign(tx::dot(spread, direction, {.axis = -1}));
                length = tx::norm(direction).evaluate();
                direction.assign(direction / tx::maximum(length, 1e-20f));
            }
            spread.assign(spread - length * tx::expand_dims(direction, 1) * direction);
            found.push_back(direction);
        }
        axes = tx::stack(found);
    }
    return (axes / tx::maximum(tx::max(tx::abs(tx::pairwise(known, axes))), 1e-20f)).evaluate();
}

std::array<float, 3> point_on(int shape, float a, float b, float c) {
    if (shape == 0) return {0.9f * a, 0.55f * (a * a - b * b) + 0.12f * std::sin(4 * a) + 0.03f * c, 0.9f * b};
    if (shape == 2) return {a, b, c};
    const float radius = 0.95f + 0.02f * c, ring = radius * std::sqrt(1 - a * a);
    return {ring * std::cos(3.14159265f * b), radius * a, ring * std::sin(3.14159265f * b)};
}

} // namespace

SomData bundled_som_data(const tx::Context& gpu, int number) {
    if (som_data_names.at(number) == "digits") {
        const tx::Table table = tx::io::parse_table(tx::asset_file("digits.csv"), "digits.csv", {.ignore = {"label"}});
        const auto pixels = gpu.upload(table.values, {table.rows, table.columns()}) / 16.f;
        const auto means = tx::mean(pixels, {.axis = 0}).evaluate();
        const auto samples = (pixels - means).evaluate();
        return {samples, viewing_axes(samples), means,
                "Handwritten digits of 8 × 8 pixels (Alpaydin and Kaynak, 1998)."};
    }
    constexpr int count = 2048;
    std::mt19937 random(7);
    const auto next = [&] { return static_cast<float>(random() >> 8) * 0x1p-23f - 1; };
    std::vector<float> points;
    for (int i = 0; i < count; ++i) {
        const float a = next(), b = next(), c = next();
        for (float coordinate : point_on(number, a, b, c)) points.push_back(coordinate);
    }
    return {gpu.upload(points, {count, 3}), gpu.upload({1.f, 0.f, 0.f, 0.f, 1.f, 0.f, 0.f, 0.f, 1.f}, {3, 3})};
}

SomData read_som_data(const tx::Context& gpu, const std::string& path) {
    const tx::Table table = tx::io::read_table(path, {.other_text = false});
    if (table.rows < 2 || table.columns() < 1 || table.columns() > 4096)
        throw tx::FileError(tx::concat(path, " has ", table.rows, " rows and ", table.columns(),
                                       " number columns; the demo needs at least 2 rows, and 1 to 4096 columns"));
    if (std::any_of(table.values.begin(), table.values.end(), [](float value) { return std::isinf(value); }))
        throw tx::FileError(path + " holds an infinite value");
    const std::int64_t stride = tx::ceil_div(table.rows, 20'000);
    std::vector<float> kept;
    for (std::int64_t row = 0; row < table.rows; row += stride)
        kept.insert(kept.end(), &table.values[row * table.columns()],
                    table.values.data() + (row + 1) * table.columns());
    const auto values = gpu.upload(kept, {tx::ceil_div(table.rows, stride), table.columns()});
    const auto spread = tx::nanstd(values, {.axis = 0});
    const auto samples =
        ((values - tx::nanmean(values, {.axis = 0})) / tx::where(spread > 0.f, spread, 1.f)).evaluate();
    std::string description = path.substr(path.find_last_of("/\\") + 1) + ", as z-scores";
    if (stride > 1) description += tx::concat(", one row in ", stride);
    return {samples, viewing_axes(samples), {}, description + "."};
}

} // namespace demo
