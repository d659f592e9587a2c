#include <texelate/som/detail/survey.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/array/reductions.hpp>
#include <texelate/core/text.hpp>

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace tx::som::detail {
namespace {

void check_weights(const Array<float>& weights) {
    const Array<bool> bad = !(weights >= 0 && weights <= 1e18f);
    if (any(bad).item())
        throw ArgumentError(
            concat("a weight must be a number from 0 to 1e18, not ", at(weights, argmax(bad).item()).item()));
}

[[noreturn]] void reject_infinity(const Block& block, std::int64_t first_row, const std::vector<std::string>& names) {
    const std::int64_t place = argmax(isinf(block.values)).item();
    const std::int64_t width = block.values.shape()[1];
    throw ArgumentError(concat("row ", first_row + block.first + place / width + 1, ", column '", names[place % width],
                               "': the value is infinite, or too large for float32"));
}

/// Adds a block's statistics to the survey.
void add_moments(Survey& total, const Block& block, std::int64_t first_row, const std::vector<std::string>& names) {
    const bool weighted = block.weights.has_value();
    if (weighted) check_weights(block.weights);
    const auto weigh = [&](const Array<float>& values) { return weighted ? values * block.weights : values; };
    const ReduceOptions down{.axis = 0};
    // A row of weight 0 counts for nothing, as if all its values were missing.
    const Array<float> x =
        weighted ? where(block.weights > 0, block.values, std::numeric_limits<float>::quiet_NaN()) : block.values;
    const auto fetch = [](const std::vector<Array<float>>& arrays) {
        dynamic::evaluate({arrays.begin(), arrays.end()}); // Together, so that they share their passes.
        std::vector<std::vector<float>> rows(arrays.size());
        std::ranges::transform(arrays, rows.begin(), &Array<float>::to_vector);
        return rows;
    };
    // 1 for a missing value and 2 for an infinite one.
    const Array<float> oddity = where(isinf(block.values), 2.0f, isnan(block.values).astype<float>());
    const auto first = fetch({sum(weigh((!isnan(x)).astype<float>()), down), nansum(weigh(x), down), nanmin(x, down),
                              nanmax(x, down), max(oddity, down)});
    const std::vector<float>& weights = first[0];
    const std::vector<float>& lowest = first[2];
    const std::vector<float>& highest = first[3];

    // Differences from a rough mean, in units of about the range, neither cancel nor overflow.
    std::vector<float> rough(weights.size());
    std::vector<float> factors(weights.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (first[4][i] == 2) reject_infinity(block, first_row, names);
        total.gaps = total.gaps || first[4][i] == 1;
        if (weights[i] == 0) continue;
        if (!std::isfinite(highest[i] - lowest[i]))
            throw ArgumentError(concat("the values of column '", names[i], "' are too far apart for float32"));
        rough[i] = std::fmin(std::fmax(first[1][i] / weights[i], lowest[i]), highest[i]);
        factors[i] = std::ldexp(1.0f, -std::clamp(std::ilogb(highest[i] - lowest[i]), -100, 100));
    }
    const Context gpu = x.context();
    const Array<float> d = (x - gpu.upload(rough)) * gpu.upload(factors);
    const auto second = fetch({nansum(weigh(d), down), nansum(weigh(d * d), down)});
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (weights[i] == 0) continue;
        const double unit = 1.0 / factors[i];
        const double shift = unit * second[0][i] / weights[i];
        const double squares = std::max(unit * unit * second[1][i] - shift * shift * weights[i], 0.0);
        total.features[i].merge({weights[i], rough[i] + shift, squares, lowest[i], highest[i]});
    }
}

/// Makes every rank's survey that of all the rows.
void share_survey(Survey& total, const Team& team) {
    // Each rank fills its own slots and leaves the others 0, so that a sum hands everything to everyone.
    const std::size_t features = total.features.size();
    std::vector<double> slots(5 * features * team.size);
    for (std::size_t i = 0; i < features; ++i) {
        const Moments& m = total.features[i];
        std::ranges::copy(std::array{m.weight, m.mean, m.squares, m.lowest, m.highest},
                          &slots[5 * (team.rank * features + i)]);
    }
    const std::size_t end = slots.size();
    slots.push_back(total.gaps);
    slots.insert(slots.end(), total.picked.begin(), total.picked.end());
    slots.insert(slots.end(), total.picked_weights.begin(), total.picked_weights.end());
    team.sum(slots);
    total.features.assign(features, {});
    for (std::size_t i = 0; i < end; i += 5)
        total.features[i / 5 % features].merge({slots[i], slots[i + 1], slots[i + 2], slots[i + 3], slots[i + 4]});
    total.gaps = slots[end] > 0;
    std::copy_n(slots.begin() + end + 1, total.picked.size(), total.picked.begin());
    std::copy(slots.end() - total.picked_weights.size(), slots.end(), total.picked_weights.begin());
}

} // namespace

void Moments::merge(const Moments& other) {
    if (other.weight == 0) return;
    if (weight == 0) {
        *this = other;
        return;
    }
    const double step = other.mean - mean;
    const double share = other.weight / (weight + other.weight);
    *this = {weight + other.weight, mean + step * share, squares + other.squares + step * step * weight * share,
             std::min(lowest, other.lowest), std::max(highest, other.highest)};
}

double Moments::spread() const { return weight > 0 ? std::sqrt(squares / weight) : 0; }

Survey survey(Feed& feed, const std::vector<std::string>& names, const std::vector<std::int64_t>& wanted,
              const Team& team, std::int64_t first_row) {
    const std::int64_t width = padded_width(feed.features());
    std::vector<std::size_t> order(wanted.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return wanted[a] < wanted[b]; });
    Survey total;
    const auto pick = [&](const Block& block) {
        const auto from = [&](std::int64_t row) {
            return std::partition_point(order.begin(), order.end(), [&](std::size_t i) { return wanted[i] < row; });
        };
        const std::int64_t first = first_row + block.first;
        const std::span<std::size_t> here(from(first), from(first + block.rows()));
        // A part at a time, as a small block may be asked for the same rows over and over.
        for (std::size_t done = 0; done < here.size(); done += block.rows()) {
            std::vector<std::int32_t> places(std::min<std::size_t>(here.size() - done, block.rows()));
            for (std::size_t i = 0; i < places.size(); ++i) places[i] = wanted[here[done + i]] - first;
            const auto fetch = [on_gpu = feed.gpu().upload(places)](const Array<float>& all) {
                return take(all, on_gpu, {0, Bounds::clip}).to_vector();
            };
            const std::vector<float> rows = fetch(block.values);
            const std::vector<float> weights = block.weights.has_value() ? fetch(block.weights) : std::vector<float>();
            for (std::size_t i = 0; i < places.size(); ++i) {
                std::copy_n(&rows[i * width], width, &total.picked[here[done + i] * width]);
                total.picked_weights[here[done + i]] = weights.empty() ? 1 : weights[i];
            }
        }
    };
    feed.retrying([&] {
        total = {std::vector<Moments>(feed.features()), false, std::vector<float>(wanted.size() * width),
                 std::vector<float>(wanted.size())};
        feed.each([&](const Block& block) {
            add_moments(total, block, first_row, names);
            pick(block);
        });
    });
    if (team.size > 1) share_survey(total, team);
    if (std::ranges::none_of(total.features, [](const Moments& m) { return m.weight > 0; }))
        throw ArgumentError("there is nothing to learn from: every value is missing or has a weight of zero");
    return total;
}

void check_magnitudes(const Survey& survey, const std::vector<std::string>& names) {
    double widest = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Moments& m = survey.features[i];
        widest = std::max(widest, m.highest - m.lowest);
        if ((m.highest - m.lowest) * std::sqrt(names.size()) > 1e18)
            throw ArgumentError(concat("column '", names[i], "' runs from ", static_cast<float>(m.lowest), " to ",
                                       static_cast<float>(m.highest),
                                       ", too far for float32 distances; scale the data"));
    }
    if (widest > 0 && widest < 1e-14)
        throw ArgumentError(concat("no column spans more than ", static_cast<float>(widest),
                                   ", too little for float32 distances; scale the data"));
}

Array<float> means(const Context& gpu, const Survey& survey) {
    std::vector<float> row(padded_width(std::ssize(survey.features)));
    std::ranges::transform(survey.features, row.begin(), &Moments::mean);
    return gpu.upload(row);
}

} // namespace tx::som::detail
