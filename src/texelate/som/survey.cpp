#include <texelate/som/detail/survey.hpp>

#include <texelate/array/manipulation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/som/detail/kernels.hpp>

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace tx::som::detail {
namespace {

WeightRange weight_range(const Array<float>& weights) {
    const Array<bool> bad = !(weights >= 0 && isfinite(weights));
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::vector<float> ends =
        stack({min(where(weights > 0, weights, infinity)), max(where(bad, infinity, weights))}).to_vector();
    if (ends[1] == infinity)
        throw ArgumentError(concat("a weight must be a finite number that is not negative, not ",
                                   at(weights, argmax(bad).item()).item()));
    return {ends[0], ends[1]};
}

/// The greatest difference between two values of a feature.
double widest_range(const Survey& survey) {
    double widest = 0;
    for (const Moments& m : survey.features) widest = std::max(widest, m.highest - m.lowest);
    return widest;
}

bool too_wide(double range, const Survey& survey) { return range * std::sqrt(survey.features.size()) > 1e18; }
bool too_narrow(double range) { return range > 0 && range < 1e-14; }

[[noreturn]] void reject_infinity(const Block& block, std::int64_t first_row, const std::vector<std::string>& names) {
    const std::int64_t place = argmax(isinf(block.values)).item();
    const std::int64_t width = block.values.shape()[1];
    throw ArgumentError(concat("row ", first_row + block.first + place / width + 1, ", column '", names[place % width],
                               "': the value is infinite, or too large for float32"));
}

/// Adds a block's statistics to the survey.
void add_moments(Survey& total, const Block& block, std::int64_t first_row, const std::vector<std::string>& names) {
    const WeightRange range = block.weights.has_value() ? weight_range(block.weights) : WeightRange{1, 1};
    total.weights = {std::min(total.weights.least, range.least), std::max(total.weights.most, range.most)};
    const float weight_unit = range.unit();
    const std::int64_t features = std::ssize(names);
    const std::int64_t run = 1024;
    const std::int64_t parts = ceil_div(block.rows(), run);
    const auto [part_ends, part_sums] = som_kernel<float, float>("survey", 40 * std::min(run, block.rows()))(
        {parts, features}, {{"x", block.values}, {"weights", block.shares(weight_unit)}, {"run", run}});
    evaluate(part_ends, part_sums); // Together, so that they share their pass.
    const std::vector<float> ends = part_ends.to_vector();
    const std::vector<float> sums = part_sums.to_vector();

    std::vector<Moments> own(features);
    for (std::int64_t i = 0; i < parts * features; ++i) {
        if (ends[4 * i + 2] == 2) reject_infinity(block, first_row, names);
        total.gaps = total.gaps || ends[4 * i + 2] == 1;
        const double weight = sums[4 * i];
        if (weight == 0) continue;
        const double unit = ends[4 * i + 3];
        const double shift = unit * sums[4 * i + 2] / weight;
        const double squares = std::max(unit * unit * sums[4 * i + 3] - shift * shift * weight, 0.0);
        own[i % features].merge(
            {weight_unit * weight, sums[4 * i + 1] + shift, weight_unit * squares, ends[4 * i], ends[4 * i + 1]});
    }
    for (std::int64_t i = 0; i < features; ++i) {
        if (own[i].highest - own[i].lowest > std::numeric_limits<float>::max())
            throw ArgumentError(concat("the values of column '", names[i], "' are too far apart for float32"));
        total.features[i].merge(own[i]);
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
    std::vector<double> ends(2 * team.size);
    if (total.weights.most > 0)
        std::tie(ends[team.rank], ends[team.size + team.rank]) = std::pair(total.weights.least, total.weights.most);
    team.sum(ends);
    for (const double weight : ends)
        if (weight > 0) total.weights = {std::min(total.weights.least, weight), std::max(total.weights.most, weight)};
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

float harmless_origin(double wanted, double lowest, double highest) {
    return static_cast<float>(std::clamp(wanted, std::min(2 * highest, 0.0), std::max(2 * lowest, 0.0)));
}

float WeightRange::unit() const {
    return most == 0 ? 1 : static_cast<float>(std::max(std::clamp(1.0, least, most), most / 1e18));
}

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
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Moments& m = survey.features[i];
        if (too_wide(m.highest - m.lowest, survey))
            throw ArgumentError(concat("column '", names[i], "' runs from ", static_cast<float>(m.lowest), " to ",
                                       static_cast<float>(m.highest),
                                       ", too far for float32 distances; scale the data"));
    }
    if (const double widest = widest_range(survey); too_narrow(widest))
        throw ArgumentError(concat("no column spans more than ", static_cast<float>(widest),
                                   ", too little for float32 distances; scale the data"));
}

std::optional<Outlier> find_outlier(const Survey& survey) {
    const std::size_t rows = survey.picked_weights.size();
    const std::size_t width = padded_width(std::ssize(survey.features));
    for (std::size_t i = 0; i < survey.features.size(); ++i) {
        std::vector<float> values;
        for (std::size_t row = 0; row < rows; row += rows / 128 + 1)
            if (const float value = survey.picked[row * width + i];
                survey.picked_weights[row] > 0 && !std::isnan(value))
                values.push_back(value);
        if (values.size() < 8) continue;
        std::ranges::sort(values);
        const float low = values[values.size() / 4];
        const float high = values[values.size() * 3 / 4];
        const Moments& m = survey.features[i];
        const double far = m.highest - high > low - m.lowest ? m.highest : m.lowest;
        if (high > low && std::abs(far - low) > 1e6 * (high - low))
            return Outlier{i, static_cast<float>(far), low, high};
    }
    return std::nullopt;
}

float direction_unit(const Survey& survey, Metric metric) {
    const double widest = widest_range(survey);
    if (metric != Metric::cosine || !(too_wide(widest, survey) || too_narrow(widest))) return 1;
    double largest = 0;
    for (const Moments& m : survey.features) largest = std::max({largest, -m.lowest, m.highest});
    // The largest value ends up near the top of what is allowed, which leaves the most room for short rows.
    return std::ldexp(1.0f, std::max(std::ilogb(largest) - 46, -100));
}

Survey rescaled(const Survey& survey, std::span<const float> offsets, std::span<const float> scales) {
    Survey scaled;
    for (std::size_t i = 0; i < survey.features.size(); ++i) {
        const Moments& m = survey.features[i];
        const auto to = [&](double value) { return (value - offsets[i]) / scales[i]; };
        scaled.features.push_back(
            {m.weight, to(m.mean), m.squares / scales[i] / scales[i], to(m.lowest), to(m.highest)});
    }
    return scaled;
}

Array<float> origins(const Context& gpu, const Survey& survey) {
    std::vector<float> row(padded_width(std::ssize(survey.features)));
    std::ranges::transform(survey.features, row.begin(),
                           [](const Moments& m) { return harmless_origin(m.mean, m.lowest, m.highest); });
    return gpu.upload(row);
}

Array<float> means(const Context& gpu, const Survey& survey) {
    std::vector<float> row(padded_width(std::ssize(survey.features)));
    std::ranges::transform(survey.features, row.begin(), &Moments::mean);
    return gpu.upload(row);
}

} // namespace tx::som::detail
