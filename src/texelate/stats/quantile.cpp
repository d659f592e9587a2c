#include <texelate/ops/reduce/glsl_reducer.hpp>
#include <texelate/ops/sort/sort.hpp>
#include <texelate/stats/notation.hpp>
#include <texelate/toolkit/kernels.hpp>

#include <limits>

namespace tx::stats {
namespace {

struct Estimate {
    std::string_view name;
    bool only_picks = false;
    double alpha = 0, beta = 0;
};

/// In the order of QuantileMethod.
constexpr Estimate estimates[] = {{"linear"},
                                  {"lower", true},
                                  {"higher", true},
                                  {"nearest", true},
                                  {"midpoint"},
                                  {"inverted_cdf", true},
                                  {"averaged_inverted_cdf"},
                                  {"closest_observation", true},
                                  {"interpolated_inverted_cdf", false, 0, 1},
                                  {"hazen", false, 0.5, 0.5},
                                  {"weibull"},
                                  {"median_unbiased", false, 1.0 / 3, 1.0 / 3},
                                  {"normal_unbiased", false, 0.375, 0.375}};

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// So far from a to b. Equal ends, an end with no share, and an infinite one give no NaN.
AnyArray between(const AnyArray& a, const AnyArray& b, const AnyArray& share) {
    const AnyArray gap = b - a, from_nearer_end = where(share < 0.5, a + gap * share, b - gap * (1 - share));
    return where(share == 0 || a == b, a,
                 where(share == 1, b, where(isfinite(gap), from_nearer_end, a * (1 - share) + b * share)));
}

/// The float32 of some rank in each row, and that of the same or the next rank. It takes 12 reads, and no sort.
std::pair<AnyArray, AnyArray> selected(const AnyArray& rows, const AnyArray& rank, const AnyArray& next_rank) {
    static const dynamic::GlslReducer digit(std::string(library_file("stats/digit.glsl")), "stats/digit");
    static const dynamic::GlslFunction number(std::string(library_file("stats/number.glsl")), "stats/number");
    AnyArray key = zeros<std::uint32_t>(rows.context(), rank.shape());
    for (const int shift : {29, 26, 23, 20, 17, 14, 11, 8, 5, 2, 0})
        key = stored(key + digit.reduce({rows, key, dynamic::scalar(shift, DType::int32), rank}, along(1))[0] *
                               (1U << shift));
    const AnyArray value = number({key});
    const AnyArray greater = min(where(rows > value, rows, std::numeric_limits<double>::infinity()), along(1));
    return {value, where(count_nonzero(rows <= value, along(1)) > next_rank, value, greater)};
}

/// The elements of each row that have the (rows, q) ranks, and those with the next ones.
std::pair<AnyArray, AnyArray> of_ranks(const AnyArray& rows, const AnyArray& ranks, const AnyArray& next_ranks) {
    const Context gpu = rows.context();
    const std::int64_t many = gpu.backend() == Backend::compute ? gpu.limits().large_work >> 10 : 1 << 12;
    if (rows.dtype() != DType::float32 || rows.shape()[1] < 1024 || rows.size() < many || ranks.size() == 0 ||
        ranks.shape()[1] > 2) {
        const AnyArray sorted = dynamic::sort(rows, {}, {.indices = false}).values;
        return {take_along_axis(sorted, ranks, 1, Bounds::clip), take_along_axis(sorted, next_ranks, 1, Bounds::clip)};
    }
    std::vector<AnyArray> values, next_values;
    for (std::int64_t i = 0; i < ranks.shape()[1]; ++i) {
        const auto [value, next] =
            selected(stored(rows), slice_along(ranks, 1, {i, i + 1}), slice_along(next_ranks, 1, {i, i + 1}));
        values.push_back(value), next_values.push_back(next);
    }
    return {concatenate(values, 1), concatenate(next_values, 1)};
}

/// The (rows, q) quantiles of rows that are not empty.
AnyArray quantiles_of_rows(const AnyArray& rows, const std::vector<double>& q, const QuantileOptions& options) {
    const Estimate& estimate = estimates[static_cast<int>(options.method)];
    const std::int64_t count = rows.shape()[0], length = rows.shape()[1];
    if (length > INT32_MAX)
        throw LimitError(concat("quantile: ", length, " values are more than the limit of ", INT32_MAX));
    // NaN has the last ranks.
    const AnyArray counts =
        is_floating(rows.dtype()) ? count_nonzero(!isnan(rows), {.axis = 1}) : full(rows.context(), {count}, length);
    // float32 tells places apart only up to 2^24, and rounds q differently from numpy.
    const DType places = length > 1 << 23 ? DType::float64 : widest_real(rows);
    const std::vector<AnyArray> ranks = kernel_for(places, {"stats", {"ranks"}})(
        {count, q.size()}, {{"counts", counts},
                            {"q", from_host(rows.context(), {q.begin(), q.end()}, {q.size()}, places)},
                            {"method", static_cast<int>(options.method)},
                            {"alpha", estimate.alpha},
                            {"beta", estimate.beta}});
    const auto [below, above] = of_ranks(rows, ranks[0], ranks[1]);
    const auto floats = [&](const AnyArray& x) { return astype(x, floating_type(rows.dtype())); };
    const AnyArray found = estimate.only_picks ? below : between(floats(below), floats(above), floats(ranks[2]));
    return options.skip_nan || !is_floating(rows.dtype()) ? found
                                                          : where(expand_dims(counts, 1) < length, not_a_number, found);
}

AnyArray quantiles(const AnyArray& x, const std::vector<double>& q, const QuantileOptions& options) {
    expect_real("quantile", x);
    for (const double each : q)
        if (!(each >= 0 && each <= 1))
            throw ArgumentError(concat("quantile: ", each, " is not from 0 to 1, nor ", 100 * each, " a percentile"));
    const std::vector<int> reduced = options.axis.resolve("quantile", x.rank());
    std::vector<int> order;
    std::vector<std::int64_t> lengths{std::ssize(q)};
    std::int64_t rows = 1;
    for (int axis = 0; axis < x.rank(); ++axis) {
        const bool kept = std::ranges::count(reduced, axis) == 0;
        if (kept) order.push_back(axis), rows *= x.shape()[axis];
        if (kept || options.keepdims) lengths.push_back(kept ? x.shape()[axis] : 1);
    }
    order.insert(order.end(), reduced.begin(), reduced.end());
    if (x.size() == 0) return dynamic::full(x.context(), lengths, not_a_number, floating_type(x.dtype()));
    const AnyArray table = reshape(transpose(x, order), {rows, -1});
    return reshape(transpose(quantiles_of_rows(table, q, options)), lengths);
}

} // namespace
} // namespace tx::stats

tx::QuantileMethod tx::parse_quantile_method(std::string_view name) {
    const auto* found = std::ranges::find(stats::estimates, name, &stats::Estimate::name);
    if (found == std::end(stats::estimates))
        throw ArgumentError(concat("method is one of ", detail::joined(stats::estimates, ", ", &stats::Estimate::name),
                                   ", not '", name, "'"));
    return static_cast<QuantileMethod>(found - stats::estimates);
}

tx::AnyArray tx::dynamic::quantile(const AnyArray& x, const std::vector<double>& q, const QuantileOptions& options) {
    return stats::quantiles(x, q, options);
}
