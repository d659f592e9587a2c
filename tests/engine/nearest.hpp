// Searches, checked against distances in float64.
#pragma once

#include "reference.hpp"

namespace test {

inline double distance_between(const double* x, const double* w, std::int64_t depth, tx::Metric metric) {
    double squares = 0, sum = 0, most = 0, product = 0, x_squares = 0, w_squares = 0;
    for (std::int64_t i = 0; i < depth; ++i) {
        if (std::isnan(x[i])) continue;
        const double gap = std::abs(x[i] - w[i]);
        squares += gap * gap, sum += gap, most = std::max(most, gap);
        if (metric == tx::Metric::cosine) product += x[i] * w[i], x_squares += x[i] * x[i], w_squares += w[i] * w[i];
    }
    if (metric == tx::Metric::cosine)
        return x_squares * w_squares == 0 ? 1 : 1 - product / std::sqrt(x_squares * w_squares);
    return metric == tx::Metric::euclidean ? std::sqrt(squares) : metric == tx::Metric::manhattan ? sum : most;
}

/// Checks a search's results and, if there are any, the second nearest nodes. With `exact`, distances have no rounding,
/// so ties are checked too.
inline void check_found(const Host& samples, const Host& nodes, tx::Metric metric, bool exact, const tx::Nearest& found,
                        const std::vector<int>& runners_up = {}) {
    INFO(samples.shape[0], " samples, ", nodes.shape[0], " nodes, ", nodes.shape[1], " features, metric ",
         static_cast<int>(metric));
    const std::vector<int> winners = found.index.to_vector();
    const std::vector<float> distances = found.distance.to_vector();
    const std::int64_t depth = nodes.shape[1];
    const double slack = metric == tx::Metric::cosine ? 1e-7 : 0;
    int wrong = 0;
    for (std::int64_t row = 0; row < samples.shape[0]; ++row) {
        std::vector<double> all;
        for (std::int64_t node = 0; node < nodes.shape[0]; ++node)
            all.push_back(distance_between(&samples.values[row * depth], &nodes.values[node * depth], depth, metric));
        auto misses = [&](int node) {
            const auto least = std::min_element(all.begin(), all.end());
            if (std::isinf(*least)) return node != -1;
            return exact ? node != least - all.begin() : !(all.at(node) <= *least * (1 + 1e-5) + slack);
        };
        wrong += misses(winners[row]) || !close(distances[row], all.at(winners[row]), 1e-5 * all[winners[row]] + slack);
        all[winners[row]] = inf;
        wrong += !runners_up.empty() && misses(runners_up[row]);
    }
    CHECK(wrong == 0);
}

/// Searches for the nearest node, and with the Euclidean metric for the second nearest, and checks them.
inline void check_nearest(const Host& samples, const Host& nodes, tx::Metric metric = tx::Metric::euclidean,
                          bool exact = false, const tx::Context& context = gpu(), bool gaps = false) {
    const auto x = upload(samples, context), w = upload(nodes, context);
    const tx::Nearest first = tx::nearest(x, w, {metric, {}, gaps});
    std::vector<int> runners_up;
    if (metric == tx::Metric::euclidean) runners_up = tx::nearest(x, w, {metric, first.index, gaps}).index.to_vector();
    check_found(samples, nodes, metric, exact, first, runners_up);
}

inline Host whole_numbers(const Lengths& shape, unsigned seed) {
    Host host = random_host(shape, seed, 0, 4);
    for (double& x : host.values) x = std::floor(x);
    return host;
}

} // namespace test
