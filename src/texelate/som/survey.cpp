#include <texelate/som/detail/survey.hpp>

#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/som/detail/team.hpp>

#include <cmath>
#include <numeric>

namespace tx::som::detail {
namespace {

/// The statistics of the first columns of x. `flaw` rises to 1 if any value is missing, or 2 if infinite.
std::vector<Moments> moments_of(const Runner& runner, const Array<float>& x, std::int64_t columns,
                                const Array<float>& weights, double unit_weight, float& flaw) {
    constexpr std::int64_t run = 128;
    Call call = runner.call("survey").with("x", x).with("weights", weights);
    Array<float> part_ends, part_sums;
    for (std::int64_t count = x.shape()[0]; count > 16 || !part_ends.has_value(); count = part_ends.shape()[0]) {
        std::tie(part_ends, part_sums) =
            call.with("count", count).with("run", run).run<float, float>({ceil_div(count, run), columns}, 60 * run);
        evaluate(part_ends, part_sums); // Together, so that they share their pass.
        call = runner.call("survey_runs").with("earlier", part_ends).with("earlier_sums", part_sums);
    }
    const std::vector<float> ends = part_ends.to_vector();
    const std::vector<float> sums = part_sums.to_vector();

    std::vector<Moments> found(columns);
    for (std::size_t i = 0; i < sums.size(); i += 4) {
        flaw = std::max(flaw, ends[i + 2]);
        const double weight = sums[i];
        if (weight == 0) continue;
        const double unit = ends[i + 3];
        const double shift = unit * sums[i + 2] / weight;
        const double squares = std::max(unit * unit * sums[i + 3] - shift * shift * weight, 0.0);
        found[i / 4 % columns].merge(
            {unit_weight * weight, sums[i + 1] + shift, unit_weight * squares, ends[i], ends[i + 1]});
    }
    return found;
}

/// Adds a block's statistics to the survey.
void add_moments(Survey& total, const Runner& runner, const Block& block, const Feed& feed,
                 const std::vector<std::string>& names) {
    float flaw = 0;
    const Array<float>& w = block.weights;
    const Moments weights = w.has_value() ? moments_of(runner, w, 1, (w != 0).astype<float>(), 1, flaw)[0] : Moments{};
    if (flaw > 0 || weights.lowest < 0)
        throw ArgumentError(concat("a weight must be a finite number that is not negative, not ",
                                   at(w, argmin(w >= 0 && isfinite(w)).item()).item()));
    total.weights.merge(weights);

    const float unit = weight_unit(weights);
    const auto own = moments_of(runner, block.values, std::ssize(names), block.shares(unit), unit, flaw);
    if (flaw == 2) {
        const std::int64_t place = argmax(isinf(block.values)).item(), width = block.values.shape()[1];
        throw ArgumentError(concat(feed.row_name(block.first + place / width), ", column '", names[place % width],
                                   "': the value is infinite, or too large for float32"));
    }
    total.gaps = total.gaps || flaw == 1;
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (own[i].highest - own[i].lowest > std::numeric_limits<float>::max())
            throw ArgumentError(concat("the values of column '", names[i], "' are too far apart for float32"));
        total.features[i].merge(own[i]);
    }
}

/// Makes every rank's survey that of all the rows.
void share_survey(Survey& total, const Team& team) {
    total.features.push_back(total.weights);
    std::vector<double> own;
    for (const Moments& m : total.features) own.insert(own.end(), {m.weight, m.mean, m.squares, m.lowest, m.highest});
    const std::vector<double> all = shared(team, own);
    std::vector<Moments> merged(total.features.size());
    for (std::size_t i = 0; i < all.size(); i += 5)
        merged[i / 5 % merged.size()].merge({all[i], all[i + 1], all[i + 2], all[i + 3], all[i + 4]});
    total = {{merged.begin(), merged.end() - 1},
             summed<int>(team, {total.gaps})[0] > 0,
             {total.picked.width, {}, summed(team, total.picked.on_host)},
             summed(team, total.picked_weights),
             merged.back()};
}

std::optional<Outlier> find_outlier(const Survey& survey) {
    const std::size_t rows = survey.picked_weights.size();
    const std::int64_t step = std::ssize(survey.picked_weights) / 128 + 1;
    const std::vector<float> some = survey.picked.to_vector(step);
    std::vector<float> values;
    for (std::size_t i = 0; i < survey.features.size(); ++i) {
        values.clear();
        for (std::size_t row = 0; row < rows; row += step)
            if (const float value = some[row / step * survey.picked.width + i];
                survey.picked_weights[row] > 0 && !std::isnan(value))
                values.push_back(value);
        if (values.size() < 8) continue;
        const auto ranked = [&](std::ptrdiff_t rank) {
            std::ranges::nth_element(values, values.begin() + rank);
            return values[rank];
        };
        const float low = ranked(std::ssize(values) / 4);
        const float high = ranked(std::ssize(values) * 3 / 4);
        const Moments& m = survey.features[i];
        const double far = m.highest - high > low - m.lowest ? m.highest : m.lowest;
        if (high > low && std::abs(far - low) > 1e6 * (high - low))
            return Outlier{i, static_cast<float>(far), low, high};
    }
    return std::nullopt;
}

} // namespace

void Moments::merge(const Moments& other) {
    if (other.weight == 0) return;
    if (weight == 0) *this = {0, other.mean, 0, other.lowest, other.highest};
    const double step = other.mean - mean;
    const double share = other.weight / (weight + other.weight);
    *this = {weight + other.weight, mean + step * share, squares + other.squares + step * step * weight * share,
             std::min(lowest, other.lowest), std::max(highest, other.highest)};
}

double Moments::spread() const { return weight > 0 ? std::sqrt(squares / weight) : 0; }

Array<float> PickedRows::part(const Context& gpu, std::int64_t first, std::int64_t count) const {
    if (on_gpu.has_value()) return slice(on_gpu, {{first, first + count}}).evaluate();
    return gpu.upload(std::span(on_host).subspan(first * width, count * width), {count, width});
}

std::vector<float> PickedRows::to_vector(std::int64_t step) const {
    if (on_gpu.has_value()) return slice(on_gpu, {{.step = step}}).to_vector();
    std::vector<float> values;
    for (std::int64_t first = 0; first < std::ssize(on_host); first += step * width)
        values.insert(values.end(), on_host.begin() + first, on_host.begin() + first + width);
    return values;
}

float weight_unit(const Moments& weights) {
    return weights.weight == 0 ? 1 : std::max(std::clamp(1.0, weights.lowest, weights.highest), weights.highest / 1e18);
}

Survey survey(const Runner& runner, Feed& feed, const std::vector<std::string>& names,
              const std::vector<std::int64_t>& wanted, const Team& team, std::int64_t first_row) {
    const std::int64_t width = padded_width(feed.features());
    std::vector<std::size_t> order(wanted.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return wanted[i]; });
    const bool in_order = std::ranges::is_sorted(order);
    Survey total;
    const auto pick = [&](const Block& block) {
        const auto place = [&](std::size_t i) { return wanted[i] - first_row - block.first; };
        const std::span<std::size_t> here(std::ranges::lower_bound(order, 0, {}, place),
                                          std::ranges::lower_bound(order, block.rows(), {}, place));
        // A part at a time, as a small block may be asked for the same rows over and over.
        for (std::size_t done = 0; done < here.size(); done += block.rows()) {
            std::vector<std::int32_t> places(std::min<std::size_t>(here.size() - done, block.rows()));
            for (std::size_t i = 0; i < places.size(); ++i) places[i] = place(here[done + i]);
            const Array<std::int32_t> on_gpu = runner.gpu.upload(places);
            const auto fetch = [&](const Array<float>& all, std::vector<float>& to) {
                const Array<float> rows = take(all, on_gpu, {0, Bounds::clip});
                const std::int64_t length = all.shape()[1];
                if (in_order) return rows.read_bytes(&to[here[done] * length]);
                const std::vector<float> values = rows.to_vector();
                for (std::size_t i = 0; i < places.size(); ++i)
                    std::copy_n(&values[i * length], length, &to[here[done + i] * length]);
            };
            if (in_order && team.size == 1 && places.size() == wanted.size()) {
                total.picked.on_gpu = take(block.values, on_gpu, {0, Bounds::clip}).evaluate();
            } else {
                total.picked.on_host.resize(wanted.size() * width);
                fetch(block.values, total.picked.on_host);
            }
            for (const std::size_t i : here.subspan(done, places.size())) total.picked_weights[i] = 1;
            if (block.weights.has_value()) fetch(block.weights, total.picked_weights);
        }
    };
    feed.retrying([&] {
        total = {std::vector<Moments>(feed.features()), false, {width}, std::vector<float>(wanted.size())};
        feed.each([&](const Block& block) {
            add_moments(total, runner, block, feed, names);
            pick(block);
        });
    });
    if (!total.picked.on_gpu.has_value()) total.picked.on_host.resize(wanted.size() * width); // A rank may have none.
    if (team.size > 1) share_survey(total, team);
    if (std::ranges::none_of(total.features, [](const Moments& m) { return m.weight > 0; }))
        throw ArgumentError("there is nothing to learn from: every value is missing or has a weight of zero");
    total.outlier = find_outlier(total);
    return total;
}

} // namespace tx::som::detail
