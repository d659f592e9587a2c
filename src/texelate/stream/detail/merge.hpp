// Joins the results of tiles, a few numbers for each, on the host.
#pragma once

#include <texelate/stream/reduce.hpp>

#include <algorithm>
#include <cmath>

namespace tx::stream::detail {

__extension__ using Int128 = __int128;

/// What is known of one element of the result.
struct State {
    /// The elements that went into it.
    std::int64_t count = 0;
    std::int64_t position = 0;
    Int128 exact = 0;
    /// A float result; for a mean the sum, and for a variance the sum of squared deviations from the mean.
    long double value = 0;
    /// That mean is origin + offset. Far from zero, one number would not hold the digits in which two means differ.
    long double origin = 0, offset = 0;
    /// A float product is `value` times 2 to this power.
    std::int64_t power = 0;
    /// An integer product has left 64 bits; a later zero can still save it.
    bool overflowed = false;
};

/// The norm of two vectors joined, from the norm of each.
inline long double join_norms(long double a, long double b, double ord) {
    if (std::isnan(a) || std::isnan(b)) return a + b;
    const long double scale = ord > 0 ? std::max(a, b) : std::min(a, b);
    if (std::isinf(ord) || std::isinf(scale) || scale == 0) return scale;
    return scale * std::pow(std::pow(a / scale, ord) + std::pow(b / scale, ord), 1 / static_cast<long double>(ord));
}

/// A reduction, with the way to merge its states and turn them into results.
struct Reducer {
    Reduction reduction;
    Options options;
    /// Whether the input is integers.
    bool integral;

    bool is_spread() const { return reduction == Reduction::var || reduction == Reduction::stddev; }
    bool is_least() const { return reduction == Reduction::min || reduction == Reduction::argmin; }
    bool is_extreme() const { return is_least() || reduction == Reduction::max || reduction == Reduction::argmax; }
    bool gives_positions() const { return reduction == Reduction::argmin || reduction == Reduction::argmax; }
    bool gives_integers() const {
        if (gives_positions() || reduction == Reduction::count_nonzero) return true;
        return integral && reduction != Reduction::mean && reduction != Reduction::norm && !is_spread();
    }

    /// `later` comes from further along the axis.
    void merge(State& state, const State& later) const {
        if (later.count == 0 && state.count > 0) return;
        const std::int64_t count = state.count + later.count;
        if (state.count == 0) {
            state = later;
        } else if (reduction == Reduction::prod) {
            int power = 0;
            state.value = std::frexp(state.value * later.value, &power);
            state.power += later.power + power;
            const bool zero = (state.exact == 0 && !state.overflowed) || (later.exact == 0 && !later.overflowed);
            const bool wrapped = __builtin_mul_overflow(state.exact, later.exact, &state.exact);
            state.overflowed = !zero && (wrapped || state.overflowed || later.overflowed);
        } else if (is_spread()) { // Chan, Golub and LeVeque's update.
            const long double step = (later.origin - state.origin) + (later.offset - state.offset);
            const long double share = static_cast<long double>(later.count) / count;
            state.value += later.value + step * step * share * state.count;
            state.offset += step * share;
        } else if (is_extreme()) {
            // The earlier one wins a tie, and the first NaN wins outright.
            const State &low = is_least() ? later : state, &high = is_least() ? state : later;
            if (integral ? low.exact < high.exact : !std::isnan(state.value) && !(low.value >= high.value))
                state = later;
        } else if (reduction == Reduction::norm) {
            state.value = join_norms(state.value, later.value, options.ord);
        } else {
            state.value += later.value;
            state.overflowed |= __builtin_add_overflow(state.exact, later.exact, &state.exact) || later.overflowed;
        }
        state.count = count;
    }

    /// The state of no elements at all; throws where that has no meaning.
    State empty() const {
        if (is_extreme()) throw ShapeError(to_text(reduction) + ": there are no elements to choose from");
        if (reduction == Reduction::prod) return {.exact = 1, .value = 1};
        return {.value = reduction == Reduction::norm && options.ord < 0 ? HUGE_VALL : 0};
    }

    void finish(const State& state, Result& result) const {
        if (gives_positions()) {
            if (state.count == 0) throw ArgumentError(to_text(reduction) + ": a slice has nothing but NaN");
            return result.integers.push_back(state.position);
        }
        if (gives_integers()) {
            if (state.overflowed || state.exact > INT64_MAX || state.exact < INT64_MIN)
                throw LimitError(
                    concat(reduction, ": the result does not fit 64 bits; give --float to work in ", options.dtype,
                           options.dtype == DType::float64 ? "" : ", and --dtype float64 for more digits"));
            return result.integers.push_back(static_cast<std::int64_t>(state.exact));
        }
        const auto count = static_cast<long double>(state.count);
        const auto power = static_cast<int>(std::clamp<std::int64_t>(state.power, -9999, 9999));
        long double value = std::ldexp(state.value, power);
        if (reduction == Reduction::mean) value /= count;
        if (is_spread()) value /= std::max(count - options.ddof, 0.0L);
        if (reduction == Reduction::stddev) value = std::sqrt(value);
        if (options.dtype == DType::float64) return result.doubles.push_back(static_cast<double>(value));
        result.floats.push_back(static_cast<float>(value));
    }
};

} // namespace tx::stream::detail
