// What each feature is measured from, and in what unit.
#include <texelate/som/detail/survey.hpp>

#include <cmath>

namespace tx::som::detail {

std::vector<std::array<double, 3>> quartiles_of(const Survey& survey) {
    const std::vector<float> picked = survey.picked.to_vector();
    const double unit = survey.weights.weight > 0 ? std::min(survey.weights.lowest, 1.0) : 1;
    std::vector<std::array<double, 3>> quartiles(survey.features.size());
    for (std::size_t i = 0; i < quartiles.size(); ++i) {
        // The values in order, each with the weight up to and including its own.
        std::vector<std::pair<float, double>> ranked;
        for (std::size_t row = 0; row < survey.picked_weights.size(); ++row)
            if (const float value = picked[row * survey.picked.width + i];
                survey.picked_weights[row] > 0 && !std::isnan(value))
                ranked.emplace_back(value, survey.picked_weights[row] / unit);
        std::ranges::sort(ranked);
        for (std::size_t k = 1; k < ranked.size(); ++k) ranked[k].second += ranked[k - 1].second;
        const auto at = [&](double rank) -> double {
            return std::ranges::upper_bound(ranked.begin(), ranked.end() - 1, rank, {},
                                            &std::pair<float, double>::second)
                ->first;
        };
        for (int k = 0; k < 3; ++k) {
            const double rank = ranked.empty() ? 0 : (ranked.back().second - 1) * (k + 1) / 4, below = std::floor(rank);
            quartiles[i][k] =
                ranked.empty() ? survey.features[i].mean : std::lerp(at(below), at(below + 1), rank - below);
        }
    }
    return quartiles;
}

double spread_of(const ColumnSpan& column, const Survey& survey) {
    double spread = 0;
    for (const Moments& m : std::span(survey.features).subspan(column.first, column.count))
        spread = std::hypot(spread, m.spread());
    return spread;
}

void choose_scales(Model& model, const Survey& survey) {
    const Scaling scaling = model.options.scaling;
    const std::vector<double> weights = weights_of(model);
    double total_spread = 0;
    const auto add = [&](const ColumnSpan& column, double scale, double weight) {
        if (!std::isnormal(static_cast<float>(scale))) scale = 1; // A constant column stays constant.
        scale = std::clamp(scale / std::sqrt(weight), 0x1p-126, 0x1.fffffep127);
        total_spread = std::hypot(total_spread, spread_of(column, survey) / scale);
        for (std::size_t i = column.first; i < column.first + column.count; ++i) {
            const Moments& m = survey.features[i];
            model.scales.push_back(static_cast<float>(scale));
            model.offsets.push_back(static_cast<float>(scaling == Scaling::none     ? 0
                                                       : scaling == Scaling::minmax ? m.lowest
                                                       : scaling == Scaling::zscore ? m.mean
                                                                                    : survey.quartiles[i][1]));
        }
    };
    const std::vector<ColumnSpan> columns = columns_of(model);
    for (std::size_t c = 0; c < columns.size(); ++c) {
        const ColumnSpan& column = columns[c];
        const std::size_t i = column.first;
        // A categorical column counts once: its features have a variance of 1 in all, or two of its values are 1 apart.
        double scale = spread_of(column, survey);
        if (scaling == Scaling::none) scale = 1;
        if (scaling == Scaling::minmax) scale = survey.features[i].highest - survey.features[i].lowest;
        if (column.categories != nullptr && (scaling == Scaling::none || scaling == Scaling::minmax))
            scale = std::sqrt(2.0);
        // Where over half of the values are the same, the standard deviation serves.
        if (column.categories == nullptr && scaling == Scaling::robust &&
            survey.quartiles[i][2] > survey.quartiles[i][0])
            scale = survey.quartiles[i][2] - survey.quartiles[i][0];
        add(column, scale, weights[c]);
    }
    if (const std::size_t count = target_features(model); count > 0) {
        const ColumnSpan target{model.options.target, model.features.size() - count, count};
        if (survey.features[target.first].weight == 0)
            throw ArgumentError(concat("no training row has a value for the target '", target.name, "'"));
        add(target, spread_of(target, survey) / total_spread, weights.back());
    }
}

} // namespace tx::som::detail
